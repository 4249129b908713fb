package dev.sinkwell.table.erasure;

import dev.sinkwell.remote.StoreException;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** {@code _cdc_erasures}: what was erased when, for an audit. A change of its description tells running instances to look. */
public record ErasureLog(Warehouse warehouse) {
    public static final String TABLE = "_cdc_erasures";

    private static final Duration NOTICED_WITHIN = Duration.ofMinutes(1);
    private static final String DESCRIPTION = "What Sinkwell has erased, without the values. Keep this table. Mark: ";
    private static final List<Column> COLUMNS = List.of(
            new Column(Warehouse.INGESTED_AT, ColumnType.TIMESTAMP),
            new Column("erasure", ColumnType.STRING),
            new Column("step", ColumnType.STRING),
            new Column("table_name", ColumnType.STRING),
            new Column("column_names", ColumnType.STRING),
            new Column("key_count", ColumnType.INT64),
            new Column("row_count", ColumnType.INT64),
            new Column("dead_letter_count", ColumnType.INT64));

    /** The counts are of what was found at the start. */
    public record Entry(String id, String table, List<String> columns, long keys, long rows, long deadLetters) {}

    /** How often an instance looks at the {@link #mark}. Locally that costs nothing. */
    public Duration pollInterval() {
        return warehouse.overlap().isZero() ? Duration.ZERO : NOTICED_WITHIN;
    }

    /** Differs after each {@link #announce}. */
    public String mark() {
        return warehouse.describe(TABLE).map(TableDefinition::description).orElse("");
    }

    /** If another run changes the description first, instances look all the same. */
    public void announce() {
        TableDefinition wanted = new TableDefinition(TABLE, COLUMNS, DESCRIPTION + UUID.randomUUID(), Layout.NONE);
        warehouse
                .describe(TABLE)
                .ifPresentOrElse(
                        table -> warehouse.update(table, table.withDescription(wanted.description())),
                        () -> warehouse.create(wanted));
    }

    public void add(Entry entry, String step) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        rows.add(new @Nullable Object[] {
            null,
            entry.id(),
            step,
            entry.table(),
            String.join(", ", entry.columns()),
            entry.keys(),
            entry.rows(),
            entry.deadLetters()
        });
        if (!warehouse.append(TABLE, COLUMNS, rows).isEmpty()) {
            throw new StoreException(TABLE + " refuses a row; restore the table's columns", null);
        }
    }
}
