package dev.sinkwell.operate.plan;

import dev.sinkwell.table.Names;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.FencedAppender;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.BigQueryWarehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An empty BigQuery dataset in memory. It keeps definitions and SQL, counts rows, and runs nothing. */
final class RecordingWarehouse implements Warehouse {
    private final Dialect dialect;
    private final Instant now;
    private final Map<String, TableDefinition> tables = new LinkedHashMap<>();
    private final Map<String, String> views = new LinkedHashMap<>();
    private final Map<String, List<String>> statements = new HashMap<>();
    private final Map<String, ResultRow> states = new HashMap<>();
    private final Map<String, LogTally> tallies = new HashMap<>();

    RecordingWarehouse(Dialect dialect, Instant now) {
        this.dialect = dialect;
        this.now = now;
    }

    synchronized Optional<String> view(String name) {
        return Optional.ofNullable(views.get(name));
    }

    /** What maintenance ran for the table, in order. */
    synchronized List<String> statements(Names names) {
        return statements.getOrDefault(names.table(), List.of());
    }

    synchronized LogTally tally(Names names) {
        return tallies.getOrDefault(names.log(), new LogTally());
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public synchronized List<String> tableNames(String dataset) {
        return tables.keySet().stream()
                .filter(name -> TableId.of(name).dataset().equals(dataset))
                .toList();
    }

    @Override
    public synchronized Optional<TableDefinition> describe(String table) {
        return Optional.ofNullable(tables.get(table));
    }

    @Override
    public synchronized boolean create(TableDefinition table) {
        return tables.putIfAbsent(table.name(), table) == null;
    }

    @Override
    public synchronized boolean update(TableDefinition seen, TableDefinition wanted) {
        return tables.replace(seen.name(), seen, wanted);
    }

    @Override
    public void retype(String table, Column column, ColumnType type, List<String> slices, Job job) {
        throw new UnsupportedOperationException("a first run makes each table with its final types");
    }

    @Override
    public synchronized void putView(String name, String query) {
        views.put(name, query);
    }

    @Override
    public synchronized Map<Integer, String> append(String table, List<Column> columns, List<@Nullable Object[]> rows) {
        if (Names.ofLog(table).isPresent()) {
            rows.forEach(tallies.computeIfAbsent(table, unused -> new LogTally())::add);
        }
        return Map.of();
    }

    @Override
    public FencedAppender fenced(FencedAppender.Announcer announcer) {
        throw new UnsupportedOperationException("a file has no partition to take over");
    }

    @Override
    public synchronized Optional<ResultRow> onlyRow(String table) {
        return Optional.ofNullable(states.get(table));
    }

    /** Answers as little as takes maintenance through each step of a first run. */
    @Override
    public synchronized JobState run(String sql, Job job, Consumer<ResultRow> rows) {
        statements.computeIfAbsent(job.table(), unused -> new ArrayList<>()).add(sql);
        Names names = Names.ofTable(job.table());
        states.putIfAbsent(names.state(), new ResultRow(Map.of()));
        if (job.task().equals("probe")) {
            rows.accept(new ResultRow(
                    Map.of("started", now, "row_count", tally(names).rows())));
        } else if (job.task().equals("merge")) {
            states.put(names.state(), new ResultRow(Map.of("runs", 1L, "checkpoint", now, "last_run", now)));
        } else if (job.task().equals("cleanup")) {
            rows.accept(new ResultRow(Map.of("removable", 1L)));
        }
        return JobState.FREE;
    }

    @Override
    public String now() {
        return "CURRENT_TIMESTAMP()";
    }

    @Override
    public Duration overlap() {
        return BigQueryWarehouse.OVERLAP;
    }

    @Override
    public void ping() {}

    @Override
    public void close() {}
}
