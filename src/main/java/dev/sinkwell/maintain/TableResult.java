package dev.sinkwell.maintain;

import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.MergeGate;
import dev.sinkwell.maintain.session.TableSession;
import java.time.Clock;
import java.util.function.BiFunction;

/** A table's report so far, with the session in which the run's later passes go on. */
record TableResult(TableSession session, TableReport report) {

    static TableResult of(TableSession session, TableReport merged) {
        return new TableResult(session, DoubtPass.withStored(session, merged));
    }

    boolean canBeMerged() {
        return report.outcome() == TableReport.Outcome.WAITING || report.outcome() == TableReport.Outcome.POSTPONED;
    }

    boolean canCatchUp() {
        return session.isOvertaken() && !session.isOutOfTime();
    }

    /** Leaves a table alone that a job of an earlier run is still changing. */
    TableResult after(BiFunction<TableSession, TableReport, TableReport> pass) {
        return report.outcome() == TableReport.Outcome.RUNNING
                ? this
                : new TableResult(session, pass.apply(session, report));
    }

    /** Enters what the passes were billed. A table that is held up has no probe to say how late it is, so its ledger does. */
    TableResult finished(Clock clock) {
        MergeGate gate = session.gate();
        boolean held =
                switch (report.outcome()) {
                    case POSTPONED, RUNNING -> true;
                    case WAITING -> gate.wasRefused();
                    default -> false;
                };
        if (held && gate.tableSchedule.load().showsNews()) {
            session.foundOverdue(session.account.held(gate.tableSchedule, clock.instant()));
        }
        session.saveAccount(clock);
        return new TableResult(
                session,
                session.report(report.outcome(), report.time(), report.error()).with(report.doubts()));
    }
}
