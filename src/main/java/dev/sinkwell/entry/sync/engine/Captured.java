package dev.sinkwell.entry.sync.engine;

import static java.util.Objects.requireNonNullElse;

import io.debezium.engine.ChangeEvent;
import io.debezium.util.ApproximateStructSizeCalculator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record of the engine. */
public final class Captured {
    public enum Kind {
        /** A row's change, or a truncate. */
        CHANGE,
        /** One of MySQL's statements. */
        STATEMENT,
        /** A message in PostgreSQL's log. */
        MESSAGE,
        /** Says that a snapshot has read all of its tables. */
        SNAPSHOT_END,
        /** Has nothing but its place in the log, if that. */
        OTHER
    }

    private final ChangeEvent<SourceRecord, SourceRecord> event;

    Captured(ChangeEvent<SourceRecord, SourceRecord> event) {
        this.event = event;
    }

    ChangeEvent<SourceRecord, SourceRecord> event() {
        return event;
    }

    public Kind kind() {
        if (!(event.value().value() instanceof Struct value)) {
            return Kind.OTHER;
        }
        if (value.schema().field("op") != null) {
            return "m".equals(value.get("op")) ? Kind.MESSAGE : Kind.CHANGE;
        }
        if (value.schema().field("ddl") != null) {
            return Kind.STATEMENT;
        }
        return value.schema().field("aggregate_type") != null && "COMPLETED".equals(value.get("type"))
                ? Kind.SNAPSHOT_END
                : Kind.OTHER;
    }

    public Struct value() {
        return (Struct) event.value().value();
    }

    public Struct source() {
        return value().getStruct("source");
    }

    /** PostgreSQL's schema or MySQL's database, and the table. */
    public List<String> tableName() {
        Struct source = source();
        return List.of(
                requireNonNullElse(source.getString(source.schema().field("schema") == null ? "db" : "schema"), ""),
                requireNonNullElse(source.getString("table"), ""));
    }

    /** The row after the change, or before a delete. Null for a truncate. */
    public @Nullable Struct row() {
        Struct after = value().getStruct("after");
        return after != null ? after : value().getStruct("before");
    }

    public boolean isDelete() {
        return "d".equals(value().get("op"));
    }

    public Map<String, ?> offset() {
        return requireNonNullElse(event.value().sourceOffset(), Map.of());
    }

    /** Roughly, in memory. */
    public long bytes() {
        return ApproximateStructSizeCalculator.getApproximateRecordSize(event.value());
    }

    /** Whether it is the insert that an update of a key becomes. */
    public boolean hasOldKey() {
        return event.value().headers().lastWithName("__debezium.oldkey") != null;
    }
}
