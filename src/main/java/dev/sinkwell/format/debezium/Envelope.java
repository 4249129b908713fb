package dev.sinkwell.format.debezium;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Evidence;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.format.event.Outcome;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.read.Scalars;
import dev.sinkwell.value.read.VariableScale;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change event: the row before and after, the operation, and where in the source it happened. */
final class Envelope {
    private static final ImmutableSet<String> OWN_MEMBERS = ImmutableSet.of(
            "before",
            "after",
            "source",
            "op",
            "ts_ms",
            "ts_us",
            "ts_ns",
            "transaction",
            "patch",
            "filter",
            "updateDescription",
            "message");

    private final Documents documents = new Documents();
    private @Nullable Row before;
    private @Nullable Row after;
    private Source source = Source.NONE;
    private @Nullable String op;
    private @Nullable Object transactionId;
    private @Nullable Object transactionOrder;
    private long millis;
    private long micros;
    private boolean hasForeignMember;

    private Envelope() {}

    private static long count(@Nullable Object value) {
        return requireNonNullElse(Scalars.whole(value), 0L);
    }

    /** Null if the event is no envelope. */
    static @Nullable Envelope of(Event event) throws IOException {
        if (!event.has("op") && !event.has("source")) {
            return null;
        }
        Envelope envelope = new Envelope();
        envelope.before = event.row("before");
        envelope.after = event.row("after");
        envelope.source = event.get("source") instanceof Row row ? Source.of(row) : Source.of(event.object("source"));
        envelope.op = Strings.emptyToNull(event.text("op"));
        envelope.millis = count(event.get("ts_ms"));
        envelope.micros = count(event.get("ts_us"));
        Map<String, Object> transaction = event.object("transaction");
        envelope.transactionId = transaction.get("id");
        envelope.transactionOrder = transaction.get("total_order");
        if (event.has("updateDescription")) {
            envelope.documents.describe(event.tree("updateDescription"));
        }
        for (String name : event.names()) {
            envelope.hasForeignMember |= !OWN_MEMBERS.contains(name);
            if (envelope.before == null && envelope.after == null && event.get(name) instanceof String text) {
                envelope.documents.offer(name, text);
            }
        }
        return envelope.isEnvelope() ? envelope : null;
    }

    /** A plain record may well have an {@code op} or a {@code source}; it takes two signs to be an envelope. Only one that names its connector may have members of its own. */
    private boolean isEnvelope() {
        if (hasForeignMember && !source.has(Source.Member.CONNECTOR)) {
            return false;
        }
        boolean fromConnector = source.isFromConnector();
        boolean hasImage = before != null || after != null;
        return hasImage ? op != null || fromConnector : op != null && fromConnector;
    }

    /** A logical decoding message belongs to no table. */
    Outcome changes(Delivery delivery) throws IOException {
        if ("m".equals(op)) {
            return Outcome.skipped(SkipReason.MESSAGE);
        }
        if (source.isFrom("cassandra") || source.isFrom("scylla")) {
            throw Refusals.unsupported(
                    "this connector sends cells that changed, not rows; have a consumer rebuild the rows");
        }
        Op kind = operation(op);
        Row key = delivery.key().columns();
        key = key == null ? null : VariableScale.read(key);
        Row row;
        if (kind == Op.TRUNCATE) {
            row = new Row(0);
        } else if (before == null && after == null && (source.isMongo() || documents.hasImage())) {
            row = documents.row(kind, key);
            key = row.only(List.of(Documents.ID));
        } else {
            row = VariableScale.read(Placeholders.marked(row(kind, key)));
        }
        if (source.isOfSync()) {
            key = source.keyColumns().isEmpty() ? null : row.only(source.keyColumns());
        }
        if (kind == Op.UPDATE && source.isFrom("spanner")) {
            SpannerUpdates.markUnchanged(row, before, key, source);
        }
        SourceTable table = source.table();
        boolean snapshot = kind == Op.READ || source.isSnapshot();
        long read = micros / 1000 == millis ? micros : millis * 1000;
        Position position = Positions.of(source, snapshot, read);
        Evidence evidence = SourceEvidence.of(
                source,
                snapshot,
                Scalars.sourceTime(read, ChronoUnit.MICROS),
                snapshot ? null : SourceEvidence.transaction(source, transactionId, transactionOrder),
                delivery);
        return Outcome.of(new Change(
                table == null ? delivery.defaultTable() : table,
                kind,
                row,
                kind == Op.UPDATE && before != null ? VariableScale.read(Placeholders.marked(before)) : null,
                key,
                // A truncate waits for the snapshot's lock or empties it, so it needs no exception.
                kind == Op.TRUNCATE && position != null ? position.unmarked() : position,
                source.time(),
                delivery.origin(),
                false,
                false,
                evidence,
                null,
                null));
    }

    static Op operation(@Nullable String op) {
        return switch (String.valueOf(op)) {
            case "c" -> Op.CREATE;
            case "u" -> Op.UPDATE;
            case "d" -> Op.DELETE;
            case "r" -> Op.READ;
            case "t" -> Op.TRUNCATE;
            default ->
                throw Refusals.unreadable(
                        "op is " + Json.write(op)
                                + ", and a Debezium event has c, u, d, r, t or m; if this is a plain record, set format to plain");
        };
    }

    private Row row(Op kind, @Nullable Row key) {
        Row row = kind != Op.DELETE ? after : before != null ? before : key;
        if (row == null) {
            throw kind == Op.DELETE
                    ? new BadRecordException(
                            BadRecordException.Reason.NO_KEY,
                            "the delete has neither a before image nor a key, so it names no row; give the source table a"
                                    + " primary key or REPLICA IDENTITY FULL")
                    : Refusals.unreadable("op is " + op + ", but there is no after image");
        }

        return row;
    }
}
