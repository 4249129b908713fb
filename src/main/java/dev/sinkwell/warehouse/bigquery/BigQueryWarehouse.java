package dev.sinkwell.warehouse.bigquery;

import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.Activity;
import dev.sinkwell.warehouse.Appender;
import dev.sinkwell.warehouse.FencedAppender;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.rest.Dataset;
import dev.sinkwell.warehouse.bigquery.rest.Jobs;
import dev.sinkwell.warehouse.bigquery.rest.Tables;
import dev.sinkwell.warehouse.bigquery.write.Appends;
import dev.sinkwell.warehouse.bigquery.write.StorageWrite;
import dev.sinkwell.warehouse.bigquery.write.WarmUp;
import dev.sinkwell.warehouse.bigquery.write.WriteApi;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** BigQuery. Nothing is connected until it is first needed. */
public final class BigQueryWarehouse implements Warehouse {
    /** Longer than an append may take to be confirmed, by a wide margin for clock skew. */
    public static final Duration OVERLAP = Appends.DEADLINE.plusMinutes(4);

    private final Dataset dataset;
    private final Tables tables;
    private final Jobs jobs;
    private final WriteApi writeApi;
    private final StorageWrite storageWrite;
    private final Appender appends;

    public BigQueryWarehouse(BigQuerySettings settings, Clock clock) {
        dataset = new Dataset(settings);
        tables = new Tables(dataset);
        jobs = new Jobs(dataset, settings);
        writeApi = new WriteApi(settings.writeEndpoint(), dataset);
        storageWrite = new StorageWrite(writeApi, tables, settings.retryFor(), clock);
        appends = settings.exactlyOnce() ? storageWrite.exactlyOnce((table, stream) -> {}) : storageWrite.atLeastOnce();
    }

    public void warmUp() {
        WarmUp.run(writeApi);
    }

    @Override
    public Dialect dialect() {
        return new BigQueryDialect(dataset.project(), dataset.name);
    }

    @Override
    public List<String> tableNames(String inDataset) {
        return tables.names(inDataset);
    }

    @Override
    public Optional<TableDefinition> describe(String table) {
        return tables.describe(table);
    }

    @Override
    public boolean create(TableDefinition table) {
        return tables.create(table);
    }

    @Override
    public boolean update(TableDefinition seen, TableDefinition wanted) {
        return tables.update(seen, wanted);
    }

    @Override
    public void retype(String table, Column column, ColumnType type, List<String> slices, Job job) {
        if (column.type().kind() == Kind.STRUCT && type.covers(column.type())) {
            tables.addMembers(table, column, type);
            return;
        }
        Dialect dialect = dialect();
        String name = dialect.column(column.name());
        tables.uncluster(table, column);
        boolean widens = type.covers(column.type());
        // BigQuery widens only numbers in place.
        if (widens && type.kind() != Kind.STRING) {
            String alter = "ALTER TABLE " + dialect.table(table) + " ALTER COLUMN " + name;
            run(alter + " SET DATA TYPE " + dialect.typeName(type), job, row -> {});
            return;
        }
        String tag = Hashes.of(column.name() + " " + type).substring(0, 12);
        Column typed = new Column("_cdc_typed_" + tag, type);
        tables.addSuccessor(table, column, typed);
        Map<String, Object> names = Map.of(
                "table",
                dialect.table(table),
                "column",
                name,
                "typed",
                typed.name(),
                "untyped",
                "_cdc_untyped_" + tag,
                "slices",
                slices,
                "values",
                widens || column.type().convertsExactlyTo(type)
                        ? List.of(Map.of("value", dialect.widen(name, column.type(), type)))
                        : List.of());
        run(Templates.render("swap-column", names), job, row -> {});
    }

    @Override
    public void putView(String name, String query) {
        tables.putView(name, query);
    }

    @Override
    public Map<String, String> descriptions(String table) {
        return tables.descriptions(table);
    }

    @Override
    public boolean putDescriptions(String table, Map<String, String> seen, Map<String, String> changed) {
        return tables.putDescriptions(table, seen, changed);
    }

    @Override
    public Map<Integer, String> append(String table, List<Column> columns, List<@Nullable Object[]> rows) {
        return appends.append(table, columns, rows);
    }

    @Override
    public boolean gainsFromThreads() {
        return true;
    }

    @Override
    public FencedAppender fenced(FencedAppender.Announcer announcer) {
        return storageWrite.exactlyOnce(announcer);
    }

    @Override
    public Optional<ResultRow> onlyRow(String table) {
        return tables.firstRow(table);
    }

    @Override
    public JobState run(String sql, Job job, Consumer<ResultRow> rows) {
        return jobs.run(sql, job, rows);
    }

    @Override
    public Optional<JobState> findJob(String id) {
        return jobs.find(id);
    }

    @Override
    public Optional<ResultRow> changedRows(JobState script, String table) {
        return jobs.changedRows(script.id(), table);
    }

    @Override
    public String now() {
        return "CURRENT_TIMESTAMP()";
    }

    @Override
    public Duration overlap() {
        return OVERLAP;
    }

    @Override
    public Activity activity(String table) {
        return tables.activity(table);
    }

    @Override
    public boolean isBilled() {
        return true;
    }

    @Override
    public void ping() {
        tables.ping();
    }

    @Override
    public void close() {
        storageWrite.close();
    }
}
