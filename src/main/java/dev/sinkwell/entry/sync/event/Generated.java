package dev.sinkwell.entry.sync.event;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.Session;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.value.Json;
import io.debezium.data.VariableScaleDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a PostgreSQL table's generated columns by key, since its log lacks them. A value may be that of a later change, which
 * then follows. Snapshots take them this way too, so that a column has one type.
 */
public final class Generated {
    private static final Pattern NUMERIC = Pattern.compile("numeric\\((\\d+),(-?\\d+)\\).*");

    /** Connect's type and name for each kind of column whose JSON, as PostgreSQL writes it, is exact. Any other is text. */
    private static final Map<String, List<String>> TYPES = Map.ofEntries(
            Map.entry("int2out", List.of("int64", "")),
            Map.entry("int4out", List.of("int64", "")),
            Map.entry("int8out", List.of("int64", "")),
            Map.entry("float4out", List.of("float64", "")),
            Map.entry("float8out", List.of("float64", "")),
            Map.entry("boolout", List.of("boolean", "")),
            Map.entry("textout", List.of("string", "")),
            Map.entry("varcharout", List.of("string", "")),
            Map.entry("numeric_out", List.of("struct", VariableScaleDecimal.LOGICAL_NAME)),
            Map.entry("date_out", List.of("int32", "io.debezium.time.Date")),
            Map.entry("time_out", List.of("int64", "io.debezium.time.MicroTime")),
            Map.entry("timestamp_out", List.of("int64", "io.debezium.time.MicroTimestamp")),
            Map.entry("timestamptz_out", List.of("string", "io.debezium.time.ZonedTimestamp")));

    private final SourceDatabase database;
    private final Map<String, CatalogTable.Column> columns;
    private final String query;

    private Generated(SourceDatabase database, CatalogTable table, Map<String, CatalogTable.Column> columns) {
        this.database = database;
        this.columns = columns;
        List<Map<String, String>> keys = table.key().stream()
                .map(name -> Map.of(
                        "name", database.quoted(name),
                        "type", table.columnNamed(name).orElseThrow().type()))
                .toList();
        List<String> values = columns.values().stream().map(this::selected).toList();
        query = Session.sql(
                "postgresql-generated", Map.of("keys", keys, "values", values, "table", database.quoted(table)));
    }

    /** For the table as it is now, with each column under the name that {@code names} gives it. Null if it has none to fetch. */
    public static @Nullable Generated of(
            SourceDatabase database, CatalogTable table, Function<CatalogTable.Column, String> names) {
        Map<String, CatalogTable.Column> columns = new LinkedHashMap<>();
        table.columns().stream()
                .filter(column -> !column.unread() && !table.isRead(column))
                .forEach(column -> columns.put(names.apply(column), column));
        return columns.isEmpty() || table.key().isEmpty() ? null : new Generated(database, table, columns);
    }

    private String selected(CatalogTable.Column column) {
        String value = "t." + database.quoted(column.name());
        if (column.kind().equals("byteaout")) {
            return "replace(encode(" + value + ", 'base64'), chr(10), '')";
        }
        return TYPES.containsKey(itemKind(column)) ? value : "CAST(" + value + " AS text)";
    }

    private static String itemKind(CatalogTable.Column column) {
        return column.kind().replace("[]", "");
    }

    void addFields(ArrayNode fields) {
        columns.forEach((name, column) -> {
            ObjectNode field = fields.addObject().put("field", name);
            List<String> type = TYPES.get(itemKind(column));
            if (type == null) {
                field.put("type", column.kind().equals("byteaout") ? "bytes" : "string")
                        .put("name", column.kind().matches("jsonb?_out") ? "io.debezium.data.Json" : "");
                return;
            }
            ObjectNode item =
                    column.kind().endsWith("[]") ? field.put("type", "array").putObject("items") : field;
            item.put("type", type.get(0)).put("name", type.get(1));
            Matcher numeric = NUMERIC.matcher(column.type());
            if (numeric.matches()) {
                item.put("name", "org.apache.kafka.connect.data.Decimal")
                        .putObject("parameters")
                        .put("connect.decimal.precision", numeric.group(1))
                        .put("scale", numeric.group(2));
            }
        });
    }

    /** For each key, the columns' JSON by their names. A row that has gone has NULLs, until its delete follows. */
    List<Map<String, String>> fetch(List<Map<String, Object>> keys) {
        List<Map<String, String>> rows = new ArrayList<>(Collections.nCopies(keys.size(), absent()));
        for (Session.Result found : database.session().run(query, Json.write(keys))) {
            Map<String, String> values = new LinkedHashMap<>();
            for (String name : columns.keySet()) {
                String json = found.text("v" + (values.size() + 1));
                values.put(name, json.isEmpty() ? "null" : json);
            }
            rows.set((int) found.number("number") - 1, values);
        }
        return rows;
    }

    Map<String, String> absent() {
        return Maps.asMap(columns.keySet(), name -> "null");
    }

    static String literal(Schema schema, Object value) {
        return switch (String.valueOf(schema.name())) {
            case "io.debezium.time.Date" ->
                LocalDate.ofEpochDay((Integer) value).toString();
            case "io.debezium.time.Time" -> timeOfDay(Duration.ofMillis((Integer) value));
            case "io.debezium.time.MicroTime" -> timeOfDay(Duration.of((Long) value, ChronoUnit.MICROS));
            case "io.debezium.time.Timestamp" ->
                Instant.ofEpochMilli((Long) value).toString();
            case "io.debezium.time.MicroTimestamp" ->
                Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS).toString();
            case VariableScaleDecimal.LOGICAL_NAME ->
                VariableScaleDecimal.toLogical((Struct) value).toString();
            default ->
                value instanceof byte[] || value instanceof ByteBuffer
                        ? "\\x" + HexFormat.of().formatHex(ConnectJson.bytes(value))
                        : value.toString();
        };
    }

    /** PostgreSQL's day ends with 24:00. */
    private static String timeOfDay(Duration time) {
        return time.toDays() > 0 ? "24:00" : LocalTime.MIDNIGHT.plus(time).toString();
    }
}
