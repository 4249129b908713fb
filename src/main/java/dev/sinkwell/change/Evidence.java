package dev.sinkwell.change;

import dev.sinkwell.value.Hashes;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an event says of how it was read, from which maintenance works out what has happened to its source. What is not known
 * is null.
 *
 * @param phase null unless the position is a place in a log that follows the order of commits
 * @param readAt when the connector read the change
 * @param server the id of the server that made it
 * @param run the same from one start of the connector to the next
 * @param wrongTime the time that the change came with, where that is not believed
 */
public record Evidence(
        @Nullable Phase phase,
        @Nullable Instant readAt,
        @Nullable String server,
        @Nullable String gtid,
        @Nullable String run,
        @Nullable Transaction transaction,
        @Nullable Instant wrongTime) {
    public static final Evidence NONE = of(null, null);

    /** The run of every change that sync has read. Its positions never start afresh, and it takes each table's snapshot alone. */
    public static final String SYNC = "sync";

    private static final int LONGEST_ID = 200;

    /** {@code order} is the change's place in it, where the event gives one. */
    public record Transaction(String id, @Nullable Long order) {
        /** Null where there is no id, or it is empty. */
        public static @Nullable Transaction of(@Nullable Object id, @Nullable Long order) {
            String word = id == null ? null : word(id.toString());
            return word == null ? null : new Transaction(word, order);
        }
    }

    /** Of a change whose position proves nothing. */
    public static Evidence of(@Nullable Instant readAt, @Nullable Transaction transaction) {
        return new Evidence(null, readAt, null, null, null, transaction, null);
    }

    /** Of a change at a place in a log. Where the event has no time of reading, the time at which it was sent stands in. */
    public static Evidence inLog(
            Phase phase, @Nullable Instant readAt, Transport transport, @Nullable Transaction transaction) {
        Instant time = readAt != null ? readAt : transport.sentAt();
        return new Evidence(
                time == null && phase == Phase.STREAMED ? Phase.UNTIMED : phase,
                time,
                null,
                null,
                null,
                transaction,
                null);
    }

    /** Each is empty where it is not known. Server 0 is none. */
    public Evidence from(String newServer, String newGtid, String newRun) {
        return new Evidence(
                phase,
                readAt,
                newServer.equals("0") ? null : word(newServer),
                word(newGtid),
                word(newRun),
                transaction,
                wrongTime);
    }

    public boolean isOfSync() {
        return SYNC.equals(run);
    }

    /** Of the same change once a clock is found wrong, after which its times prove nothing. */
    public Evidence withWrongClock(@Nullable Instant believedReadAt, @Nullable Instant replaced) {
        return new Evidence(null, believedReadAt, server, gtid, run, transaction, replaced);
    }

    /** An id as a word of printable ASCII, since a state lists ids between spaces. Any other text is hashed. */
    private static @Nullable String word(String id) {
        boolean plain = id.length() <= LONGEST_ID;
        for (int i = 0; plain && i < id.length(); i++) {
            plain = id.charAt(i) > ' ' && id.charAt(i) <= '~';
        }
        return id.isEmpty() ? null : plain ? id : Hashes.of(id);
    }
}
