package dev.sinkwell.maintain.merge;

import dev.sinkwell.maintain.derived.CommentDescriptions;
import dev.sinkwell.maintain.derived.DerivedTables;
import dev.sinkwell.maintain.derived.Views;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.plan.Tail;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.session.PartitionLimit;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps for a table whose rows can be told apart: make its tables, then do what {@link DueWork} has decided. */
public final class MergeRun {
    /** A timeline that changes the order has the whole log probed, which may change it again. */
    private static final int MOST_ATTEMPTS = 4;

    private final TableSession session;
    private final Plan plan;
    private final Plans plans;
    private final Clock clock;

    private final DerivedTables derived;
    private final Cleanup cleanup;
    private final Views views;
    private int attempt = 1;
    private boolean logIsPartial;

    public MergeRun(TableSession session, Plan plan, Plans plans, Clock clock) {
        this.session = session;
        this.plan = plan;
        this.plans = plans;
        this.clock = clock;
        derived = new DerivedTables(session, plan);
        views = new Views(session, plans, plan);
        cleanup = new Cleanup(session, plan, new Statements(plan, session.warehouse.dialect()), clock);
    }

    /** A view that cannot be changed fails the run, but only once the tables are up to date. */
    public TableReport.Outcome run(TableDefinition log, @Nullable State before, @Nullable Plan old, Mode mode) {
        TableReport.Outcome outcome = steps(log, before, old, mode);
        new CommentDescriptions(session, plans, plan).update();
        views.reportFailure();
        return outcome;
    }

    private TableReport.Outcome steps(TableDefinition log, @Nullable State before, @Nullable Plan old, Mode mode) {
        boolean newKey = before != null && RecipeChange.hasNewKey(plan, before);
        if (before != null && newKey) {
            session.note(RecipeChange.checkedNewKey(plan, log, before));
        }
        State state = makeTables(log, before);
        DueWork work = DueWork.of(plan, state, newKey, session.gate().tableSchedule, cleanup, mode);
        if (!newKey) {
            views.put(work.newRecipe() ? null : since(state));
        }
        if (mode == Mode.PREPARE) {
            return TableReport.Outcome.WAITING;
        }
        if (old != null && work.fills()) {
            state = new VersionBackfill(session, plans.catalog(), plan, old).run(state);
        }
        if (!work.probes()) {
            return unmerged(work.waits());
        }
        Optional<TableReport.Outcome> refusal = session.gate().refusal(work.wholeLog());
        if (refusal.isPresent()) {
            return refusal.get();
        }
        Tail tail = probe(work, state);
        if (!work.needsMerge(tail, state, cleanup)) {
            session.account.foundNothing(tail);
            return unmerged(false);
        }
        TimelineUpdate evidence = new TimelineUpdate(session, plans.catalog(), plan, state);
        tail = tail.reachBack().map(this::probe).orElse(tail);
        new ShardTruncates(session, plans.catalog(), plan).store(state, tail);
        Plan observed = plan.with(evidence.observed(tail, logIsPartial));
        if (!observed.recipe().equals(plan.recipe())) {
            return again(observed).run(log, state, old, mode);
        }
        merge(work, observed, state, tail);
        evidence.report(observed.timeline());
        state = session.standsOnStored(observed, logIsPartial);
        views.put(since(state));
        if (work.cleans()) {
            clean(observed, state);
        }
        return plan.isMerged() ? TableReport.Outcome.MERGED : TableReport.Outcome.LOG_ONLY;
    }

    private State makeTables(TableDefinition log, @Nullable State before) {
        derived.arrangeLog(log, session.gate().tableSchedule.load().mayLoseChanges(clock.instant()));
        State state = derived.makeTables(before);
        state.upgrade(session.warehouse, plan.names());
        logIsPartial = state.mayHaveExpired(log);
        stands(plan, state);
        return state;
    }

    private Tail probe(DueWork work, State state) {
        session.account.starts(work.wholeLog());
        Tail tail = probe(work.wholeLog() ? null : since(state));
        if (plan.isMerged() && (!work.wholeLog() || state.checkpoint() == null)) {
            session.foundDelay(tail.watermarkDelay());
        }
        return tail;
    }

    private Tail probe(@Nullable Instant since) {
        return session.probe(plans.catalog(), plan, since);
    }

    private void merge(DueWork work, Plan observed, State state, Tail tail) {
        if (work.newRecipe()) {
            if (plan.hasHistory()) {
                views.putWithFunction(null);
            }
            RecipeChange.notes(plan, state).forEach(session::note);
        }
        KeyChangeRun.Result completed =
                new KeyChangeRun(session, plans.catalog(), observed).complete(state, tail, logIsPartial);
        new TableRenames(session, plans, observed).copy(completed.state(), completed.tail(), logIsPartial);
        Statements.Reach reach = new Statements.Reach(
                work.wholeLog(), work.newKey() ? derived.derivedTables() : List.of(), logIsPartial);
        new PartitionLimit(session, observed).merge("merge", completed.state(), completed.tail(), reach);
        session.account.merged(completed.tail());
    }

    private void clean(Plan observed, State state) {
        if (session.isOutOfTime() || VanishedRows.holdsCleanup(observed, clock.instant())) {
            return;
        }
        cleanup.run(state, since(state));
        // The first trim counts as a run, which the later passes must not take for another's.
        State cleaned = state.trimmed() ? state : session.state();
        if (cleaned.trimmed() && cleaned.runs() == state.runs() + 1) {
            stands(observed, cleaned);
        }
    }

    private void stands(Plan standing, State state) {
        session.stands(new TableSession.Standing(standing, state, logIsPartial));
    }

    private TableReport.Outcome unmerged(boolean mayHaveNews) {
        if (!plan.isMerged()) {
            return TableReport.Outcome.LOG_ONLY;
        }
        if (mayHaveNews) {
            return TableReport.Outcome.WAITING;
        }
        session.foundDelay(Duration.ZERO);
        return TableReport.Outcome.IDLE;
    }

    private MergeRun again(Plan observed) {
        if (attempt == MOST_ATTEMPTS) {
            throw new TableChangedException(plan.names().log());
        }
        views.forgetFailure();
        MergeRun next = new MergeRun(session, observed, plans, clock);
        next.attempt = attempt + 1;
        return next;
    }

    private @Nullable Instant since(State state) {
        Instant checkpoint = state.checkpoint();
        return checkpoint == null ? null : checkpoint.minus(session.warehouse.overlap());
    }
}
