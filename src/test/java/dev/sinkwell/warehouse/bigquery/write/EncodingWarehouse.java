package dev.sinkwell.warehouse.bigquery.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.FencedAppender;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.BigQueryDialect;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps tables' definitions in memory, and encodes their rows as for BigQuery, only to drop them. */
public final class EncodingWarehouse implements Warehouse {
    private static final int BIGQUERYS_MOST_COLUMNS = 10_000;

    private final Map<String, TableDefinition> tables = new HashMap<>();

    @Override
    public List<String> tableNames(String dataset) {
        return List.copyOf(tables.keySet());
    }

    @Override
    public Optional<TableDefinition> describe(String table) {
        return Optional.ofNullable(tables.get(table));
    }

    @Override
    public boolean create(TableDefinition table) {
        return tables.putIfAbsent(table.name(), asBigQueryKeepsIt(table)) == null;
    }

    @Override
    public boolean update(TableDefinition seen, TableDefinition wanted) {
        return tables.replace(seen.name(), seen, asBigQueryKeepsIt(wanted));
    }

    @Override
    public Map<Integer, String> append(String table, List<Column> columns, List<Object[]> rows) {
        if (!Set.copyOf(tables.get(table).columns()).containsAll(columns)) {
            throw new IllegalStateException("the log lacks some of " + columns);
        }
        RowEncoder encoder = new RowEncoder(columns);
        rows.forEach(encoder::encode);
        return Map.of();
    }

    /** Fails where BigQuery or its client would, and passes the description through UTF-8. */
    private static TableDefinition asBigQueryKeepsIt(TableDefinition table) {
        if (table.columns().stream().mapToInt(column -> column.type().width()).sum() > BIGQUERYS_MOST_COLUMNS) {
            throw new IllegalStateException("too many columns");
        }
        try {
            var unused = Descriptors.FileDescriptor.buildFrom(
                    DescriptorProtos.FileDescriptorProto.newBuilder()
                            .addMessageType(RowEncoder.schema(table.columns()).getProtoDescriptor())
                            .build(),
                    new Descriptors.FileDescriptor[0]);
        } catch (Descriptors.DescriptorValidationException e) {
            throw new IllegalStateException(e);
        }
        return table.withDescription(new String(table.description().getBytes(UTF_8), UTF_8));
    }

    @Override
    public FencedAppender fenced(FencedAppender.Announcer announcer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Dialect dialect() {
        return new BigQueryDialect("project", "dataset");
    }

    @Override
    public void retype(String table, Column column, ColumnType type, List<String> slices, Job job) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void putView(String name, String query) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<ResultRow> onlyRow(String table) {
        throw new UnsupportedOperationException();
    }

    @Override
    public JobState run(String sql, Job job, Consumer<ResultRow> rows) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String now() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Duration overlap() {
        return Duration.ZERO;
    }

    @Override
    public void ping() {}

    @Override
    public void close() {}
}
