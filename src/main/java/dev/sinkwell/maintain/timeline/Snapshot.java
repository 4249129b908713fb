package dev.sinkwell.maintain.timeline;

import dev.sinkwell.change.Phase;

/**
 * A snapshot that looks as if it was taken at a fresh start, as one table has it.
 *
 * @param first its first row, or another table's where this one has none
 * @param arrivedAt when its newest row, or an older change, reached the log; in microseconds
 * @param cameEarly whether it, or a later change, was merged before cleanup knew to wait for it
 */
public record Snapshot(Sample first, Extent extent, long arrivedAt, boolean cameEarly, Verdict verdict) {
    /** How much of it has been seen, from the least to the most. */
    public enum Extent {
        /** The source's snapshot is over, and has no row of this table. */
        NO_ROWS,
        SOME_ROWS,
        TO_TABLE_END,
        TO_SNAPSHOT_END,
        /** Sync has published the whole table, so it is not filtered. */
        PUBLISHED,
        /** Sync has appended the whole table, so no row is on its way either. */
        WHOLE;

        static Extent of(Phase phase) {
            return switch (phase) {
                case WHOLE_END -> WHOLE;
                case PUBLISHED_END -> PUBLISHED;
                case SNAPSHOT_END -> TO_SNAPSHOT_END;
                case TABLE_END -> TO_TABLE_END;
                default -> SOME_ROWS;
            };
        }
    }

    public enum Outcome {
        UNJUDGED,
        /** It was asked for by a signal, so it may be filtered. */
        SIGNALLED,
        NOTHING_VANISHED,
        REMOVED,
        /** Too many rows would go. */
        HELD,
        /** Some of its rows may be dead letters. */
        HAS_LETTERS,
        ACCEPTED,
        DISMISSED
    }

    /**
     * What was decided of a snapshot.
     *
     * @param live how many rows there were just before the snapshot, of which it lacks {@code vanished}
     * @param since when the outcome became what it is, and {@code at} the {@code arrivedAt} that was judged
     */
    public record Verdict(Outcome outcome, long live, long vanished, long since, long at) {
        static final Verdict NONE = new Verdict(Outcome.UNJUDGED, 0, 0, 0, 0);
    }

    public Outcome outcome() {
        return verdict.outcome();
    }

    public boolean removes() {
        return outcome() == Outcome.REMOVED || outcome() == Outcome.ACCEPTED;
    }

    public boolean isInDoubt() {
        return outcome() == Outcome.HELD || outcome() == Outcome.HAS_LETTERS;
    }

    /** Whether the table's own last row has been seen. */
    public boolean hasEnded() {
        return extent.compareTo(Extent.TO_TABLE_END) >= 0;
    }

    public boolean mayBeFiltered() {
        return extent.compareTo(Extent.PUBLISHED) < 0;
    }

    public Snapshot with(Outcome outcome, long now) {
        return judged(outcome, verdict.live(), verdict.vanished(), now);
    }

    public Snapshot judged(Outcome outcome, long live, long vanished, long now) {
        return new Snapshot(
                first,
                extent,
                arrivedAt,
                cameEarly,
                new Verdict(outcome, live, vanished, outcome == outcome() ? verdict.since() : now, arrivedAt));
    }

    /** What was said of a table without rows does not hold once some have come. */
    Snapshot including(Sample row) {
        Extent seen = Extent.of(row.phase());
        return extent == Extent.NO_ROWS
                ? new Snapshot(row, seen, arrivedAt, cameEarly, Verdict.NONE)
                : new Snapshot(
                        Sample.AS_READ.compare(row, first) < 0 ? row : first,
                        seen.compareTo(extent) > 0 ? seen : extent,
                        arrivedAt,
                        cameEarly,
                        verdict);
    }

    Snapshot early() {
        return new Snapshot(first, extent, arrivedAt, true, verdict);
    }

    Snapshot arrived(long at) {
        return new Snapshot(first, extent, Math.max(arrivedAt, at), cameEarly, verdict);
    }
}
