package dev.sinkwell.operate.status;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one table stands. docs/command-line.md says what each field means.
 *
 * @param table empty for the dead letters that name none
 * @param error why the table could not be read
 */
public record TableStatus(
        String table,
        Map<String, @Nullable Object> facts,
        Incidents incidents,
        List<String> warnings,
        @Nullable String error) {

    TableStatus(String table, Map<String, @Nullable Object> facts, List<String> warnings, @Nullable String error) {
        this(table, facts, Incidents.NONE, warnings, error);
    }

    private static final List<String> FACTS = List.of(
            "rows",
            "issues",
            "newest_change",
            "merged_through",
            "unmerged",
            "delay_seconds",
            "last_run",
            "outcome",
            "bytes_billed",
            "bytes_billed_24h",
            "interval_seconds",
            "projected_bytes",
            "projected_dollars",
            "snapshot_at",
            "export_at",
            "dead_letters",
            "skipped_by_reason");

    /** Skipped records belong to no table, so they go on the line that has none. */
    public static List<TableStatus> withSkipped(List<TableStatus> all, Map<String, Long> skips) {
        if (skips.isEmpty()) {
            return all;
        }
        List<TableStatus> lines = new ArrayList<>(all);
        TableStatus tableless = all.stream()
                .filter(line -> line.table().isEmpty())
                .findFirst()
                .orElse(new TableStatus("", Map.of(), List.of(), null));
        lines.remove(tableless);
        lines.add(tableless.with("skipped_by_reason", skips));
        return lines;
    }

    TableStatus with(String fact, Object value) {
        Map<String, @Nullable Object> more = new HashMap<>(facts);
        more.put(fact, value);
        return new TableStatus(table, more, incidents, warnings, error);
    }

    /** Every field, with null for what is not known or does not apply. */
    public Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("table", table.isEmpty() ? null : table);
        FACTS.forEach(fact -> fields.put(fact, facts.get(fact)));
        incidents.addTo(fields);
        fields.put("warnings", warnings);
        fields.put("error", error);
        return fields;
    }
}
