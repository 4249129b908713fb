package dev.sinkwell.maintain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sinkwell.maintain.merge.DeadLetterLookup;
import dev.sinkwell.maintain.merge.VanishedRows;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.schedule.TableLoad;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.session.TableSession.Standing;
import dev.sinkwell.maintain.timeline.ConnectorTables;
import dev.sinkwell.remote.StoreException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settles snapshots once every table has been merged, since only all of a connector's tables together can judge one. */
final class SnapshotPass {
    /** A table that is never merged again must not keep the others' vanished rows for good. */
    private static final Duration PATIENCE = Duration.ofDays(3);

    private final ConnectorTables peers = new ConnectorTables();
    private final Plans plans;
    private final DeadLetterLookup letters;
    private final Clock clock;

    /** By connector, when the snapshots that are due had been quiet for long enough. */
    private final Map<String, Instant> quietAt = new HashMap<>();

    private final List<TableResult> awaited;

    SnapshotPass(List<TableResult> tables, Plans plans, DeadLetterLookup letters, Clock clock) {
        this.plans = plans;
        this.letters = letters;
        this.clock = clock;
        List<TableResult> known = tables.stream()
                .filter(table -> table.session().standing() != null)
                .toList();
        known.stream()
                .map(table -> standing(table).plan())
                .forEach(plan -> peers.add(plan.timeline(), plan::connectorOf));
        known.forEach(table -> quietAt.merge(connector(standing(table)), quietAt(table.session()), Comparators::max));
        awaited = known.stream().filter(this::lags).toList();
    }

    /** Whether a snapshot that is due could be misjudged for want of this table's unmerged changes. */
    boolean awaits(TableResult table) {
        return awaited.contains(table);
    }

    private boolean lags(TableResult table) {
        Standing standing = standing(table);
        TableLoad before = table.session().gate().tableSchedule.load();
        Instant checkpoint = requireNonNullElse(standing.state().checkpoint(), Instant.EPOCH);
        boolean unmerged =
                switch (table.report().outcome()) {
                    case WAITING, POSTPONED, RUNNING -> true;
                    case FAILED ->
                        before.showsNews() && checkpoint.equals(requireNonNullElse(before.mergedAt(), Instant.EPOCH));
                    default -> false;
                };
        return unmerged
                && standing.plan().takesSamples()
                && checkpoint.isBefore(quietAt.getOrDefault(connector(standing), Instant.MIN));
    }

    private boolean mustWait(TableSession session, Standing standing) {
        boolean patient =
                clock.instant().minus(PATIENCE).isBefore(quietAt.getOrDefault(connector(standing), Instant.MIN));
        return awaited.stream()
                .anyMatch(table -> table.session().equals(session)
                        || (patient && connector(standing(table)).equals(connector(standing))));
    }

    private static String connector(Standing table) {
        return table.plan().connectorOf("");
    }

    private static Standing standing(TableResult table) {
        return requireNonNull(table.session().standing());
    }

    /** Returns the table's report with what this did. For most tables that is nothing, and takes no call. */
    TableReport after(TableSession session, TableReport report) {
        try {
            Standing standing = session.standing();
            if (standing == null || !isDue(session, report) || mustWait(session, standing)) {
                return report;
            }
            Plan decided = vanishedRows(session, standing).decide(peers, standing.state());
            session.standsOnStored(decided, standing.logIsPartial());
            return decided.recipe().equals(standing.state().recipe())
                    ? session.report(report.outcome(), report.time(), null)
                    : mergeAgain(session, report);
        } catch (StoreException | UncheckedIOException e) {
            return session.failedPass(report, e);
        }
    }

    private boolean isDue(TableSession session, TableReport report) {
        Standing standing = session.standing();
        return standing != null
                && report.error() == null
                && !session.isOutOfTime()
                && standing.plan().removesVanishedRows()
                && vanishedRows(session, standing).isDue(peers);
    }

    private Instant quietAt(TableSession session) {
        Standing standing = session.standing();
        try {
            return standing != null
                            && standing.plan().removesVanishedRows()
                            && vanishedRows(session, standing).isDue(peers)
                    ? vanishedRows(session, standing).quietAt(peers)
                    : Instant.MIN;
        } catch (StoreException | UncheckedIOException reportedByItsOwnPass) {
            return Instant.MIN;
        }
    }

    private VanishedRows vanishedRows(TableSession session, Standing standing) {
        return new VanishedRows(session, standing.plan(), standing.logIsPartial(), letters, clock.instant());
    }

    private TableReport mergeAgain(TableSession session, TableReport before) {
        TableReport again = new TableRun(session, plans, clock, Mode.NOW).run().orElse(before);
        return session.report(again.outcome(), before.time().plus(again.time()), again.error());
    }
}
