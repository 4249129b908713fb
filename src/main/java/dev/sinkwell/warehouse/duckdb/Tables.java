package dev.sinkwell.warehouse.duckdb;

import static dev.sinkwell.warehouse.duckdb.CatalogCache.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Strings;
import com.google.common.hash.Hashing;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.duckdb.CatalogCache.Entry;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** DuckDB's catalog. {@code _cdc_column_types} remembers the types that it cannot give back. */
final class Tables {
    private static final DuckDbDialect SQL = new DuckDbDialect();
    private static final String OURS = " WHERE database_name = current_database()";
    private static final String SCHEMA = "IF(schema_name = 'main', '', schema_name || '.') || ";

    private final Connection connection;
    private final CatalogCache cache;

    public Tables(Connection connection, CatalogCache cache) {
        this.connection = connection;
        this.cache = cache;
    }

    public List<String> names(String dataset) throws SQLException {
        return entries().values().stream()
                .filter(entry -> entry.sql() == null)
                .map(Entry::name)
                .filter(name -> TableId.of(name).dataset().equalsIgnoreCase(dataset))
                .sorted()
                .toList();
    }

    public Optional<TableDefinition> describe(String table) throws SQLException {
        Entry entry = entries().get(key(table));
        if (entry == null || entry.sql() != null) {
            return Optional.empty();
        }
        List<Column> columns = cache.columns.get(key(table));
        if (columns == null) {
            columns = readColumns(entry.name());
            cache.columns.put(key(table), columns);
        }
        return Optional.of(new TableDefinition(entry.name(), columns, entry.comment(), null));
    }

    public boolean create(TableDefinition table) throws SQLException {
        if (describe(table.name()).isPresent()) {
            return false;
        }
        String dataset = TableId.of(table.name()).dataset();
        if (!dataset.isEmpty()) {
            execute("CREATE SCHEMA IF NOT EXISTS " + SQL.column(dataset));
        }
        String columns = table.columns().stream().map(Tables::declaration).collect(joining(", "));
        execute("CREATE TABLE " + SQL.table(table.name()) + " (" + columns + ")");
        execute("DELETE FROM _cdc_column_types WHERE lower(table_name) = " + SQL.text(key(table.name())));
        cache.notedTypes.keySet().removeIf(noted -> noted.get(0).equals(key(table.name())));
        noteTypes(table.name(), table.columns());
        comment(new Entry(table.name(), table.description(), null));
        return true;
    }

    public boolean update(TableDefinition seen, TableDefinition wanted) throws SQLException {
        if (!describe(seen.name()).equals(Optional.of(seen))) {
            return false;
        }
        List<Column> added = seen.lacking(wanted.columns());
        for (Column column : added) {
            execute("ALTER TABLE " + SQL.table(seen.name()) + " ADD COLUMN " + declaration(column));
        }
        noteTypes(seen.name(), added);
        comment(new Entry(seen.name(), wanted.description(), null));
        return true;
    }

    boolean retype(String table, Column column, ColumnType type) throws SQLException {
        String name = SQL.column(column.name());
        execute("ALTER TABLE " + SQL.table(table) + " ALTER " + name + " TYPE " + SQL.typeName(type) + " USING "
                + (type.covers(column.type()) || column.type().convertsExactlyTo(type)
                        ? SQL.widen(name, column.type(), type)
                        : SQL.nullOf(type)));
        noteTypes(table, List.of(new Column(column.name(), type)));
        return true;
    }

    boolean renameColumn(String table, Column column, String name) throws SQLException {
        execute("ALTER TABLE " + SQL.table(table) + " RENAME COLUMN " + SQL.column(column.name()) + " TO "
                + SQL.column(name));
        noteTypes(table, List.of(new Column(name, column.type())));
        cache.columnComments = null;
        return true;
    }

    /** DuckDB stores a view in its own spelling, so an alias inside it says which query it was made from. */
    public boolean putView(String name, String query) throws SQLException {
        String alias = "_cdc_view_" + Hashing.murmur3_128().hashString(query, UTF_8);
        Entry old = entries().get(key(name));
        if (old != null && old.sql() != null && old.sql().contains(alias)) {
            return false;
        }
        execute("CREATE OR REPLACE VIEW " + SQL.table(name) + " AS SELECT * FROM (\n" + query + "\n) AS " + alias);
        comment(new Entry(name, old == null ? "" : old.comment(), alias));
        return true;
    }

