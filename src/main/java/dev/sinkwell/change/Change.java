package dev.sinkwell.change;

import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One decoded change to one row, or a truncate.
 *
 * @param row the new image; for a delete the old one, of which only the key can be trusted
 * @param before an update's old image, where the source sends it
 * @param key the key that the event carries, where it has one
 * @param otherKey where a header says that this is half of a key change: the old key of its insert, or the new key of its
 *     delete
 * @param plain whether this is a bare record, not a change event
 * @param tentative whether this is a tombstone that may only follow a delete event, as Debezium's do
 * @param topic what a tombstone and the rows that it may delete have in common. Null where deletes have events of their own.
 */
public record Change(
        SourceTable table,
        Op op,
        Row row,
        @Nullable Row before,
        @Nullable Row key,
        @Nullable Position position,
        @Nullable Instant sourceTime,
        Origin origin,
        boolean plain,
        boolean tentative,
        Evidence evidence,
        @Nullable Row otherKey,
        @Nullable String topic) {
    private static final int LOG_ROW_BYTES = 384;
    private static final int EVIDENCE_BYTES = 256;

    /** The name of a key's only column where the key is a bare value, as a Kafka key may be. */
    public static final String UNNAMED = "";

    /** The key that sync gives a table without one: each row's number in its snapshot. */
    public static final String ROW_NUMBER = "_row_number";

    public Change(
            SourceTable table,
            Op op,
            Row row,
            @Nullable Row before,
            @Nullable Row key,
            @Nullable Position position,
            @Nullable Instant sourceTime,
            Origin origin,
            boolean plain) {
        this(table, op, row, before, key, position, sourceTime, origin, plain, false, Evidence.NONE, null, null);
    }

    public Change asTentative() {
        return new Change(
                table, op, row, before, key, position, sourceTime, origin, plain, true, evidence, otherKey, topic);
    }

    public Change inTopic(@Nullable String name) {
        return new Change(
                table, op, row, before, key, position, sourceTime, origin, plain, tentative, evidence, otherKey, name);
    }

    /** Whether this is a key without a value, which names neither its table nor its place among the source's changes. */
    public boolean isTombstone() {
        return topic != null && op == Op.DELETE;
    }

    /** This tombstone as a delete in the table that its topic's rows go to. */
    public Change routedTo(SourceTable other, boolean isPlain) {
        return new Change(
                other, op, row, before, key, position, sourceTime, origin, isPlain, false, evidence, otherKey, topic);
    }

    public Change orderedBy(@Nullable Position newPosition, @Nullable Instant newTime) {
        return new Change(
                table, op, row, before, key, newPosition, newTime, origin, plain, tentative, evidence, otherKey, topic);
    }

    public Change with(Evidence newEvidence) {
        return new Change(
                table,
                op,
                row,
                before,
                key,
                position,
                sourceTime,
                origin,
                plain,
                tentative,
                newEvidence,
                otherKey,
                topic);
    }

    /** The same change with other contents, and no old image. */
    public Change withImages(Op newOp, Row newRow, @Nullable Row newKey) {
        return new Change(
                table,
                newOp,
                newRow,
                null,
                newKey,
                position,
                sourceTime,
                origin,
                plain,
                tentative,
                evidence,
                null,
                topic);
    }

    public Change withOtherKey(Row other) {
        return new Change(
                table, op, row, before, key, position, sourceTime, origin, plain, tentative, evidence, other, topic);
    }

    public Change carriedBy(Transport transport) {
        Origin other = new Origin(transport, origin.line(), origin.index(), origin.part());
        return new Change(
                table, op, row, before, key, position, sourceTime, other, plain, tentative, evidence, otherKey, topic);
    }

    /** Counts this change, with what its log row adds. */
    public void addTo(MemoryEstimate memory) {
        Transport transport = origin.transport();
        int id = transport instanceof Transport.PubSub message
                ? message.messageId().length()
                : 0;
        memory.add(LOG_ROW_BYTES + 2L * transport.name().length() + 3L * id);
        memory.add(evidence.readAt() == null && evidence.transaction() == null ? 0 : EVIDENCE_BYTES);
        memory.addRow(row);
        memory.addRow(before);
        memory.addRow(key);
        memory.addRow(otherKey);
    }
}
