package dev.sinkwell.entry.sync.state;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ascii;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.remote.google.CloudStorage;
import dev.sinkwell.value.Hashes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;

/** The place of a source's state: beside a local warehouse, or else beside the dead letters. */
public final class StateFile {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private final StateStorage storage;
    private byte[] saved = {};

    public StateFile(Settings settings, String source) {
        String warehouse = settings.isLocal()
                ? ""
                : settings.bigQuery().project() + "." + settings.bigQuery().dataset();
        String name = Ascii.truncate(source.replaceAll("\\W", "_"), 60, "") + "-"
                + Hashes.of(warehouse + "\n" + source).substring(0, 8) + ".json";
        String bucket = settings.deadLetterBucket();
        storage = bucket == null || settings.isLocal()
                ? new FolderState(settings.folder().resolve("sync").resolve(name))
                : new BucketState(
                        new CloudStorage(settings.storageEndpoint(), settings.retryFor()), bucket, "sync/" + name);
    }

    /** Where there is none, a new one. Two first runs get the same reader, and so compete for one lease. */
    public State read() {
        try {
            Optional<byte[]> stored = storage.read();
            if (stored.isEmpty()) {
                State state = new State();
                state.reader = "sinkwell_" + Hashes.of(storage.location()).substring(0, 12);
                return state;
            }
            if (JSON.readTree(stored.get()).path("format").asInt() > State.FORMAT) {
                throw new SettingsException(storage.location() + " is of a later Sinkwell; upgrade this one");
            }
            return JSON.readValue(stored.get(), State.class);
        } catch (JacksonException e) {
            throw new SettingsException(
                    storage.location() + " is damaged; delete it, and sync reads every table again");
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    public void save(State state) {
        try {
            byte[] content = JSON.writeValueAsBytes(state);
            if (!Arrays.equals(content, saved)) {
                storage.write(content);
                saved = content;
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    public void delete() {
        try {
            storage.delete();
        } catch (IOException e) {
            throw failure("delete", e);
        }
    }

    private UncheckedIOException failure(String action, IOException cause) {
        return new UncheckedIOException("could not " + action + " " + storage.location() + ": " + cause, cause);
    }
}