    Map<String, String> descriptions(String table) throws SQLException {
        if (cache.columnComments == null) {
            cache.columnComments = select(
                            "SELECT " + SCHEMA + "table_name AS name, column_name, comment FROM duckdb_columns()" + OURS
                                    + " AND comment <> ''")
                    .stream()
                    .collect(groupingBy(
                            row -> key(row.text("name")),
                            toMap(row -> row.text("column_name"), row -> row.text("comment"))));
        }
        Map<String, String> all = new HashMap<>(cache.columnComments.getOrDefault(key(table), Map.of()));
        describe(table)
                .map(TableDefinition::description)
                .filter(own -> !own.isEmpty())
                .ifPresent(own -> all.put("", own));
        return all;
    }

    boolean putDescriptions(String table, Map<String, String> seen, Map<String, String> changed) throws SQLException {
        if (!descriptions(table).equals(seen)) {
            return false;
        }
        for (Map.Entry<String, String> one : changed.entrySet()) {
            if (one.getKey().isEmpty()) {
                comment(new Entry(table, one.getValue(), null));
            } else {
                execute("COMMENT ON COLUMN " + SQL.table(table) + "." + SQL.column(one.getKey()) + " IS "
                        + SQL.text(one.getValue()));
                requireNonNull(cache.columnComments)
                        .computeIfAbsent(key(table), none -> new HashMap<>())
                        .compute(one.getKey(), (column, old) -> Strings.emptyToNull(one.getValue()));
            }
        }
        return true;
    }

    private Map<String, Entry> entries() throws SQLException {
        if (cache.entries == null) {
            Map<String, Entry> entries = new HashMap<>();
            for (ResultRow row :
                    select("SELECT " + SCHEMA + "table_name AS name, comment, '' AS sql FROM duckdb_tables()" + OURS
                            + " UNION ALL SELECT " + SCHEMA + "view_name, comment, sql FROM duckdb_views()" + OURS)) {
                Entry entry = new Entry(row.text("name"), row.text("comment"), Strings.emptyToNull(row.text("sql")));
                entries.put(key(entry.name()), entry);
            }
            for (ResultRow row : select("SELECT table_name, column_name, type FROM _cdc_column_types")) {
                cache.notedTypes.put(
                        List.of(key(row.text("table_name")), row.text("column_name")),
                        StoredTypes.read(row.text("type")));
            }
            cache.entries = entries;
        }
        return cache.entries;
    }

    private List<Column> readColumns(String table) throws SQLException {
        List<Column> columns = new ArrayList<>();
        // Preparing a query takes a fraction of the time that DESCRIBE does.
        try (PreparedStatement all = connection.prepareStatement("SELECT * FROM " + SQL.table(table) + " LIMIT 0")) {
            ResultSetMetaData stored = all.getMetaData();
            for (int i = 1; i <= stored.getColumnCount(); i++) {
                String name = stored.getColumnName(i);
                ColumnType noted = cache.notedTypes.get(List.of(key(table), name));
                columns.add(new Column(name, noted != null ? noted : SQL.type(stored.getColumnTypeName(i))));
            }
        }
        return List.copyOf(columns);
    }

    private void noteTypes(String table, List<Column> columns) throws SQLException {
        cache.columns.remove(key(table));
        // A name may have been another column's.
        execute("DELETE FROM _cdc_column_types WHERE lower(table_name) = " + SQL.text(key(table))
                + " AND column_name IN (NULL"
                + columns.stream().map(column -> ", " + SQL.text(column.name())).collect(joining()) + ")");
        for (Column column : columns) {
            cache.notedTypes.remove(List.of(key(table), column.name()));
            if (StoredTypes.isNeededFor(column.type())) {
                execute("INSERT INTO _cdc_column_types VALUES (" + SQL.text(table) + ", " + SQL.text(column.name())
                        + ", " + SQL.text(StoredTypes.write(column.type())) + ")");
                cache.notedTypes.put(List.of(key(table), column.name()), column.type());
            }
        }
    }

    private void comment(Entry entry) throws SQLException {
        execute("COMMENT ON " + (entry.sql() == null ? "TABLE " : "VIEW ") + SQL.table(entry.name()) + " IS "
                + (entry.comment().isEmpty() ? "NULL" : SQL.text(entry.comment())));
        entries().put(key(entry.name()), entry);
    }

    private static String declaration(Column column) {
        return SQL.column(column.name()) + " " + SQL.typeName(column.type());
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private List<ResultRow> select(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            List<ResultRow> rows = new ArrayList<>();
            try (ResultSet results = statement.executeQuery()) {
                Results.read(results, rows::add);
            }
            return rows;
        }
    }
}
