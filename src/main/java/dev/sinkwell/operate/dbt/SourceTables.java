package dev.sinkwell.operate.dbt;

import com.google.common.collect.ImmutableMap;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.table.Identity;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The entries of {@code sources.yml} for one replicated table: itself, its history and its deletes. */
final class SourceTables {
    private static final String DELETE_OP =
            "d: the key is deleted. t: every row with an earlier _cdc_merged_at is gone, as after a truncate.";

    private final Plan plan;
    private final Warehouse warehouse;
    private final Freshness freshness;
    private final Names names;
    private final String source;
    private final List<Column> key;
    private final Map<String, String> descriptions;

    SourceTables(Plan plan, Warehouse warehouse, Freshness freshness) {
        this.plan = plan;
        this.warehouse = warehouse;
        this.freshness = freshness;
        names = plan.names().publicNames();
        source = plan.mapping().owner().source().qualified();
        key = plan.keyColumns().stream().map(VisibleColumn::column).toList();
        descriptions = warehouse.descriptions(plan.names().table());
    }

    /** None for a table that has only its log, or that no run has made yet. */
    List<Map<String, Object>> entries() {
        List<Map<String, Object>> entries = new ArrayList<>();
        if (key.isEmpty() || warehouse.describe(plan.names().state()).isEmpty()) {
            return entries;
        }
        entries.add(plan.settings().current() ? current() : latest());
        if (plan.hasHistory()) {
            entries.add(history());
        }
        if (plan.hasDeletes() && warehouse.describe(names.deletes()).isEmpty()) {
            entries.add(deletes());
        }
        return entries;
    }

    private Map<String, Object> current() {
        String usual = (plan.isKeyed() ? "The current rows of " : "The records of ") + source + ".";
        return merged(names.table(), descriptions.getOrDefault("", usual), "");
    }

    private Map<String, Object> latest() {
        return keyed(names.latest(), "The current rows of " + source + ", worked out from its log.", "", List.of());
    }

    private Map<String, Object> history() {
        return merged(names.history(), "Each version of the rows of " + source + ".", "_cdc_is_current");
    }

    /** It has no freshness, since a table may go without deletes. */
    private Map<String, Object> deletes() {
        List<Map<String, Object>> columns = new ArrayList<>();
        key.forEach(column -> columns.add(column(column, "")));
        columns.add(column(Meta.OP, DELETE_OP));
        columns.add(column(Meta.MERGED_AT, "When Sinkwell applied the delete."));
        return table(names.deletes(), "The deleted keys of " + source + ".", columns);
    }

    private Map<String, Object> merged(String name, String description, String uniqueWhere) {
        Map<String, Object> table = keyed(
                name, description, uniqueWhere, List.of(column(Meta.MERGED_AT, "When Sinkwell last changed the row.")));
        table.put("config", ImmutableMap.of("loaded_at_field", Meta.MERGED_AT.name(), "freshness", freshness.entry()));
        return table;
    }

    private Map<String, Object> keyed(
            String name, String description, String uniqueWhere, List<Map<String, Object>> own) {
        Stream<Map<String, Object>> columns = Stream.concat(
                        key.stream(), plan.mapping().visible().stream().map(VisibleColumn::column))
                .distinct()
                .map(this::sourceColumn);
        Map<String, Object> table =
                table(name, description, Stream.concat(columns, own.stream()).toList());
        // An event's id may come again once its window has passed.
        if (plan.identity().basis() != Identity.Basis.EVENT) {
            table.put("data_tests", List.of(unique(uniqueWhere)));
        }
        return table;
    }

    /** dbt's test takes one expression, so a key is one text, as it is in a merge. That also suits every type. */
    private Map<String, Object> unique(String where) {
        Dialect sql = warehouse.dialect();
        Map<String, Object> test = new LinkedHashMap<>();
        test.put(
                "arguments",
                Map.of(
                        "column_name",
                        sql.fingerprint(key.stream()
                                .map(column -> sql.column(column.name()))
                                .toList())));
        if (!where.isEmpty()) {
            test.put("config", Map.of("where", where));
        }
        return Map.of("unique", test);
    }

    private Map<String, Object> sourceColumn(Column column) {
        Map<String, Object> entry = column(column, descriptions.getOrDefault(column.name(), ""));
        // A primary key has no NULL, but a key that the user has named may.
        if (key.contains(column) && !(plan.isKeyed() && plan.mapping().key().named())) {
            entry.put("data_tests", List.of("not_null"));
        }
        return entry;
    }

    private static Map<String, Object> table(String name, String description, List<Map<String, Object>> columns) {
        return new LinkedHashMap<>(ImmutableMap.of(
                "name", TableId.of(name).name(), "description", Jinja.text(description), "columns", columns));
    }

    private static Map<String, Object> column(Column column, String description) {
        Map<String, Object> entry = new LinkedHashMap<>(ImmutableMap.of("name", column.name(), "quote", true));
        if (!description.isEmpty()) {
            entry.put("description", Jinja.text(description));
        }
        return entry;
    }
}
