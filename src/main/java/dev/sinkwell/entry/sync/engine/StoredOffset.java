package dev.sinkwell.entry.sync.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.jspecify.annotations.Nullable;

/** Starts the engine at the position that a property gives. Sync stores positions itself, together with the rest of its state. */
public final class StoredOffset extends MemoryOffsetBackingStore {
    static final String PROPERTY = "sinkwell.offset";

    private @Nullable ByteBuffer first;

    public StoredOffset() {
        data = Collections.synchronizedMap(data);
    }

    @Override
    public void configure(WorkerConfig config) {
        first = config.originals().get(PROPERTY) instanceof String offset
                ? ByteBuffer.wrap(offset.getBytes(UTF_8))
                : null;
    }

    /** A connector has one key. */
    @Override
    public Future<Map<ByteBuffer, ByteBuffer>> get(Collection<ByteBuffer> keys) {
        keys.forEach(key -> data.putIfAbsent(key, first));
        return super.get(keys);
    }

    @Override
    public Set<Map<String, Object>> connectorPartitions(String connector) {
        return Set.of();
    }
}
