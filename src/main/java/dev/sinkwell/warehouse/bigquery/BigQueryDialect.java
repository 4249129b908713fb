package dev.sinkwell.warehouse.bigquery;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** GoogleSQL, for the tables of one project. */
public final class BigQueryDialect implements Dialect {
    private final String project;
    private final String dataset;

    public BigQueryDialect(String project, String dataset) {
        this.project = project;
        this.dataset = dataset;
    }

    @Override
    public String table(String name) {
        TableId table = TableId.of(name);
        return column(project) + "." + column(table.datasetOr(dataset)) + "." + column(table.name());
    }

    @Override
    public String column(String name) {
        return quoted(name, '`');
    }

    @Override
    public String typeName(ColumnType type) {
        String item = type.kind() == Kind.STRUCT
                ? type.members().stream()
                        .map(member -> column(member.name()) + " " + typeName(member.type()))
                        .collect(joining(", ", "STRUCT<", ">"))
                : type.kind().name();
        return type.repeated() ? "ARRAY<" + item + ">" : item;
    }

    @Override
    public int longestDescription() {
        return 16_384;
    }

    @Override
    public int longestView() {
        return 256_000;
    }

    @Override
    public int longestScript() {
        return 1_000_000;
    }

    @Override
    public String except() {
        return "EXCEPT";
    }

    @Override
    public String replaceAll(String sql, String pattern, String replacement) {
        return "REGEXP_REPLACE(" + sql + ", " + text(pattern) + ", " + text(replacement) + ")";
    }

    @Override
    public String distinct(String arraySql) {
        return "ARRAY(SELECT DISTINCT _cdc_each FROM " + unnest(arraySql, "_cdc_each") + ")";
    }

    @Override
    public String text(String value) {
        return quoted(value, '\'');
    }

    @Override
    public String widen(String sql, ColumnType from, ColumnType to) {
        if (from.equals(to)) {
            return sql;
        }
        if (to.kind() != Kind.STRUCT) {
            return "CAST(" + sql + " AS " + typeName(to) + ")";
        }
        if (to.repeated()) {
            String item = "_cdc_item_" + to.depth();
            return "ARRAY(SELECT " + widen(item, from.item(), to.item()) + " FROM UNNEST(" + sql + ") AS " + item
                    + " WITH OFFSET AS _cdc_offset ORDER BY _cdc_offset)";
        }
        // A cast would match the members by their place.
        return to.members().stream()
                .map(member -> from.member(member.name())
                                .map(held -> widen(sql + "." + column(held.name()), held.type(), member.type()))
                                .orElse(nullOf(member.type()))
                        + " AS " + column(member.name()))
                .collect(joining(", ", "IF(" + sql + " IS NULL, NULL, STRUCT(", "))"));
    }

    /** BigQuery stores a NULL array as an empty one, so that is how a sibling column says that it has no value. */
    @Override
    public String firstPresent(List<String> sql, ColumnType type) {
        return type.repeated() ? "ARRAY_CONCAT(" + String.join(", ", sql) + ")" : Dialect.super.firstPresent(sql, type);
    }

    @Override
    public String asText(String sql, ColumnType type) {
        if (type.repeated() || type.kind() == Kind.STRUCT || type.kind() == Kind.JSON) {
            return "IF(" + (type.repeated() ? "ARRAY_LENGTH(" + sql + ") > 0" : sql + " IS NOT NULL")
                    + ", TO_JSON_STRING(" + sql + "), NULL)";
        }
        return type.kind() == Kind.BYTES ? "TO_BASE64(" + sql + ")" : "CAST(" + sql + " AS STRING)";
    }

    @Override
    public String fromText(String sql, ColumnType type) {
        return switch (type.kind()) {
            case JSON -> "SAFE.PARSE_JSON(" + sql + ", wide_number_mode => 'round')";
            case BYTES -> "SAFE.FROM_BASE64(" + sql + ")";
            default -> "SAFE_CAST(" + sql + " AS " + typeName(type) + ")";
        };
    }

    /** The fields are numbered so that the text does not depend on how each expression is spelled. */
    @Override
    public String fingerprint(List<String> sql) {
        return IntStream.range(0, sql.size())
                .mapToObj(i -> sql.get(i) + " AS f" + i)
                .collect(joining(", ", "TO_JSON_STRING(STRUCT(", "))"));
    }

    @Override
    public String boxed(String sql) {
        return "STRUCT(" + sql + " AS v)";
    }

    @Override
    public String part(String sql, String separator, int number) {
        return split(sql, separator) + "[SAFE_ORDINAL(" + number + ")]";
    }

    @Override
    public String split(String sql, String separator) {
        return "SPLIT(" + sql + ", " + text(separator) + ")";
    }

    @Override
    public String unnest(String sql, String alias) {
        return "UNNEST(" + sql + ") AS " + alias;
    }

    @Override
    public String itemsAt(String arraySql, String placesSql) {
        return "ARRAY(SELECT " + arraySql + "[ORDINAL(_cdc_at)] FROM " + unnest(placesSql, "_cdc_at")
                + " WHERE _cdc_at <= ARRAY_LENGTH(" + arraySql + ") ORDER BY _cdc_at)";
    }

    @Override
    public String mapItems(String arraySql, String alias, String itemSql) {
        return "ARRAY(SELECT " + itemSql + " FROM " + unnest(arraySql, alias) + " WITH OFFSET AS _cdc_offset WHERE "
                + itemSql + " IS NOT NULL ORDER BY _cdc_offset)";
    }

    @Override
    public String struct(Map<String, String> sql) {
        return sql.entrySet().stream()
                .map(member -> member.getValue() + " AS " + column(member.getKey()))
                .collect(joining(", ", "STRUCT(", ")"));
    }

    @Override
    public String micros(String sql) {
        return "UNIX_MICROS(" + sql + ")";
    }

    @Override
    public String plusMicros(String sql, long micros) {
        return "TIMESTAMP_ADD(" + sql + ", INTERVAL " + micros + " MICROSECOND)";
    }

    @Override
    public String tableFunction(String name, String parameter, String query) {
        return "CREATE OR REPLACE TABLE FUNCTION " + table(name) + "(" + parameter + " TIMESTAMP) AS (\n" + query + ")";
    }

    @Override
    public Optional<String> tableFunctionLimit(List<String> columns) {
        return columns.size() > 1024 || columns.stream().anyMatch(name -> name.codePointCount(0, name.length()) > 128)
                ? Optional.of("a table function returns at most 1,024 columns, with names of at most 128 characters")
                : Optional.empty();
    }

    @Override
    public boolean reportsChangedRows() {
        return true;
    }

    private static String quoted(String value, char quote) {
        StringBuilder sql = new StringBuilder().append(quote);
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c == '\n') {
                sql.append("\\n");
            } else if (Character.isISOControl(c)) {
                sql.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                sql.append(c == quote || c == '\\' ? "\\" : "").append(c);
            }
        }
        return sql.append(quote).toString();
    }
}
