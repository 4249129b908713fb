package dev.sinkwell.format.debezium;

import dev.sinkwell.change.Evidence;
import dev.sinkwell.change.Evidence.Transaction;
import dev.sinkwell.change.Phase;
import dev.sinkwell.format.debezium.Source.Member;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.value.read.Scalars;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What each connector's events prove about its log, and their transactions. */
final class SourceEvidence {
    private SourceEvidence() {}

    /** For a source that {@link Positions} has accepted. */
    static Evidence of(
            Source source,
            boolean snapshot,
            @Nullable Instant readAt,
            @Nullable Transaction transaction,
            Delivery delivery) {
        Phase phase = phase(source, snapshot);
        if (phase == null) {
            return Evidence.of(readAt, transaction);
        }
        // Vitess and others have ids under these names too, which count nothing.
        boolean binlog = source.has(Member.FILE);
        return Evidence.inLog(phase, readAt, delivery.origin().transport(), transaction)
                .from(
                        binlog ? source.text(Member.SERVER_ID) : "",
                        binlog && !snapshot ? source.text(Member.GTID) : "",
                        source.isOfSync() ? Evidence.SYNC : DebeziumHeaders.run(delivery.headers()));
    }

    /** The id and the order are those of the envelope's {@code transaction}, which is there only with {@code provide.transaction.metadata}. */
    static @Nullable Transaction transaction(Source source, @Nullable Object givenId, @Nullable Object order) {
        String id = ownTransaction(source);
        if (id.isEmpty() && givenId instanceof String given) {
            // PostgreSQL's ends in the change's own LSN.
            boolean postgres = source.has(Member.LSN) && given.indexOf(':') > 0;
            id = postgres ? given.substring(0, given.indexOf(':')) : given;
        }
        return Transaction.of(id, Scalars.whole(order));
    }

    private static String ownTransaction(Source source) {
        if (source.has(Member.TX_ID)) {
            return source.text(Member.TX_ID);
        }
        if (source.has(Member.LSID) && source.has(Member.TXN_NUMBER)) {
            return source.text(Member.LSID) + ":" + source.text(Member.TXN_NUMBER);
        }
        return source.text(
                source.has(Member.GTID)
                        ? Member.GTID
                        : source.has(Member.COMMIT_LSN) ? Member.COMMIT_LSN : Member.SERVER_TRANSACTION_ID);
    }

    private static @Nullable Phase phase(Source source, boolean snapshot) {
        if (source.isOfSync()) {
            return snapshot ? givenBySync(source) : Phase.STREAMED;
        }
        if (source.has(Member.FILE) && source.has(Member.POS)) {
            if (snapshot) {
                return ofSnapshot(source, source.text(Member.SERVER_ID).equals("0"));
            }
            // With neither a place nor a GTID, the position is made of the statement's time.
            return source.number(Member.POS) < 0 && source.text(Member.GTID).isEmpty() ? null : Phase.STREAMED;
        }
        if (source.has(Member.COMMIT_LSN) || source.has(Member.COMMIT_SCN) || (snapshot && source.has(Member.SCN))) {
            // Nothing tells these connectors' first snapshot from one that a signal asked for.
            return snapshot ? Phase.SIGNALLED : Phase.STREAMED;
        }
        Sequence sequence = source.sequence();
        if (sequence == null) {
            return null;
        }
        if (snapshot) {
            return ofSnapshot(source, sequence.isFirst());
        }
        return sequence.isFirst() ? Phase.FIRST_TRANSACTION : Phase.STREAMED;
    }

    private static Phase givenBySync(Source source) {
        try {
            return Phase.of(source.text(Member.SYNC_PHASE));
        } catch (IllegalArgumentException e) {
            throw Refusals.unreadable("sync_phase is not as this version of sync writes it; upgrade, and then replay");
        }
    }

    private static Phase ofSnapshot(Source source, boolean looksFresh) {
        return switch (looksFresh ? source.text(Member.SNAPSHOT) : "") {
            case "true", "first", "first_in_data_collection" -> Phase.SNAPSHOT;
            case "last_in_data_collection" -> Phase.TABLE_END;
            case "last" -> Phase.SNAPSHOT_END;
            default -> Phase.SIGNALLED;
        };
    }
}
