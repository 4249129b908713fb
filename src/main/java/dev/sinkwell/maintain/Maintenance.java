package dev.sinkwell.maintain;

import static java.util.stream.Collectors.toMap;

import dev.sinkwell.config.Settings;
import dev.sinkwell.maintain.backup.Backups;
import dev.sinkwell.maintain.merge.DeadLetterLookup;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.report.RunLog;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.schedule.Schedule;
import dev.sinkwell.maintain.schedule.TableSchedule;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.remote.Deadline;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One run over every table: read its metadata, schedule, merge, and then what follows a merge. One table's failure stops no other. */
public final class Maintenance {
    private static final int PASS_ATTEMPTS = 3;

    private final Warehouse warehouse;
    private final Settings settings;
    private final Clock clock;

    private final DeadLetterLookup letters;

    public Maintenance(Warehouse warehouse, Settings settings, Clock clock, DeadLetterLookup letters) {
        this.letters = letters;
        this.warehouse = warehouse;
        this.settings = settings;
        this.clock = clock;
    }

    /** Tables that are due and have not been started by the deadline are postponed, and go first next time. */
    public Report run(Mode mode, Instant deadline) {
        return run(mode, deadline, table -> true);
    }

    public Report run(Mode mode, Instant deadline, Predicate<Names> which) {
        Plans plans = new Plans(new Catalog(warehouse), settings);
        try (TableThreads threads = new TableThreads(settings)) {
            List<TableMetadata> tables = readMetadata(plans, which, threads, deadline);
            // What a user asks for by hand is counted, but not refused.
            Schedule schedule = schedule(tables, mode == Mode.DUE ? settings.budget() : OptionalLong.empty());
            MergeQueue queue = new MergeQueue(plans, schedule, threads, clock, mode, deadline);
            List<TableResult> done = queue.run(tables);
            // Only these modes see every table.
            if (mode == Mode.DUE || mode == Mode.FULL) {
                done = againIfOvertaken(done, queue, all -> settleSnapshots(all, queue, plans, threads));
                done = againIfOvertaken(done, queue, all -> settleDoubts(all, mode, threads));
                done = threads.map(done, table -> Deadline.until(deadline, () -> backUp(table, plans)));
            } else if (mode == Mode.NOW) {
                done = threads.map(
                        done,
                        table -> table.after((session, report) -> DoubtPass.withoutCured(session, report, clock)));
            }
            done = queue.merge(done, table -> table.report().outcome() == TableReport.Outcome.POSTPONED);
            done = threads.mapWithoutJobs(done, table -> table.finished(clock));
            if (mode != Mode.PREPARE) {
                new RunLog(warehouse, clock)
                        .add(done.stream()
                                .map(table -> new RunLog.Entry(
                                        table.report(), table.session().account.bytesBilledFor("merge")))
                                .toList());
            }
            return new Report(done.stream().map(TableResult::report).toList());
        }
    }

    /** For a command that cannot go on unless these tables are merged. */
    public void runOrThrow(Mode mode, Predicate<Names> which) {
        for (TableReport table : run(mode, Instant.MAX, which).tables()) {
            if (table.error() != null) {
                throw new StoreException(table.table() + ": " + table.error(), null);
            }
        }
    }

    /** What a run would decide now, by the tables' names. It starts no job. */
    public Map<String, TableSchedule> forecast() {
        try (TableThreads threads = new TableThreads(settings)) {
            List<TableMetadata> tables =
                    readMetadata(new Plans(new Catalog(warehouse), settings), table -> true, threads, Instant.MAX);
            Schedule schedule = schedule(tables, settings.budget());
            return tables.stream()
                    .collect(toMap(
                            metadata -> metadata.names().table(), metadata -> schedule.forTable(metadata.load())));
        }
    }

    private List<TableMetadata> readMetadata(
            Plans plans, Predicate<Names> which, TableThreads threads, Instant deadline) {
        return threads.mapWithoutJobs(
                plans.catalog().tables().stream().filter(which).toList(),
                names -> Deadline.until(deadline, () -> TableMetadata.of(plans, names, clock.instant())));
    }

    private Schedule schedule(List<TableMetadata> tables, OptionalLong budget) {
        return new Schedule(budget, tables.stream().map(TableMetadata::load).toList(), clock.instant());
    }

    /** The run that came in between may judge nothing, or be killed, so this one does not leave its pass to it. */
    private static List<TableResult> againIfOvertaken(
            List<TableResult> tables, MergeQueue queue, UnaryOperator<List<TableResult>> pass) {
        List<TableResult> done = pass.apply(tables);
        for (int attempt = 1; attempt < PASS_ATTEMPTS && done.stream().anyMatch(TableResult::canCatchUp); attempt++) {
            done = pass.apply(queue.merge(done, TableResult::canCatchUp));
        }
        return done;
    }

    /** A snapshot's rows may still be arriving, and the signal that asked for it may be in any table, so none may wait. */
    private List<TableResult> settleSnapshots(
            List<TableResult> merged, MergeQueue queue, Plans plans, TableThreads threads) {
        SnapshotPass asTheyStand = new SnapshotPass(merged, plans, letters, clock);
        List<TableResult> all = queue.merge(merged, table -> asTheyStand.awaits(table) && table.canBeMerged());
        SnapshotPass snapshots = new SnapshotPass(all, plans, letters, clock);
        List<TableResult> judged = threads.map(all, table -> table.after(snapshots::after));
        // Rows that vanished under a table's old name no longer count against its later snapshots.
        return judged.stream().anyMatch(table -> table.session().hasCopied())
                ? settleSnapshots(judged, queue, plans, threads)
                : judged;
    }

    private List<TableResult> settleDoubts(List<TableResult> tables, Mode mode, TableThreads threads) {
        DoubtPass doubts =
                new DoubtPass(tables.stream().map(TableResult::session).toList(), clock, mode == Mode.FULL);
        return threads.map(tables, table -> table.after(doubts::after));
    }

    private TableResult backUp(TableResult table, Plans plans) {
        return table.after((session, report) ->
                new Backups(session, plans, clock).after(report).with(report.doubts()));
    }
}
