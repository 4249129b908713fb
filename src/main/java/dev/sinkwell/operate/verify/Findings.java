package dev.sinkwell.operate.verify;

import dev.sinkwell.maintain.doubt.Doubt;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What verifying one table found.
 *
 * @param skipped why a check was not made, which is no fault
 * @param error why the table could not be read
 */
public record Findings(
        String table,
        List<Fault> faults,
        List<Fault> repaired,
        List<Doubt> doubts,
        List<String> skipped,
        @Nullable String error) {

    public Findings(String table, List<Fault> faults, List<String> skipped, @Nullable String error) {
        this(table, faults, List.of(), List.of(), skipped, error);
    }
    /** How many keys have one kind of fault, and a few of them, each by its columns. */
    public record Fault(String kind, long count, List<Map<String, @Nullable Object>> examples) {
        Map<String, Object> fields() {
            return new TreeMap<>(Map.of("kind", kind, "count", count, "examples", examples));
        }
    }

    static Findings of(String table, List<Fault> faults) {
        return new Findings(table, faults, List.of(), null);
    }

    static Findings skipped(String table, String reason) {
        return new Findings(table, List.of(), List.of(reason), null);
    }

    public boolean isOk() {
        return faults.isEmpty() && doubts.isEmpty() && error == null;
    }

    Findings and(Findings other) {
        return new Findings(
                table,
                Stream.concat(faults.stream(), other.faults.stream()).toList(),
                Stream.concat(repaired.stream(), other.repaired.stream()).toList(),
                Stream.concat(doubts.stream(), other.doubts.stream()).toList(),
                Stream.concat(skipped.stream(), other.skipped.stream()).toList(),
                error == null ? other.error : error);
    }

    public Map<String, Object> fields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("table", table);
        fields.put("ok", isOk());
        fields.put("faults", faults.stream().map(Fault::fields).toList());
        if (!repaired.isEmpty()) {
            fields.put("repaired", repaired.stream().map(Fault::fields).toList());
        }
        fields.put("doubts", doubts.stream().map(Doubt::fields).toList());
        fields.put("skipped", skipped);
        fields.put("error", error);
        return fields;
    }
}
