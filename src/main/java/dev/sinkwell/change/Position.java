package dev.sinkwell.change;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change's place in its source's log.
 *
 * @param text sorts as the changes happened
 * @param snapshotMark empty, except on the PostgreSQL and MongoDB changes whose order needs a time as well
 * @param timeAlone whether the event lacks the place in the log that should follow its time
 * @param tieBreak orders changes that share the position, where no Kafka offset does; or empty
 * @param first the position as the first layout of tokens has it, where that differs
 */
public record Position(
        String text,
        String snapshotMark,
        boolean timeAlone,
        String tieBreak,
        @Nullable Position first) {

    public Position(String text, String snapshotMark) {
        this(text, snapshotMark, false, "", null);
    }

    public static Position of(long... parts) {
        return new Position(Sortable.numbers(parts), "");
    }

    /** The position that an {@code order-by} column's value gives. */
    public static Position ofValue(Object value) {
        return new Position(Sortable.value(value), "");
    }

    public Position ofTimeAlone() {
        return new Position(text, snapshotMark, true, tieBreak, first);
    }

    public Position withTieBreak(long... parts) {
        return new Position(text, snapshotMark, timeAlone, Sortable.numbers(parts), first);
    }

    /** Keeps what orders the change in a table whose tokens were still of the first layout when it happened. */
    public Position formerly(Position inFirstLayout) {
        return new Position(text, snapshotMark, timeAlone, tieBreak, inFirstLayout);
    }

    /** Another position among those that share this one as their start, and all rank just above it. */
    public Position followedBy(Position rest) {
        return new Position(text + ":" + rest.text, "", false, rest.tieBreak, null);
    }

    public Position unmarked() {
        return new Position(text, "", timeAlone, tieBreak, first);
    }

    /** The same with another time, wherever a format has made a part of it, or its mark, of this one. */
    public Position retimed(Instant wrong, Instant right) {
        String parts = ":" + text + ":";
        List<String> before = spellings(wrong);
        List<String> after = spellings(right);
        for (int i = 0; i < before.size(); i++) {
            parts = parts.replace(":" + before.get(i) + ":", ":" + after.get(i) + ":");
        }
        return new Position(
                parts.substring(1, parts.length() - 1),
                snapshotMark.replace(digits(wrong.toEpochMilli()), digits(right.toEpochMilli())),
                timeAlone,
                tieBreak,
                first == null ? null : first.retimed(wrong, right));
    }

    private static List<String> spellings(Instant time) {
        long millis = time.toEpochMilli();
        return List.of(
                Sortable.value(time),
                Sortable.numbers(millis),
                Sortable.numbers(millis / 1000, millis % 1000),
                Sortable.numbers(millis / 1000));
    }

    /** Marks a row of a snapshot that was taken at this time. */
    public Position readBySnapshot(long sourceMillis) {
        return marked(sourceMillis, 'r');
    }

    /** Marks a write of the first transaction after a snapshot: it outranks snapshot rows up to this time. */
    public Position firstAfterSnapshot(long envelopeMillis) {
        return marked(envelopeMillis, 'w');
    }

    private Position marked(long millis, char letter) {
        return new Position(text, "." + digits(millis) + letter);
    }

    private static String digits(long millis) {
        String digits = Long.toString(Math.max(0, Math.min(millis, 9_999_999_999_999L)));
        return "0".repeat(13 - digits.length()) + digits;
    }
}
