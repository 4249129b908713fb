package dev.sinkwell.entry.sync.engine;

import io.debezium.processors.reselect.ReselectColumnsPostProcessor;
import org.apache.kafka.connect.data.Struct;

/**
 * Fetches the large values that PostgreSQL leaves out when a key changes. The warehouse takes them from the old key's row, but
 * a snapshot that was taken after the change has no such row.
 */
public final class MovedValues extends ReselectColumnsPostProcessor {
    @Override
    public void apply(Object key, Struct value) {
        if (value != null && value.schema().field("op") != null && "c".equals(value.get("op"))) {
            super.apply(key, value);
        }
    }
}
