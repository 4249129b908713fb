package dev.sinkwell.warehouse.duckdb;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.Activity;
import dev.sinkwell.warehouse.FencedAppender;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The local warehouse. Stamping and committing happen under the lock that every reader takes, so no row is late. */
final class DuckDbWarehouse implements Warehouse {
    private final DuckDbDialect dialect = new DuckDbDialect();
    private final DatabaseFile file;
    private final Clock clock;

    DuckDbWarehouse(DatabaseFile file, Clock clock) {
        this.file = file;
        this.clock = clock;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public List<String> tableNames(String dataset) {
        return file.use(connection -> tables(connection).names(dataset));
    }

    @Override
    public Optional<TableDefinition> describe(String table) {
        return file.use(connection -> tables(connection).describe(table));
    }

    @Override
    public boolean create(TableDefinition table) {
        return inTransaction(connection -> tables(connection).create(table));
    }

    @Override
    public boolean update(TableDefinition seen, TableDefinition wanted) {
        return inTransaction(connection -> tables(connection).update(seen, wanted));
    }

    @Override
    public void retype(String table, Column column, ColumnType type, List<String> slices, Job job) {
        inTransaction(connection -> tables(connection).retype(table, column, type));
    }

    @Override
    public void renameColumn(String table, Column column, String name, Job job) {
        inTransaction(connection -> tables(connection).renameColumn(table, column, name));
    }

    @Override
    public Map<String, String> descriptions(String table) {
        return file.use(connection -> tables(connection).descriptions(table));
    }

    @Override
    public boolean putDescriptions(String table, Map<String, String> seen, Map<String, String> changed) {
        return inTransaction(connection -> tables(connection).putDescriptions(table, seen, changed));
    }

    @Override
    public void putView(String name, String query) {
        inTransaction(connection -> tables(connection).putView(name, query));
    }

    @Override
    public Map<Integer, String> append(String table, List<Column> columns, List<@Nullable Object[]> rows) {
        return inTransaction(connection -> {
            TableDefinition stored = tables(connection)
                    .describe(table)
                    .filter(found -> Set.copyOf(found.columns()).containsAll(columns))
                    .orElseThrow(() -> new TableChangedException(table));
            RowAppender.append(connection, stored, columns, rows, tick(connection));
            return Map.of();
        });
    }

    @Override
    public FencedAppender fenced(FencedAppender.Announcer announcer) {
        return new LocalStreams(this, file, announcer);
    }

    @Override
    public Optional<ResultRow> onlyRow(String table) {
        List<ResultRow> rows = new ArrayList<>();
        if (describe(table).isPresent()) {
            run("SELECT * FROM " + dialect.table(table), Job.unhurried("read"), rows::add);
        }
        return rows.stream().findFirst();
    }

    @Override
    public JobState run(String sql, Job job, Consumer<ResultRow> rows) {
        return file.use(connection -> {
            try (Statement statement = connection.createStatement()) {
                boolean hasRows = statement.execute(sql);
                file.catalog().ran(sql);
                if (hasRows) {
                    try (ResultSet results = statement.getResultSet()) {
                        Results.read(results, rows);
                    }
                }
            }
            return JobState.FREE;
        });
    }

    @Override
    public String now() {
        return dialect.literal(file.use(this::tick));
    }

    @Override
    public Duration overlap() {
        return Duration.ZERO;
    }

    @Override
    public Activity activity(String table) {
        List<ResultRow> rows = new ArrayList<>();
        if (describe(table).isPresent()) {
            run(
                    "SELECT MAX(" + INGESTED_AT + ") AS newest FROM " + dialect.table(table),
                    Job.unhurried("read"),
                    rows::add);
        }
        return rows.stream()
                .findFirst()
                .map(row -> row.instant("newest"))
                .map(newest -> new Activity(-1, 0, newest))
                .orElse(Activity.NONE);
    }

    @Override
    public void purge() {
        file.rewrite();
    }

    @Override
    public void ping() {
        file.use(Connection::isClosed);
    }

    @Override
    public void close() {
        file.close();
    }

    /** The time, which never repeats or runs backwards, or a row could be stamped below a checkpoint. */
    private Instant tick(Connection connection) throws SQLException {
        String advance = "UPDATE _cdc_warehouse SET clock_micros = greatest(clock_micros + 1, "
                + Times.micros(clock.instant()) + ") RETURNING clock_micros";
        try (Statement statement = connection.createStatement();
                ResultSet advanced = statement.executeQuery(advance)) {
            advanced.next();
            return Instant.EPOCH.plus(advanced.getLong(1), ChronoUnit.MICROS);
        }
    }

    private Tables tables(Connection connection) {
        return new Tables(connection, file.catalog());
    }

    private <T> T inTransaction(DatabaseFile.Work<T> work) {
        return file.use(connection -> {
            connection.setAutoCommit(false);
            T result = work.apply(connection);
            connection.commit();
            return result;
        });
    }
}
