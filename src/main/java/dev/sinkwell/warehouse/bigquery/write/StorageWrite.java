package dev.sinkwell.warehouse.bigquery.write;

import dev.sinkwell.remote.StoreException;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Appender;
import dev.sinkwell.warehouse.FencedAppender;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.rest.Tables;
import dev.sinkwell.warehouse.sql.Column;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts the ways of appending together: to default streams, or to committed ones. */
public final class StorageWrite implements AutoCloseable {
    /** A marker has no revision, so no statement takes it for a change. docs/contributing/stored-formats.md specifies it. */
    private static final List<Column> MARKER = List.of(
            new Column(Warehouse.INGESTED_AT, ColumnType.TIMESTAMP),
            new Column("_cdc_op", ColumnType.STRING),
            new Column("_cdc_source_ts", ColumnType.TIMESTAMP));

    private final Tables tables;
    private final Duration patience;
    private final Clock clock;
    private final Connections connections;
    private final StreamAdmin admin;
    private final Appender atLeastOnce;

    public StorageWrite(WriteApi api, Tables tables, Duration patience, Clock clock) {
        this.tables = tables;
        this.patience = patience;
        this.clock = clock;
        connections = new Connections(api, clock);
        admin = new StreamAdmin(api, tables, patience);
        atLeastOnce = new Appends(new DefaultStreams(connections, clock), tables, patience);
    }

    public Appender atLeastOnce() {
        return atLeastOnce;
    }

    public FencedAppender exactlyOnce(FencedAppender.Announcer announcer) {
        CommittedStreams streams = new CommittedStreams(
                table -> new CommittedStream(table, admin, connections, announcer, patience, clock), this::mark, clock);
        Appends appends = new Appends(streams, tables, patience);
        return new FencedAppender() {
            @Override
            public Map<Integer, String> append(String table, List<Column> columns, List<@Nullable Object[]> rows) {
                return appends.append(table, columns, rows);
            }

            @Override
            public void fence(String table, String stream) {
                admin.finalizeStream(table, stream);
            }

            @Override
            public void settle(String table) {
                streams.settle(table);
            }

            @Override
            public void markIfLate(String table, Instant stamp) {
                mark(table, stamp);
            }

            @Override
            public void close() {
                streams.release();
            }
        };
    }

    private void mark(String table, Instant stamp) {
        if (!Appends.isLate(stamp, clock)) {
            return;
        }
        @Nullable Object[] marker = {null, "l", stamp};
        String refusal = atLeastOnce
                .append(table, MARKER, Collections.singletonList(marker))
                .get(0);
        if (refusal != null) {
            throw new StoreException("could not mark late rows in " + table + ": " + refusal, null);
        }
    }

    @Override
    public void close() {
        connections.close();
        admin.close();
    }
}
