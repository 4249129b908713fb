package dev.sinkwell.table.erasure;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Transport;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.value.Times;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some keys that were erased, and how far the table had got by then. A change beyond that is a later one, and is stored.
 *
 * @param columns the source names of the columns that were matched
 * @param keys and {@code messages}: as {@link #hash} gives them. The messages are those that had no time of their own.
 * @param time the newest source time, in microseconds
 * @param order the highest {@link #orderOf order}
 * @param madeBefore what the source made before this time is old too, though it had not arrived; or 0
 */
public record Erasure(
        List<String> columns, Set<String> keys, Set<String> messages, long time, String order, long madeBefore) {
    public static final int HASH_DIGITS = 16;

    /** The position in the token of a change that has neither a position nor a time. */
    public static final String NO_POSITION = ":";

    public static String hash(String text) {
        return Hashes.of(text).substring(0, HASH_DIGITS);
    }

    /** What orders a change apart from its epoch, and from its transport if a redelivery may have another. */
    public static String orderOf(String token) {
        List<String> parts = Splitter.on('.').splitToList(token);
        return parts.get(1).equals(NO_POSITION) ? NO_POSITION + "." + parts.get(2) : parts.get(1);
    }

    /**
     * For a change of one of the keys. Both its time and its order must be old: positions start afresh after a failover, and
     * several changes may share a time.
     */
    public boolean covers(Change change, String token) {
        Transport transport = change.origin().transport();
        Instant happened = timeOf(change);
        boolean isOld =
                happened != null ? Times.micros(happened) <= time : !change.plain() && change.position() != null;
        return (isOld && orderOf(token).compareTo(order) <= 0)
                || (happened != null && Times.micros(happened) < madeBefore)
                || messages.contains(hash(transport.id()));
    }

    /** The same, reaching at least as far as this change. */
    public Erasure through(Change change, String token) {
        Transport transport = change.origin().transport();
        Instant happened = timeOf(change);
        return new Erasure(
                columns,
                keys,
                happened != null
                        ? messages
                        : Sets.union(messages, Set.of(hash(transport.id()))).immutableCopy(),
                happened == null ? time : Math.max(time, Times.micros(happened)),
                Comparators.max(order, orderOf(token)),
                madeBefore);
    }

    /** The time from which on it covers no change that has a time, in microseconds. */
    public long reach() {
        return messages.isEmpty() ? Math.max(time + 1, madeBefore) : Long.MAX_VALUE;
    }

    public static @Nullable Instant timeOf(Change change) {
        return change.sourceTime() != null
                ? change.sourceTime()
                : change.origin().transport().sentAt();
    }
}
