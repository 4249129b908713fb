package dev.sinkwell.entry.sync.event;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.PostgreSqlDatabase;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Times;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes Debezium's envelopes, one to a line. Their source has only what the warehouse reads, and sync's own members. */
final class EventWriter {
    private static final List<String> IN_POSTGRESQL_LOG = List.of("ts_us", "lsn", "sequence", "txId");
    private static final List<String> IN_BINLOG = List.of("ts_us", "file", "pos", "row", "gtid");

    private final SourceDatabase database;
    private final boolean postgreSql;
    private final JsonGenerator out;

    EventWriter(SourceDatabase database, OutputStream lines) throws IOException {
        this.database = database;
        postgreSql = database instanceof PostgreSqlDatabase;
        out = Json.FACTORY.createGenerator(lines).setRootValueSeparator(null);
    }

    /** {@code place} is null for a change from the log. */
    void row(Captured record, RowLayout layout, long epoch, @Nullable Place place, Map<String, String> generated)
            throws IOException {
        Struct value = record.value();
        out.writeStartObject();
        out.writeFieldName("schema");
        out.writeRawValue(place == null ? layout.streamSchema : layout.snapshotSchema);
        out.writeObjectFieldStart("payload");
        image("before", value.getStruct("before"), layout, place, record.isDelete() ? generated : Map.of());
        image("after", value.getStruct("after"), layout, place, generated);
        startSource(database.sourceOf(layout.table), epoch);
        out.writeFieldName("sync_key");
        out.writeRawValue(layout.keyJson);
        endEvent(record, place, value.getString("op"));
        out.writeEndObject();
        endLine();
    }

    void truncate(CatalogTable table, Captured record, long epoch) throws IOException {
        out.writeStartObject();
        startSource(database.sourceOf(table), epoch);
        endEvent(record, null, "t");
        endLine();
    }

    void truncate(CatalogTable table, Place place) throws IOException {
        out.writeStartObject();
        startSource(database.sourceOf(table), place.epoch());
        endEvent(null, place, "t");
        endLine();
    }

    /** One of MySQL's, with the columns that it left the table with. */
    void statement(Captured record, long epoch) throws IOException {
        List<String> name = record.tableName();
        out.writeStartObject();
        out.writeFieldName("tableChanges");
        ConnectJson.write(out, record.value().get("tableChanges"));
        startStatement(
                database.sourceOf(name.get(0), name.get(1)), record.value().getString("ddl"), epoch);
        endEvent(record, null, null);
        endLine();
    }

    void statement(CatalogTable table, String sql, Place place) throws IOException {
        out.writeStartObject();
        startStatement(database.sourceOf(table), sql, place.epoch());
        endEvent(null, place, null);
        endLine();
    }

    /** A schema change without a statement, which lists only the columns whose comments it gives. */
    void comments(CatalogTable table, Map<String, String> comments, Place place) throws IOException {
        Map<String, Object> described = new TreeMap<>();
        described.put(
                "columns",
                comments.entrySet().stream()
                        .filter(comment -> !comment.getKey().isEmpty())
                        .map(comment -> Map.of("name", comment.getKey(), "comment", comment.getValue()))
                        .toList());
        Optional.ofNullable(comments.get("")).ifPresent(own -> described.put("comment", own));
        out.writeStartObject();
        out.writeFieldName("tableChanges");
        out.writeRawValue(Json.write(List.of(Map.of("table", described))));
        startStatement(database.sourceOf(table), "", place.epoch());
        endEvent(null, place, null);
        endLine();
    }

    private void startStatement(SourceTable table, String sql, long epoch) throws IOException {
        out.writeStringField("databaseName", table.database());
        out.writeStringField("ddl", sql);
        startSource(table, epoch);
    }

    private void image(
            String name, @Nullable Struct row, RowLayout layout, @Nullable Place place, Map<String, String> generated)
            throws IOException {
        if (row == null) {
            return;
        }
        out.writeObjectFieldStart(name);
        if (place != null && layout.table.isNumbered()) {
            out.writeNumberField(Change.ROW_NUMBER, place.rowNumber());
        }
        layout.writeMembers(out, row);
        for (Map.Entry<String, String> column : generated.entrySet()) {
            out.writeFieldName(column.getKey());
            out.writeRawValue(column.getValue());
        }
        out.writeEndObject();
    }

    private void startSource(SourceTable table, long epoch) throws IOException {
        out.writeObjectFieldStart("source");
        out.writeStringField("connector", postgreSql ? "postgresql" : "mysql");
        out.writeStringField("name", table.server());
        out.writeStringField("db", table.database());
        if (postgreSql) {
            out.writeStringField("schema", table.schema());
        }
        out.writeStringField("table", table.table());
        out.writeNumberField("sync_epoch", epoch);
    }

    private void endEvent(@Nullable Captured record, @Nullable Place place, @Nullable String op) throws IOException {
        if (place == null) {
            Struct source = requireNonNull(record).source();
            for (String member : postgreSql ? IN_POSTGRESQL_LOG : IN_BINLOG) {
                out.writeFieldName(member);
                ConnectJson.write(out, source.get(member));
            }
        } else {
            out.writeNumberField("ts_us", Times.micros(place.time()));
            if (place.phase() != null) {
                out.writeStringField("sync_phase", place.phase().code());
            }
        }
        out.writeEndObject();
        if (op != null) {
            out.writeStringField("op", op);
        }
        // The engine's times rise from each of a statement's rows to the next, which orders those that share a
        // position.
        long readAt = record == null
                ? Times.micros(Instant.now())
                : op == null
                        ? record.value().getInt64("ts_ms") * 1000
                        : record.value().getInt64("ts_us");
        out.writeNumberField("ts_ms", readAt / 1000);
        out.writeNumberField("ts_us", readAt);
    }

    private void endLine() throws IOException {
        out.writeEndObject();
        out.writeRaw('\n');
        out.flush();
    }
}
