package dev.sinkwell.maintain.merge;

import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.maintain.timeline.ConnectorTables;
import dev.sinkwell.maintain.timeline.Removal;
import dev.sinkwell.maintain.timeline.Snapshot;
import dev.sinkwell.maintain.timeline.Snapshot.Outcome;
import dev.sinkwell.maintain.timeline.Timeline;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.ResultRow;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Decides which of a table's snapshots remove the rows that they lack. The next merge removes them. */
public final class VanishedRows {
    /** A snapshot's rows may come in any order, so its last row is not proof that all have come. */
    private static final Duration QUIET = Duration.ofHours(1);

    /** After this, cleanup may have removed what the guard counts, so a removal stands. */
    private static final Duration REVISABLE = Duration.ofDays(1);

    /** How long cleanup waits for a fall to be explained, or a snapshot to end. */
    private static final Duration PATIENCE = Duration.ofDays(7);

    private final TableSession session;
    private final Plan plan;
    private final boolean logIsPartial;
    private final DeadLetterLookup letters;
    private final long now;

    public VanishedRows(TableSession session, Plan plan, boolean logIsPartial, DeadLetterLookup letters, Instant now) {
        this.session = session;
        this.plan = plan;
        this.logIsPartial = logIsPartial;
        this.letters = letters;
        this.now = Times.micros(now);
    }

    /** Whether a boundary or a removal that is not settled yet could need rows that seem superseded. */
    static boolean holdsCleanup(Plan plan, Instant time) {
        Timeline timeline = plan.timeline();
        long now = Times.micros(time);
        return timeline.hasFallInQuestion(micros(PATIENCE))
                || timeline.hasFreshBoundary(micros(REVISABLE))
                || (plan.removesVanishedRows()
                        && (!timeline.snapshotsInDoubt().isEmpty()
                                || timeline.snapshots().stream().anyMatch(snapshot -> switch (snapshot.outcome()) {
                                    case UNJUDGED ->
                                        now - snapshot.arrivedAt() < micros(PATIENCE)
                                                && !timeline.isSuperseded(snapshot)
                                                && timeline.hasChangesBefore(snapshot);
                                    case REMOVED, NOTHING_VANISHED ->
                                        now - snapshot.verdict().since() < micros(REVISABLE);
                                    default -> false;
                                })));
    }

    /** Whether there is anything to decide. It sends no query. */
    public boolean isDue(ConnectorTables peers) {
        Timeline reviewed = reviewed(peers);
        return !reviewed.equals(plan.timeline())
                || reviewed.snapshots().stream().anyMatch(snapshot -> isDue(reviewed, snapshot));
    }

    /** From when a log has all that bears on the table's snapshots. */
    public Instant quietAt(ConnectorTables peers) {
        return instant(reviewed(peers).snapshots().stream()
                        .mapToLong(Snapshot::arrivedAt)
                        .max()
                        .orElse(0))
                .plus(QUIET);
    }

    /** Stores the verdicts, and returns the plan that follows from them. */
    public Plan decide(ConnectorTables peers, State state) {
        Timeline timeline = reviewed(peers);
        List<Snapshot> newRemovals = new ArrayList<>();
        for (Snapshot snapshot : timeline.snapshots()) {
            if (isDue(timeline, snapshot)) {
                Snapshot judged = judged(plan.with(timeline), snapshot, state);
                timeline = timeline.withSnapshots(each -> each.equals(snapshot) ? judged : each);
                if (removesOtherRows(judged, snapshot)) {
                    newRemovals.add(judged);
                }
            }
        }
        Plan decided = plan.with(timeline);
        if (!timeline.equals(state.timeline())) {
            session.run(
                    "snapshot",
                    new Statements(decided, session.warehouse.dialect()).storeFindings(state, state.doubts()));
        }
        newRemovals.forEach(this::announce);
        return decided;
    }

    private static boolean removesOtherRows(Snapshot judged, Snapshot before) {
        long vanished = judged.verdict().vanished();
        return judged.outcome() == Outcome.REMOVED
                && vanished > 0
                && (before.outcome() != Outcome.REMOVED || before.verdict().vanished() != vanished);
    }

    private void announce(Snapshot removal) {
        session.note(String.format(
                Locale.ROOT,
                "removed %,d of %,d rows, which vanished from the source before its snapshot of %s; sinkwell status"
                        + " says how to take that back",
                removal.verdict().vanished(),
                removal.verdict().live(),
                instant(removal.first().sourceTime())));
    }

    private Timeline reviewed(ConnectorTables peers) {
        return peers.review(plan.timeline(), plan::connectorOf, now);
    }

    private boolean isDue(Timeline timeline, Snapshot snapshot) {
        boolean hasNews = snapshot.verdict().at() < snapshot.arrivedAt();
        boolean open =
                switch (snapshot.outcome()) {
                    case UNJUDGED, NOTHING_VANISHED, HELD -> hasNews;
                    case HAS_LETTERS -> hasNews || !hasLetters(snapshot);
                    case REMOVED -> hasNews && now - snapshot.verdict().since() < micros(REVISABLE);
                    case SIGNALLED, ACCEPTED, DISMISSED -> false;
                };
        return open
                && (snapshot.hasEnded() || snapshot.extent() == Snapshot.Extent.NO_ROWS)
                && (session.warehouse.overlap().isZero()
                        || snapshot.extent() == Snapshot.Extent.WHOLE
                        || now - snapshot.arrivedAt() >= micros(QUIET))
                && (timeline.hasChangesBefore(snapshot) || logIsPartial);
    }

    private Snapshot judged(Plan soFar, Snapshot snapshot, State state) {
        ResultRow counts = session.run(
                "snapshot",
                new Statements(soFar, session.warehouse.dialect())
                        .countVanished(Removal.of(snapshot, soFar.epochs()), logIsPartial));
        // Cleanup may have removed the old row of a key that the snapshot has, or its row of one that changed again.
        boolean trimmed = state.trimmed()
                && (snapshot.cameEarly()
                        || (snapshot.outcome() == Outcome.NOTHING_VANISHED
                                && now - snapshot.verdict().since() >= micros(REVISABLE)));
        long live = counts.count("live") + (trimmed ? counts.count("perhaps_live") : 0);
        long vanished = counts.count("absent") - (trimmed ? counts.count("perhaps_present") : 0);
        // A connector's settings can filter even a fresh start's snapshot, and nothing in the events says so.
        Outcome outcome = counts.count("absent") == 0
                ? Outcome.NOTHING_VANISHED
                : vanished > 0 && hasLetters(snapshot)
                        ? Outcome.HAS_LETTERS
                        : (snapshot.mayBeFiltered() && 3 * vanished > live)
                                        || snapshot.extent() == Snapshot.Extent.NO_ROWS
                                ? Outcome.HELD
                                : Outcome.REMOVED;
        return snapshot.judged(outcome, live, vanished, now);
    }

    private boolean hasLetters(Snapshot snapshot) {
        return letters.anyBetween(
                plan.names(),
                instant(Math.min(snapshot.first().read(), snapshot.arrivedAt() - micros(QUIET))),
                instant(snapshot.arrivedAt() + micros(QUIET)));
    }

    private static long micros(Duration time) {
        return time.toMillis() * 1000;
    }

    private static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
