package dev.sinkwell.maintain.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.plan.Tail;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.schedule.Forecast;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.maintain.timeline.TimelineText;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobException;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's access to the warehouse during one run. It adds up what the run did and cost, for the report. */
public final class TableSession {
    public final Warehouse warehouse;
    public final Names names;
    public final TableAccount account = new TableAccount();

    private final Job job;
    private final Set<Names> copiedTo = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();

    private TableReport.Rows rows = TableReport.Rows.NONE;

    private @Nullable Duration watermarkDelay;
    private Duration overdue = Duration.ZERO;
    private @Nullable Standing standing;
    private @Nullable MergeGate gate;
    private boolean overtaken;

    /** How a run left its table. */
    public record Standing(Plan plan, State state, boolean logIsPartial) {}

    public TableSession(Warehouse warehouse, Names names, Instant deadline) {
        this.warehouse = warehouse;
        this.names = names;
        this.job = new Job("", names.table(), deadline);
    }

    /** Runs SQL that gives one row or none; none comes back as a row without values. */
    public ResultRow run(String task, String sql) {
        List<ResultRow> results = new ArrayList<>();
        run(task, sql, results::add);
        return results.isEmpty() ? new ResultRow(Map.of()) : results.get(0);
    }

    public JobState run(String task, String sql, Consumer<ResultRow> results) {
        JobState job;
        try {
            job = warehouse.run(sql, job(task), results);
        } catch (JobException e) {
            account.billed(task, e.job());

            throw e;
        }
        account.billed(task, job);
        return job;
    }

    /** Runs a merge, and counts the rows that it changed in the table. A script that has its batch at hand says so itself. */
    void merge(String task, String sql, Plan plan) {
        List<ResultRow> counts = new ArrayList<>();
        JobState job = run(task, sql, counts::add);
        try {
            if (counts.isEmpty() && plan.settings().current()) {
                warehouse.changedRows(job, plan.names().table()).ifPresent(counts::add);
            }
        } catch (StoreException e) {
            note("the merged rows are not counted, which takes bigquery.jobs.list: " + Log.describe(e));
        }
        counts.forEach(row ->
                count(new TableReport.Rows(row.count("inserted"), row.count("updated"), row.count("deleted"), 0)));
    }

    /** Looks at a log from this time on, and has the run start again if its rows need a newer mapping. */
    public Tail probe(Catalog catalog, Plan plan, @Nullable Instant since) {
        Tail tail = new Tail(
                since,
                run(
                        "probe",
                        new Statements(plan, warehouse.dialect()).probe(since, warehouse.now(), warehouse.overlap())));
        if (tail.revision() > plan.mapping().revision()) {
            Mapping now = catalog.read(plan.names()).mapping();
            if (now == null || now.revision() != plan.mapping().revision()) {
                throw new TableChangedException(plan.names().log());
            }
        }
        return tail;
    }

    public Job job(String task) {
        return job.forTask(task);
    }

    public boolean isOutOfTime() {
        return Instant.now().isAfter(job.deadline());
    }

    public State state() {
        return State.read(warehouse, names)
                .orElseThrow(() -> new StoreException(
                        names.state() + " has lost its row; drop the table, and the next run makes it again", null));
    }

    /**
     * Reads the state after this run has stored the plan's timeline, and stands on it. It refuses another run's, since
     * storing this timeline over that one would lose what it saw.
     */
    public State standsOnStored(Plan plan, boolean logIsPartial) {
        State state = state();
        if (!TimelineText.write(state.timeline()).equals(TimelineText.write(plan.timeline()))) {
            throw new StoreException(Statements.OVERTAKEN, null);
        }
        stands(new Standing(plan, state, logIsPartial));
        return state;
    }

    /** Null for a table that has only its log, or whose run did not get so far. */
    public @Nullable Standing standing() {
        return standing;
    }

    public void stands(Standing now) {
        standing = now;
        overtaken = false;
    }

    /** Whether another run has stored the table's state since this one's standing. */
    public boolean isOvertaken() {
        return overtaken;
    }

    /** The report after a pass has failed. To be overtaken is no failure. */
    public TableReport failedPass(TableReport before, RuntimeException failure) {
        String error = Log.describe(failure);
        overtaken = error.contains(Statements.OVERTAKEN);
        return overtaken ? before : report(TableReport.Outcome.FAILED, before.time(), error);
    }

    public void foundDelay(Duration delay) {
        watermarkDelay = delay;
        overdue =
                Comparators.max(Duration.ZERO, delay.minus(gate().tableSchedule.allowedDelay()));
    }

    /** Its changes have waited at least so long. */
    public void foundOverdue(Duration held) {
        watermarkDelay = Comparators.max(held, requireNonNullElse(watermarkDelay, held));
        overdue = Comparators.max(held, overdue);
    }

    /** Notes a table whose log this run has added to, and which therefore has to be merged after it. */
    public void copiedTo(Names other) {
        copiedTo.add(other);
    }

    public boolean hasCopied() {
        return !copiedTo.isEmpty();
    }

    public List<Names> takeCopiedTo() {
        List<Names> taken = List.copyOf(copiedTo);
        copiedTo.clear();
        return taken;
    }

    public void note(String note) {
        notes.add(note);
    }

    public void count(TableReport.Rows more) {
        rows = rows.plus(more);
    }

    public void admit(MergeGate place) {
        gate = place;
    }

    /** The limit for which a job was refused after its run had ended, or 0. */
    int latePartitionLimit() {
        return gate == null ? 0 : gate.tableSchedule.load().ledger().partitionLimit();
    }

    /** Only {@code rebuild} has none, and does not ask. */
    public MergeGate gate() {
        return requireNonNull(gate);
    }

    /** The work is done by now, so a failure here is only a note. Without a ledger, sizes stand in for bills. */
    public void saveAccount(Clock clock) {
        try {
            account.save(warehouse, names, gate().tableSchedule, clock.instant());
        } catch (StoreException e) {
            note("this run's bill is not entered in the budget: " + Log.describe(e));
        }
    }

    public TableReport report(TableReport.Outcome outcome, Duration time, @Nullable String error) {
        // The deadline has ended the wait for a job, which is no failure.
        boolean running = outcome == TableReport.Outcome.FAILED && account.leftJobRunning();
        TableReport.Pacing pacing = gate == null
                ? TableReport.Pacing.NONE
                : new TableReport.Pacing(gate.tableSchedule.interval(), overdue, gate.budgetNeeded());
        return new TableReport(
                names.table(),
                running ? TableReport.Outcome.RUNNING : outcome,
                rows,
                account.bytesBilled(),
                time,
                Stream.concat(notes.stream(), Forecast.overBudget(pacing.budgetNeeded()).stream())
                        .toList(),
                running || error == null ? account.lateFailure() : error,
                watermarkDelay,
                pacing,
                List.of());
    }
}
