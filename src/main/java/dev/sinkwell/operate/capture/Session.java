package dev.sinkwell.operate.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.operate.source.Address;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.warehouse.sql.Templates;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One connection to a source. No failure quotes its password. */
public final class Session implements AutoCloseable {
    /** A row of a result, in which NULL is empty. */
    public record Result(Map<String, String> values) {
        public String text(String column) {
            return requireNonNull(values.get(column), column);
        }

        public long number(String column) {
            return text(column).isEmpty() ? 0 : Long.parseLong(text(column));
        }

        public boolean is(String column) {
            return text(column).matches("t|1");
        }
    }

    /** The source has refused a statement, or is gone. */
    public static final class Failure extends StoreException {
        private static final long serialVersionUID = 1L;
        private final String sqlState;

        Failure(String message, String sqlState) {
            super(message, null);
            this.sqlState = sqlState;
        }

        /** Whether the statement named a table or a column that is not there. */
        public boolean isOfMissingName() {
            return sqlState.matches("42P01|42703|42704|3F000|42S02|42S22");
        }

        /** Whether it was ended to let another's statement go on. */
        public boolean isCancellation() {
            return sqlState.matches("57014|70100");
        }

        boolean isLockTimeout() {
            return sqlState.equals("55P03");
        }
    }

    private final Address address;
    private final Connection connection;

    Session(Address address) {
        this.address = address;
        try {
            connection = address.connect();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** A template of {@code sql/source}. */
    public static String sql(String name, Map<String, Object> values) {
        return Templates.render("source/" + name, values);
    }

    public static String sql(String name) {
        return sql(name, Map.of());
    }

    /** The rows of the statement's first result. */
    public List<Result> run(String sql, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            return statement.execute() ? results(statement.getResultSet()) : List.of();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public Result one(String sql, Object... parameters) {
        return run(sql, parameters).get(0);
    }

    private static List<Result> results(ResultSet rows) throws SQLException {
        List<Result> results = new ArrayList<>();
        while (rows.next()) {
            Map<String, String> values = new HashMap<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                values.put(rows.getMetaData().getColumnLabel(i), requireNonNullElse(rows.getString(i), ""));
            }
            results.add(new Result(values));
        }
        return results;
    }

    /** The cause is left out, since it may quote the URL. */
    private Failure failure(SQLException cause) {
        return new Failure("the source failed: " + address.describe(cause), String.valueOf(cause.getSQLState()));
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
