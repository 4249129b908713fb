package dev.sinkwell.warehouse.duckdb;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** DuckDB's SQL. Its decimals stop at 38 digits, so a BIGNUMERIC is held as text, in one spelling for each value. */
public final class DuckDbDialect implements Dialect {
    private final Map<String, ColumnType> types = new ConcurrentHashMap<>();

    @Override
    public String table(String name) {
        TableId table = TableId.of(name);
        return table.dataset().isEmpty() ? column(name) : column(table.dataset()) + "." + column(table.name());
    }

    @Override
    public String column(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    @Override
    public String typeName(ColumnType type) {
        String scalar =
                switch (type.kind()) {
                    case BOOL -> "BOOLEAN";
                    case INT64 -> "BIGINT";
                    case FLOAT64 -> "DOUBLE";
                    case NUMERIC -> "DECIMAL(38,9)";
                    case STRING, BIGNUMERIC, UNKNOWN -> "VARCHAR";
                    case BYTES -> "BLOB";
                    case DATETIME -> "TIMESTAMP";
                    case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
                    case STRUCT ->
                        type.members().stream()
                                .map(member -> column(member.name()) + " " + typeName(member.type()))
                                .collect(joining(", ", "STRUCT(", ")"));
                    case DATE, TIME, JSON -> type.kind().name();
                };
        return type.repeated() ? scalar + "[]" : scalar;
    }

    /** The type with this name. VARCHAR is STRING, and a user's narrower number is the type that holds it. */
    ColumnType type(String stored) {
        return types.computeIfAbsent(stored, this::findType);
    }

    private ColumnType findType(String stored) {
        String name = stored.replaceFirst("^(TINYINT|SMALLINT|INTEGER)\\b", "BIGINT")
                .replaceFirst("^FLOAT\\b", "DOUBLE")
                .replaceFirst("^DECIMAL\\(\\d+,\\d\\)", "DECIMAL(38,9)");
        for (Kind kind : Kind.values()) {
            ColumnType type = new ColumnType(kind, name.endsWith("[]"), List.of());
            if (!StoredTypes.isNeededFor(type) && typeName(type).equals(name)) {
                return type;
            }
        }
        return ColumnType.UNKNOWN;
    }

    @Override
    public int longestDescription() {
        return Integer.MAX_VALUE;
    }

    @Override
    public int longestView() {
        return Integer.MAX_VALUE;
    }

    @Override
    public int longestScript() {
        return Integer.MAX_VALUE;
    }

    @Override
    public String except() {
        return "EXCLUDE";
    }

    @Override
    public String replaceAll(String sql, String pattern, String replacement) {
        return "regexp_replace(" + sql + ", " + text(pattern) + ", " + text(replacement) + ", 'g')";
    }

    @Override
    public String distinct(String arraySql) {
        return "list_distinct(" + arraySql + ")";
    }

    @Override
    public String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    @Override
    public String widen(String sql, ColumnType from, ColumnType to) {
        if (to.kind() == Kind.STRUCT && !from.equals(to)) {
            return widenStruct(sql, from, to);
        }
        if (from.equals(to)) {
            return sql;
        }
        return to.equals(ColumnType.BIGNUMERIC)
                ? "rtrim(rtrim(CAST(" + widen(sql, from, ColumnType.NUMERIC) + " AS VARCHAR), '0'), '.')"
                : "CAST(" + sql + " AS " + typeName(to) + ")";
    }

    /** A cast fails where two structs have no member in common. */
    private String widenStruct(String sql, ColumnType from, ColumnType to) {
        if (to.repeated()) {
            String item = "_cdc_item_" + to.depth();
            return "list_transform(" + sql + ", lambda " + item + ": " + widen(item, from.item(), to.item()) + ")";
        }
        return to.members().stream()
                .map(member -> column(member.name()) + " := "
                        + from.member(member.name())
                                .map(held -> widen(
                                        "struct_extract(" + sql + ", " + text(held.name()) + ")",
                                        held.type(),
                                        member.type()))
                                .orElse(nullOf(member.type())))
                .collect(joining(", ", "IF(" + sql + " IS NULL, NULL, struct_pack(", "))"));
    }

    @Override
    public String asText(String sql, ColumnType type) {
        if (type.repeated() || type.kind() == Kind.STRUCT) {
            return "CAST(to_json(" + sql + ") AS VARCHAR)";
        }
        return switch (type.kind()) {
            case BYTES -> "to_base64(" + sql + ")";
            case NUMERIC -> widen(sql, type, ColumnType.BIGNUMERIC);
            case FLOAT64 -> "regexp_replace(CAST(" + sql + " AS VARCHAR), '[.]0$', '')";
            default -> "CAST(" + sql + " AS VARCHAR)";
        };
    }

    @Override
    public String fromText(String sql, ColumnType type) {
        return switch (type.kind()) {
            case BYTES -> "TRY(from_base64(" + sql + "))";
            case BIGNUMERIC ->
                "regexp_replace(regexp_replace(" + sql
                        + ", '[.]0*$|([.][0-9]*[1-9])0+$', '\\1'), '^[+]?(-?)0*([0-9])', '\\1\\2')";
            default -> "TRY_CAST(" + sql + " AS " + typeName(type) + ")";
        };
    }

    @Override
    public String fingerprint(List<String> sql) {
        return "CAST(json_array(" + String.join(", ", sql) + ") AS VARCHAR)";
    }

    @Override
    public String boxed(String sql) {
        return "struct_pack(v := " + sql + ")";
    }

    @Override
    public String part(String sql, String separator, int number) {
        return split(sql, separator) + "[" + number + "]";
    }

    @Override
    public String split(String sql, String separator) {
        return "string_split(" + sql + ", " + text(separator) + ")";
    }

    @Override
    public String unnest(String sql, String alias) {
        return "UNNEST(" + sql + ") AS _cdc_parts(" + alias + ")";
    }

    @Override
    public String itemsAt(String arraySql, String placesSql) {
        return withoutNulls("list_select(" + arraySql + ", " + placesSql + ")");
    }

    @Override
    public String mapItems(String arraySql, String alias, String itemSql) {
        return withoutNulls("list_transform(" + arraySql + ", lambda " + alias + ": " + itemSql + ")");
    }

    private static String withoutNulls(String arraySql) {
        return "list_filter(" + arraySql + ", lambda _cdc_each: _cdc_each IS NOT NULL)";
    }

    @Override
    public String struct(Map<String, String> sql) {
        return sql.entrySet().stream()
                .map(member -> column(member.getKey()) + " := " + member.getValue())
                .collect(joining(", ", "struct_pack(", ")"));
    }

    @Override
    public String micros(String sql) {
        return "epoch_us(" + sql + ")";
    }

    @Override
    public String plusMicros(String sql, long micros) {
        return "(" + sql + " + to_microseconds(" + micros + "))";
    }

    @Override
    public String tableFunction(String name, String parameter, String query) {
        return "CREATE OR REPLACE MACRO " + table(name) + "(" + parameter + ") AS TABLE (\n" + query + ")";
    }

    @Override
    public Optional<String> tableFunctionLimit(List<String> columns) {
        return Optional.empty();
    }
}
