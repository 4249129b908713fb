package dev.sinkwell.maintain.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sinkwell.config.BackupSettings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.Names;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The GoogleSQL that takes one backup of a table, with the script that restores it. */
public final class BackupStatements {
    /** Twice as long as BigQuery says that a row may stay in the streaming buffer. */
    private static final Duration BUFFERED = Duration.ofHours(3);

    private final Plan plan;
    private final Warehouse warehouse;
    private final Dialect sql;
    private final BackupPlace place;
    private final String kind;

    public BackupStatements(Plan plan, Warehouse warehouse, BackupPlace place) {
        this.plan = plan;
        this.warehouse = warehouse;
        this.place = place;
        sql = warehouse.dialect();
        kind = place.schedule().kind().code();
    }

    /**
     * The tables by their parts' names, in the order to copy them. The state goes first and the log last, so that the
     * log holds whatever a merge changes in between.
     */
    public static Map<String, TableDefinition> parts(Warehouse warehouse, Names names) {
        Map<String, TableDefinition> parts = new LinkedHashMap<>();
        warehouse.describe(names.state()).ifPresent(table -> parts.put("state", table));
        warehouse.describe(names.table()).ifPresent(table -> parts.put("current", table));
        warehouse.describe(names.tombstones()).ifPresent(table -> parts.put("tombstones", table));
        warehouse.describe(names.versions()).ifPresent(table -> parts.put("versions", table));
        parts.put("log", warehouse.describe(names.log()).orElseThrow(() -> new TableChangedException(names.log())));
        return parts;
    }

    public String claim(BackupState before) {
        Map<String, Object> values = values();
        values.put("isFirst", before.attempts() == 0);
        values.put("format", BackupState.FORMAT);
        values.put(
                "kinds",
                Stream.of(BackupSettings.Kind.values())
                        .map(BackupSettings.Kind::code)
                        .toList());
        values.put("noTime", sql.nullOf(ColumnType.TIMESTAMP));
        values.put("attempts", before.attempts());
        values.put("place", sql.text(place.schedule().place()));
        return Templates.render("backup-claim", values);
    }

    /** One script, so that it runs to its end even where the run that sent it does not wait. */
    public String take(Map<String, TableDefinition> parts) {
        Map<String, Object> values = values();
        values.put(
                "parts",
                parts.entrySet().stream()
                        .map(part -> part(part.getKey(), part.getValue()))
                        .toList());
        values.put(
                "state",
                parts.containsKey("state") ? List.of(sql.table(plan.names().state())) : List.of());
        values.put("log", sql.table(plan.names().log()));
        values.put("logColumns", list(requireNonNull(parts.get("log")).columns(), column -> sql.column(column.name())));
        values.put(
                "rowId",
                sql.fingerprint(Stream.of(Meta.ORDER_TOKEN, Meta.OP, Meta.RECORD_ID, Meta.INGESTED_AT)
                        .map(Column::name)
                        .toList()));
        values.put("recent", place.part("recent", sql));
        values.put("script", place.part(BackupPlace.SCRIPT, sql));
        values.put("bufferedSince", sql.literal(place.started().minus(BUFFERED)));
        values.put("since", sql.literal(place.started().minus(warehouse.overlap())));
        values.put(
                "keptUntil", sql.literal(place.started().plus(place.schedule().retention())));
        values.put("revision", plan.mapping().revision());
        values.put("restore", sql.text(Templates.render("restore-" + kind, values)));
        return Templates.render("backup-" + kind, values);
    }

    /** An export must name each column's type to read it back, which it cannot for a type that Sinkwell does not know. */
    public static boolean isExported(ColumnType type) {
        return type.kind() != Kind.UNKNOWN && type.members().stream().allMatch(member -> isExported(member.type()));
    }

    private Map<String, Object> values() {
        return new HashMap<>(Map.of(
                "backups", sql.table(plan.names().backups()),
                "kind", kind,
                "started", sql.literal(place.started())));
    }

    private Map<String, Object> part(String part, TableDefinition table) {
        JsonAsText json = new JsonAsText(sql);
        List<Column> columns = table.columns().stream()
                .filter(column -> isExported(column.type()))
                .toList();
        List<String> cluster = requireNonNullElse(table.layout(), Layout.NONE).cluster().stream()
                .filter(name -> columns.stream().anyMatch(column -> column.isNamed(name)))
                .toList();
        return Map.of(
                "part",
                part,
                "table",
                sql.table(table.name()),
                "copy",
                place.part(part, sql),
                // The state's is its ledger, which is out of date by the time of a restore.
                "description",
                sql.text(part.equals("state") ? "" : table.description()),
                "declared",
                table.notes().isEmpty() ? "" : " (" + list(columns, column -> declaration(table, column)) + ")",
                "exported",
                list(columns, column -> select(column, json::toText)),
                "exportedTypes",
                list(columns, column -> sql.column(column.name()) + " " + sql.typeName(JsonAsText.type(column.type()))),
                "restored",
                list(columns, column -> select(column, json::fromText)),
                "partitionBy",
                table.partitionBy(sql).stream().toList(),
                "clusterBy",
                cluster.isEmpty() ? List.of() : List.of(list(cluster, sql::column)));
    }

    private String declaration(TableDefinition table, Column column) {
        String note = table.notes().get(column.name());
        return sql.column(column.name()) + " " + sql.typeName(column.type())
                + (note == null ? "" : " OPTIONS (description = " + sql.text(note) + ")");
    }

    private String select(Column column, BiFunction<String, ColumnType, String> conversion) {
        String name = sql.column(column.name());
        String value = conversion.apply("r." + name, column.type());
        return value.equals("r." + name) ? value : value + " AS " + name;
    }

    private static <T> String list(List<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(joining(", "));
    }
}
