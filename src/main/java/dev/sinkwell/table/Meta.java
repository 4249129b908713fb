package dev.sinkwell.table;

import com.google.common.collect.ImmutableList;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import java.util.List;

/** Sinkwell's own columns. The SQL templates name them too, and docs/contributing/stored-formats.md says what each holds. */
public final class Meta {
    public static final Column INGESTED_AT = new Column(Warehouse.INGESTED_AT, ColumnType.TIMESTAMP);
    public static final Column REVISION = new Column("_cdc_revision", ColumnType.INT64);
    public static final Column OP = new Column("_cdc_op", ColumnType.STRING);
    public static final Column DELETED = new Column("_cdc_deleted", ColumnType.BOOL);
    public static final Column ORDER_TOKEN = new Column("_cdc_order_token", ColumnType.STRING);
    public static final Column SOURCE_TS = new Column("_cdc_source_ts", ColumnType.TIMESTAMP);
    public static final Column ISSUES = new Column("_cdc_issues", ColumnType.STRING);
    public static final Column UNCHANGED = new Column("_cdc_unchanged", ColumnType.STRING);
    public static final Column RECORD_ID = new Column("_cdc_record_id", ColumnType.STRING);
    public static final Column ORIGIN = new Column("_cdc_origin", ColumnType.STRING);

    public static final Column BEFORE = new Column("_cdc_before", ColumnType.STRING);
    public static final Column MOVE = new Column("_cdc_move", ColumnType.STRING);
    public static final Column READ_AT = new Column("_cdc_read_at", ColumnType.TIMESTAMP);
    public static final Column PHASE = new Column("_cdc_phase", ColumnType.STRING);
    public static final Column SOURCE = new Column("_cdc_source", ColumnType.STRING);
    public static final Column SERVER = new Column("_cdc_server", ColumnType.STRING);
    public static final Column GTID = new Column("_cdc_gtid", ColumnType.STRING);
    public static final Column RUN = new Column("_cdc_run", ColumnType.STRING);
    public static final Column TRANSACTION = new Column("_cdc_transaction", ColumnType.STRING);
    public static final Column TRANSACTION_ORDER = new Column("_cdc_transaction_order", ColumnType.INT64);

    /** When a merge last changed a row of any table but the log. Incremental readers go by it. */
    public static final Column MERGED_AT = new Column("_cdc_merged_at", ColumnType.TIMESTAMP);

    /** Starts the {@code _cdc_unchanged} of a partial update, which names the columns that it has instead. */
    public static final String ALL_BUT = "*";

    /** What a change's event says of how it was read. */
    public static final List<Column> EVIDENCE =
            List.of(READ_AT, PHASE, SOURCE, SERVER, GTID, RUN, TRANSACTION, TRANSACTION_ORDER);

    /** The first values of every row that is appended, in this order. */
    public static final List<Column> LOG = ImmutableList.<Column>builder()
            .add(
                    INGESTED_AT,
                    REVISION,
                    OP,
                    DELETED,
                    ORDER_TOKEN,
                    SOURCE_TS,
                    ISSUES,
                    UNCHANGED,
                    RECORD_ID,
                    ORIGIN,
                    BEFORE)
            .addAll(EVIDENCE)
            .add(MOVE)
            .build();

    private Meta() {}

    /** How {@code _cdc_unchanged} and {@code _cdc_before} name a column. Neither delimiter can be part of a name. */
    public static String marker(String column) {
        return ";" + column + "@";
    }
}
