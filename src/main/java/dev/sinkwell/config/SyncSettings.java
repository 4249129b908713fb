package dev.sinkwell.config;

import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.Values;
import java.util.List;
import java.util.Map;

/** What {@code sync} takes besides its flags. */
public final class SyncSettings {
    private static final Key<Map<String, String>> PROPERTIES = ClientProperties.key("sync.properties");
    private static final Key<Long> SLOT_WARNING = Key.size("sync.slot-warning", "a size such as 500MiB or 5GiB");
    static final List<Key<?>> TOP_LEVEL = List.of(PROPERTIES, SLOT_WARNING);

    private final Values values;

    SyncSettings(Values values) {
        this.values = values;
    }

    /** Debezium's own. */
    public Map<String, String> properties() {
        return values.get(PROPERTIES, Map.of());
    }

    /** How many bytes of log a replication slot may hold back without a warning. */
    public long slotWarning() {
        return values.get(SLOT_WARNING, 5L << 30);
    }
}
