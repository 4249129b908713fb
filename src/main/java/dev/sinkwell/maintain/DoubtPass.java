package dev.sinkwell.maintain;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.maintain.doubt.Detectors;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.doubt.Doubts;
import dev.sinkwell.maintain.doubt.DoubtsText;
import dev.sinkwell.maintain.doubt.Suspicion;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.session.TableSession.Standing;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Opens and closes doubts once every table has been merged. For a table that nothing is suspected of, it makes no call. */
final class DoubtPass {
    private final Map<Names, Detectors.Table> tables = new HashMap<>();
    private final Detectors detectors;
    private final Clock clock;
    private final boolean afresh;

    /** {@code afresh} asks again what was answered with no. */
    DoubtPass(List<TableSession> sessions, Clock clock, boolean afresh) {
        this.clock = clock;
        this.afresh = afresh;
        for (TableSession session : sessions) {
            Standing standing = session.standing();
            if (standing != null) {
                tables.put(session.names, new Detectors.Table(standing.plan(), stored(standing)));
            }
        }
        detectors = new Detectors(List.copyOf(tables.values()));
    }

    /** Returns the table's report with its open doubts. */
    TableReport after(TableSession session, TableReport report) {
        return update(
                session,
                report,
                clock,
                (queries, stored) -> queries.answer(
                        detectors.in(requireNonNull(tables.get(session.names))), afresh ? stored.afresh() : stored));
    }

    /** For a run that does not see every table: closes the doubts whose rows its merge has removed, and opens none. */
    static TableReport withoutCured(TableSession session, TableReport report, Clock clock) {
        return update(session, report, clock, (queries, stored) -> {
            List<Suspicion> open = Detectors.openOfColumns(
                    new Detectors.Table(requireNonNull(session.standing()).plan(), stored));
            List<Doubt> cured =
                    new ArrayList<>(open.stream().map(Suspicion::doubt).toList());
            cured.removeAll(queries.answer(open, stored).open());
            return stored.without(cured);
        });
    }

    private static TableReport update(
            TableSession session, TableReport report, Clock clock, BiFunction<DoubtQueries, Doubts, Doubts> judge) {
        Standing standing = session.standing();
        if (standing == null || report.error() != null || session.isOutOfTime()) {
            return withStored(session, report);
        }
        try {
            Plan plan = standing.plan();
            State state = standing.state();
            Doubts stored = DoubtsText.read(plan.names(), state.doubts());
            Doubts found = judge.apply(new DoubtQueries(session, plan, state, clock.instant()), stored);
            if (!found.equals(stored)) {
                session.run(
                        "doubt",
                        new Statements(plan, session.warehouse.dialect())
                                .storeFindings(state, DoubtsText.write(found)));
                session.standsOnStored(plan, standing.logIsPartial());
            }
            return session.report(report.outcome(), report.time(), null).with(found.open());
        } catch (StoreException e) {
            return withStored(session, session.failedPass(report, e));
        }
    }

    /** The report with the doubts that were open before this run. */
    static TableReport withStored(TableSession session, TableReport report) {
        Standing standing = session.standing();
        return standing == null ? report : report.with(stored(standing).open());
    }

    private static Doubts stored(Standing standing) {
        try {
            return DoubtsText.read(standing.plan().names(), standing.state().doubts());
        } catch (StoreException reportedForItsOwnTable) {
            return Doubts.NONE;
        }
    }
}
