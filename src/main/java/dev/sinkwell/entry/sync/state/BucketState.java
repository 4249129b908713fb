package dev.sinkwell.entry.sync.state;

import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.CloudStorage;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;

/** An object that is replaced only as it was last seen, so that a run which has lost its lease cannot write. */
final class BucketState implements StateStorage {
    private final CloudStorage storage;
    private final String bucket;
    private final String name;
    private long generation;

    BucketState(CloudStorage storage, String bucket, String name) {
        this.storage = storage;
        this.bucket = bucket;
        this.name = name;
    }

    @Override
    public Optional<byte[]> read() throws IOException {
        CloudStorage.Stored stored = storage.find(bucket, name, null).orElse(null);
        generation = stored == null ? 0 : stored.generation();
        if (stored == null) {
            return Optional.empty();
        }
        try (InputStream content = stored.bytes().open()) {
            return Optional.of(content.readAllBytes());
        }
    }

    @Override
    public void write(byte[] content) throws IOException {
        Optional<Long> written =
                storage.replace("write " + location(), bucket, name, Message.Body.of(content), generation);
        if (written.isPresent()) {
            generation = written.get();
        } else if (!Arrays.equals(read().orElse(null), content)) {
            // Otherwise the other writer was this one, whose answer got lost.
            throw new StoreException("another sync has written " + location() + "; run only one at a time", null);
        }
    }

    @Override
    public void delete() {
        storage.delete(bucket, name);
    }

    @Override
    public String location() {
        return CloudStorage.address(bucket, name);
    }
}
