package dev.sinkwell.format.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Evidence;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.format.event.EventFormat;
import dev.sinkwell.format.event.Images;
import dev.sinkwell.format.event.Outcome;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.read.Scalars;
import dev.sinkwell.value.read.VariableScale;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows from Debezium's {@code ExtractNewRecordState}, which adds what is left of the envelope as {@code __} columns. */
public final class Flattened implements EventFormat {
    public static final String NAME = "flattened";

    private static final String PREFIX = "__";
    private static final String SOURCE = "__source_";
    private static final Set<String> SIGNS = Set.of(
            "__deleted",
            "__op",
            "__table",
            "__lsn",
            "__source_table",
            "__source_ts_ms",
            "__source_lsn",
            "__source_pos");

    /** What {@code add.fields} can add. Other names, such as Mongoose's {@code __v}, are the source's own columns. */
    private static final Pattern METADATA = Pattern.compile("__(?:(?:source|transaction|updateDescription)_.+"
            + "|(?:debezium|dbz)[._].+|deleted|op|ts_[mun]s|version|connector|name|snapshot|db|sequence|schema|table"
            + "|txId|lsn|xmin|server_id|gtid|file|pos|row|thread|query|(?:change|commit)_lsn|event_serial_no"
            + "|(?:commit_|start_)?scn|lcr_position|rs_id|ssn|redo_thread|user_name|row_id|collection|ord|rs|lsid"
            + "|txnNumber|wallTime|total_order|data_collection_order)");

    @Override
    public @Nullable Outcome read(Event event, Delivery delivery) throws IOException {
        if (Collections.disjoint(event.names(), SIGNS)) {
            return Notices.read(event, delivery);
        }
        if (event.text("__op").equals("m")) {
            return Outcome.skipped(SkipReason.MESSAGE);
        }
        Op op = operation(event);
        Source source = source(event);
        Row row = op == Op.TRUNCATE
                ? new Row(0)
                : VariableScale.read(Placeholders.marked(Images.without(event.asRow(), Flattened::isMetadata)));
        RecordKey given = op == Op.TRUNCATE ? null : delivery.key();
        Row key = given == null ? null : key(row, source, given.row());
        long processed = requireNonNullElse(Scalars.whole(event.get("__ts_ms")), 0L);
        Instant time = source.time();
        // Without the envelope's time, the commit's is the closest that the row has.
        long latest = processed == 0 && time != null ? time.toEpochMilli() : processed;
        boolean snapshot = op == Op.READ || source.isSnapshot();
        Position position = Positions.of(source, snapshot, latest * 1000);
        return Outcome.of(new Change(
                table(source, event, delivery),
                op,
                row,
                null,
                key,
                position,
                time != null ? time : Scalars.sourceTime(processed, ChronoUnit.MILLIS),
                delivery.origin(),
                false,
                false,
                evidence(event, source, snapshot, delivery),
                null,
                // Unless it is told to rewrite them, flattening sends deletes only as tombstones.
                given == null || key == null || op == Op.DELETE || event.has("__deleted")
                        ? null
                        : delivery.tombstoneTopic(given, delivery.defaultTable())));
    }

    private static Evidence evidence(Event event, Source source, boolean snapshot, Delivery delivery) {
        Instant readAt = Scalars.sourceTime(event.get("__ts_ms"), ChronoUnit.MILLIS);
        Object order = event.get(event.has("__total_order") ? "__total_order" : "__transaction_total_order");
        Evidence.Transaction transaction =
                snapshot ? null : SourceEvidence.transaction(source, event.get("__transaction_id"), order);
        // A row proves nothing without its source's time, or if it may be a snapshot's and not say so.
        boolean tells = source.time() != null && (event.has("__op") || source.has(Source.Member.SNAPSHOT));
        return tells
                ? SourceEvidence.of(source, snapshot, readAt, transaction, delivery)
                : Evidence.of(readAt, transaction);
    }

    /** Whether a column is one that flattening added. */
    public static boolean isMetadata(String name) {
        return name.startsWith(PREFIX) && METADATA.matcher(name).matches();
    }

    private static Op operation(Event event) {
        if (String.valueOf(event.get("__deleted")).equalsIgnoreCase("true")) {
            return Op.DELETE;
        }
        return event.text("__op").isEmpty() ? Op.UPDATE : Envelope.operation(event.text("__op"));
    }

    /** A bare name stands for the source's member, except for the times, which the envelope has too. */
    private static Source source(Event event) {
        Map<String, Object> members = new HashMap<>();
        for (String name : event.names()) {
            Object value = name.startsWith(PREFIX) ? event.get(name) : null;
            if (value != null && name.startsWith(SOURCE)) {
                members.put(name.substring(SOURCE.length()), value);
            } else if (value != null && !name.startsWith("__ts_")) {
                members.putIfAbsent(name.substring(PREFIX.length()), value);
            }
        }
        return Source.of(members);
    }

    /** MongoDB's key calls the document's {@code _id} {@code id}. */
    private static @Nullable Row key(Row row, Source source, @Nullable Row key) throws IOException {
        boolean renamed = key != null && key.size() == 1 && key.indexOf("id") == 0;
        boolean hasId = row.indexOf(Documents.ID) >= 0;
        // A relational delete has its key's columns, and a document's has none.
        if (!source.isMongo() && !(renamed && (hasId || row.size() == 0) && row.indexOf("id") < 0)) {
            return key;
        }
        int id = hasId || key == null ? -1 : key.indexOf("id");
        if (key != null && id >= 0) {
            if (key.value(id) instanceof String text && (text.startsWith("{") || text.startsWith("\""))) {
                ExtendedJson.addId(row, text);
            } else {
                row.add(key.field(id).withName(Documents.ID), key.value(id));
            }
        }
        return row.indexOf(Documents.ID) < 0 ? key : row.only(List.of(Documents.ID));
    }

    /** Where the row gives its table but not its schema, the name of its own schema or topic does. */
    private static SourceTable table(Source source, Event event, Delivery delivery) {
        SourceTable named = source.table();
        if (named == null) {
            return delivery.defaultTable();
        }
        for (String path : List.of(event.schemaName().replaceFirst("\\.Value$", ""), delivery.topic())) {
            String[] parts = path.split("\\.", -1);
            if (!source.has(Source.Member.SCHEMA)
                    && parts.length >= 3
                    && parts[parts.length - 1].equals(named.table())) {
                String schema = parts[parts.length - 2];
                // A schema's name has underscores where a MySQL database's has dashes.
                boolean isDatabase = schema.equals(named.database().replaceAll("\\W", "_"));
                return isDatabase ? named : new SourceTable(named.server(), named.database(), schema, named.table());
            }
        }
        return named;
    }
}
