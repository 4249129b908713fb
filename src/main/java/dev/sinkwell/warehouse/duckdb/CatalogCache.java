package dev.sinkwell.warehouse.duckdb;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.sql.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What has been read of DuckDB's catalog, which can only be listed whole. Used under the file's lock. */
final class CatalogCache {
    /** A match in a text or a name only costs another reading. */
    private static final Pattern DDL =
            Pattern.compile("\\b(CREATE(?! TEMP )|ALTER|DROP|COMMENT)\\s", Pattern.CASE_INSENSITIVE);

    private static final Pattern NEW_TABLE =
            Pattern.compile("CREATE TABLE IF NOT EXISTS (\"[^\"]+\"(?:\\.\"[^\"]+\")?) AS\\s[^;]*");

    /** A table or a view. Only a view has {@code sql}. */
    record Entry(String name, String comment, @Nullable String sql) {}

    /** By name in lower case. Null until it is read. */
    @Nullable
    Map<String, Entry> entries;

    final Map<String, List<Column>> columns = new HashMap<>();

    /** The rows of {@code _cdc_column_types}, by table and column. Read with the entries. */
    final Map<List<String>, ColumnType> notedTypes = new HashMap<>();

    /** By table in lower case, and column. Null until it is read, which only tables with comments ask for. */
    @Nullable
    Map<String, Map<String, String>> columnComments;

    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Takes note of SQL that has succeeded. Each new table creates its state so, and must not cost a reading. */
    void ran(String sql) {
        Matcher created = NEW_TABLE.matcher(sql.strip());
        if (entries != null && created.matches()) {
            String name = created.group(1).replace("\"", "");
            entries.putIfAbsent(key(name), new Entry(name, "", null));
        } else if (DDL.matcher(sql).find()) {
            clear();
        }
    }

    void clear() {
        entries = null;
        columnComments = null;
        columns.clear();
        notedTypes.clear();
    }
}
