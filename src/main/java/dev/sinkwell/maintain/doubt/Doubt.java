package dev.sinkwell.maintain.doubt;

import dev.sinkwell.table.Names;
import dev.sinkwell.value.Hashes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reason to think that a table differs from its source.
 *
 * @param column empty where it concerns the whole table
 * @param cause tells it from the table's other doubts, and stays the same in whatever order the evidence arrives
 * @param evidence one sentence, which quotes no value of a row
 */
public record Doubt(Kind kind, String table, String column, String cause, Instant since, String evidence, String cure) {

    /** The codes are stored, and docs/recovery.md explains each. */
    public enum Kind {
        VANISHED_ROWS,
        MISSING_FROM_SNAPSHOT,
        SNAPSHOT_DEAD_LETTERS,
        CONNECTOR_GAP,
        TRIMMED_LOG,
        PARTITIONED_PARENT,
        GENERATED_COLUMN,
        RENAMED_COLUMN,
        REPLACED_COLUMN,
        UNKNOWN_DEFAULT,
        DROPPED_TABLE,
        RENAMED_TABLE,
        UNKNOWN_STATEMENT,
        UNPLACED_DELETE,
        STORED_IN_CLEAR;

        public String code() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        static Kind of(String code) {
            return valueOf(code.toUpperCase(Locale.ROOT).replace('-', '_'));
        }
    }

    static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    /** It goes by the log, whose name a migration does not change. */
    static String id(String table, String cause) {
        return Hashes.of(Names.ofTable(table).log() + "\n" + cause).substring(0, 8);
    }

    public String id() {
        return id(table, cause);
    }

    /** For a line that names the table already. */
    public String describe() {
        return "doubt " + id() + " (" + kind.code() + "): " + evidence + ". Cure: " + cure;
    }

    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", id());
        fields.put("kind", kind.code());
        fields.put("table", table);
        fields.put("column", column.isEmpty() ? null : column);
        fields.put("since", since);
        fields.put("evidence", evidence);
        fields.put("cure", cure);
        return fields;
    }
}
