package dev.sinkwell.operate.source;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.sql.Templates;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection to a source, which only reads. */
final class Database implements AutoCloseable {
    private static final int ROWS_AT_A_TIME = 500;
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02");

    /** A source's column. {@code type} is the source's name for it. */
    record Attribute(String name, String type, SourceType sourceType, boolean repeated) {
        Field field() {
            ColumnType item = ColumnType.of(sourceType.kind);
            return new Field(name, repeated ? item.array() : item, false);
        }
    }

    private final Connection connection;
    private final boolean mySql;
    private final boolean postgreSql;

    Database(Address address) throws SQLException {
        connection = address.connect();
        try (Statement statement = connection.createStatement()) {
            String product = connection.getMetaData().getDatabaseProductName();
            mySql = product.equals("MySQL") || product.equals("MariaDB");
            postgreSql = product.equals("PostgreSQL");
            if (mySql || postgreSql) {
                for (String setting : Templates.render("source-session", Map.of("mySql", mySql))
                        .lines()
                        .toList()) {
                    statement.execute(setting);
                }
            }
            // PostgreSQL's driver streams only within a transaction.
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** A connection to PostgreSQL sees one database, and another may have a table of the same name. */
    boolean mayHold(SourceTable table) throws SQLException {
        return !postgreSql || table.database().isEmpty() || table.database().equals(connection.getCatalog());
    }

    /** Ends the transaction, whose view may be fixed. */
    void lookAgain() throws SQLException {
        connection.rollback();
    }

    static boolean isNoSuchTable(SQLException failure) {
        return NO_SUCH_TABLE.contains(String.valueOf(failure.getSQLState()));
    }

    List<Attribute> attributes(SourceTable table) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(query(table, "*", true))) {
            ResultSetMetaData columns = none.getMetaData();
            List<Attribute> attributes = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                String type = columns.getColumnTypeName(i).toLowerCase(Locale.ROOT);
                boolean repeated = columns.getColumnType(i) == java.sql.Types.ARRAY;
                String item = repeated ? type.replaceAll("^_|\\[]$", "") : type;
                SourceType sourceType = SourceType.of(item, columns.getColumnType(i), columns.getPrecision(i), mySql);
                attributes.add(new Attribute(columns.getColumnLabel(i), type, sourceType, repeated));
            }
            return attributes;
        }
    }

    /** Streams the table in whatever order the source likes. */
    void read(SourceTable table, List<Attribute> attributes, Consumer<Row> rows) throws SQLException {
        List<Field> fields = attributes.stream().map(Attribute::field).toList();
        String list = attributes.stream().map(this::selected).collect(joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(ROWS_AT_A_TIME);
            try (ResultSet results = statement.executeQuery(query(table, list, false))) {
                while (results.next()) {
                    Row row = new Row(fields.size());
                    for (int i = 0; i < fields.size(); i++) {
                        SourceType sourceType = attributes.get(i).sourceType();
                        row.add(
                                fields.get(i),
                                attributes.get(i).repeated()
                                        ? items(sourceType, results.getArray(i + 1))
                                        : sourceType.read(results, i + 1));
                    }
                    rows.accept(row);
                }
            }
        }
    }

    private static @Nullable Object items(SourceType sourceType, @Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> items = new ArrayList<>();
        try (ResultSet results = array.getResultSet()) {
            while (results.next()) {
                items.add(sourceType.read(results, 2));
            }
        }
        return items;
    }

    /** MariaDB's driver passes times through the JVM's zone and years through dates; the server's own text is exact. */
    private String selected(Attribute attribute) {
        String name = quoted(attribute.name());
        if (attribute.sourceType() == SourceType.SIX_DIGITS) {
            return name + " + 0e0";
        }
        return mySql && (attribute.sourceType().isTime() || attribute.type().equals("year"))
                ? "CAST(" + name + " AS CHAR)"
                : name;
    }

    private String query(SourceTable table, String columns, boolean empty) {
        String name = (table.schema().isEmpty() ? "" : quoted(table.schema()) + ".") + quoted(table.table());
        return Templates.render("source-rows", Map.of("columns", columns, "table", name, "empty", empty));
    }

    private String quoted(String name) {
        String quote = mySql ? "`" : "\"";
        return quote + name.replace(quote, quote + quote) + quote;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
