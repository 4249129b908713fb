package dev.sinkwell.entry.sync;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.sync.engine.ConnectorProperties;
import dev.sinkwell.entry.sync.engine.Engine;
import dev.sinkwell.entry.sync.event.Target;
import dev.sinkwell.entry.sync.state.State;
import dev.sinkwell.entry.sync.state.StateFile;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.operate.Shell;
import dev.sinkwell.operate.capture.Drift;
import dev.sinkwell.operate.capture.Session;
import dev.sinkwell.operate.capture.SourceChecks;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.telemetry.Log;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One source's sync, from taking its lease to giving it up. */
public final class Sync implements AutoCloseable {
    /** Enough for a snapshot, one more after a statement has spoilt it, and the changes that were made meanwhile. */
    private static final int MOST_ROUNDS = 5;

    private final Run run;
    private final State state;
    private final SourceDatabase database;
    private final Tracking tracking;
    private final List<String> resnapshots = new ArrayList<>();
    private final Set<Finding> said = new HashSet<>();
    private Map<String, Finding> problems = Map.of();
    private @Nullable LogReader log;
    private boolean firstRound = true;
    private boolean hasStreamed;
    private boolean snapshotFailed;
    private boolean unloggedIsDue;

    private Sync(Run run) {
        this.run = run;
        state = run.state();
        database = run.database();
        tracking = new Tracking(run);
    }

    /** Without a {@code name}, the source is named after its database. */
    public static Sync open(
            Address address, @Nullable String name, Settings settings, Target target, Progress progress) {
        SourceDatabase database = SourceDatabase.open(address, settings, name);
        try {
            StateFile file = new StateFile(settings, database.name());
            if (!database.lease(file.read().reader)) {
                throw new StoreException(
                        "another sync is reading " + database.name() + " into this warehouse; wait until it has ended",
                        null);
            }
            State state = file.read();
            boolean isAnother = !state.identity.isEmpty()
                    && !state.identity.equals(database.identity())
                    && !state.address.equals(address.server().toString());
            if (isAnother && name == null) {
                throw new SettingsException(
                        "this warehouse has the tables of another server's " + database.name() + ", at "
                                + state.address + "; if this one has taken its place, say so with --name "
                                + Shell.quoted(database.name())
                                + ", and otherwise give it a --name of its own");
            }
            ConnectorProperties properties = new ConnectorProperties(address, database, state.reader, settings);
            return new Sync(new Run(address, settings, database, properties, file, state, target, progress));
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
    }

    /** Removes the slot, the publication and the state, and returns the source's name. */
    public String forget() {
        database.forget(state.reader);
        run.file().delete();
        return database.name();
    }

    /** Throws unless changes can be read. It is also what reports the slots' sizes. */
    public void check() {
        List<Finding> findings = database.check();
        findings.stream()
                .filter(finding -> finding.verdict() == Finding.Verdict.WARNING)
                .forEach(this::sayOnce);
        String failures =
                findings.stream().filter(Finding::isFailed).map(Sync::describe).collect(joining("\n"));
        if (!failures.isEmpty()) {
            throw new SettingsException(failures);
        }
    }

    /** Finds the place in the log to go on from. The tables that are named are read again. */
    public void start(List<String> resnapshots) {
        this.resnapshots.addAll(resnapshots);
        tracking.sendStatements();
        state.address = run.address().server().toString();
        if (!state.identity.equals(database.identity())) {
            state.tables.forEach(tracked ->
                    tracked.guarded = run.target().isRemote() || run.target().hasLog(database.sourceOf(tracked.table)));
            startAfresh("this is another server or database than before");
        } else if (state.position.isEmpty()) {
            startAfresh("the last start was interrupted");
        } else {
            database.lossOf(state.reader, state.position).ifPresent(this::startAfresh);
        }
    }

    /** The state is saved first, so that no crash leaves a new slot with the old position, or one that nothing remembers. */
    private void startAfresh(String reason) {
        if (!state.tables.isEmpty()) {
            run.progress().warn(reason + ", so changes may have been missed; every table is read again");
        }
        state.tables.forEach(tracked -> tracked.dueBecause("changes may have been missed"));
        state.identity = database.identity();
        state.position = Map.of();
        state.schemaHistory = List.of();
        state.missedStatements = true;
        state.nextEpoch();
        run.save();
        state.position = database.startAfresh(state.reader);
    }

    /**
     * Stores all that the source has committed so far, and returns whether every table got that far.
     *
     * @param withUnlogged whether to look at the tables whose changes are not in the log, which takes reading them
     */
    public boolean catchUp(boolean withUnlogged) throws InterruptedException {
        unloggedIsDue |= withUnlogged;
        hasStreamed = false;
        boolean settled = false;
        for (int round = 1; round <= MOST_ROUNDS && !settled; round++) {
            try {
                settled = round(round < MOST_ROUNDS);
            } catch (Session.Failure | Engine.Failure e) {
                closeLog();
                boolean ofSchema = e instanceof Engine.Failure failure && failure.isOfSchema();
                boolean ofStatement =
                        e instanceof Session.Failure failure && (failure.isOfMissingName() || failure.isCancellation());
                if (round == MOST_ROUNDS || !(ofSchema || ofStatement)) {
                    throw e;
                }
                if (ofSchema) {
                    startAfresh("a statement in the binlog could not be followed");
                }
            }
        }
        run.progress().clear();
        List<TrackedTable> behind = due();
        behind.forEach(tracked -> sayOnce(Finding.failed(
                tracked.table.qualified(),
                tracked.guarded
                        ? "it is empty in the source, but the warehouse has rows that may be another database's"
                        : "its snapshot could not be finished",
                tracked.guarded
                        ? "if it is to be emptied, run sync with --resnapshot "
                                + Shell.quoted(tracked.table.qualified())
                        : "the next run tries again")));
        if (!hasStreamed) {
            sayOnce(Finding.failed("source tables", "they were altered all the time", "the next run tries again"));
        }
        return hasStreamed && behind.isEmpty() && problems.isEmpty();
    }

    /** Returns whether nothing is left for another round. */
    private boolean round(boolean withSnapshots) throws InterruptedException {
        SourceDatabase.Tables tables = run.catalog();
        if (database.capture(state.reader, tables)) {
            tables = run.catalog();
        }
        SourceDatabase.Marker marker = database.mark(state.reader);
        if (!Drift.isNone(tables.all(), run.catalog().all())) {
            return false;
        }
        problems = tables.problems();
        SourceChecks.about(tables).forEach(this::sayOnce);
        CatalogChange catalog = new CatalogChange(state.tables, tables.all());
        if (firstRound) {
            tracking.findMissingLogs(catalog, problems.keySet());
        }
        LogReader reader = log != null ? log : new LogReader(run);
        log = reader;
        reader.readTo(marker, catalog);
        hasStreamed = true;
        boolean overlapped = state.overlaps;
        state.overlaps = reader.mayHaveFetchedValues();
        boolean hasStatements = tracking.adopt(catalog, marker.time(), firstRound);
        if (firstRound || overlapped || hasStatements || reader.isCheckpointDue()) {
            reader.checkpoint();
        }
        tracking.sendStatements();
        firstRound = false;
        resnapshots.forEach(tracking::resnapshot);
        resnapshots.clear();
        if (unloggedIsDue) {
            tracking.findUnloggedChanges(problems.keySet());
            unloggedIsDue = false;
        }
        List<TrackedTable> due = due().stream().filter(this::canBeRead).toList();
        if (overlapped || !due.isEmpty()) {
            closeLog();
        }
        if (withSnapshots && !due.isEmpty()) {
            snapshot(due, marker.time());
        }
        return due.isEmpty();
    }

    private List<TrackedTable> due() {
        return state.tables.stream()
                .filter(tracked -> tracked.needsSnapshot() && !problems.containsKey(tracked.table.id()))
                .toList();
    }

    /** A table's changes must be captured from before its snapshot. */
    private boolean canBeRead(TrackedTable tracked) {
        return (!tracked.table.streams() || !tracked.table.storage().capture().isEmpty())
                && !(tracked.guarded && database.isEmpty(tracked.table));
    }

    /** After a failure each table is read alone, so that it holds no other's lock and keeps no other from being read. */
    @SuppressWarnings("try") // the watch works in the background
    private void snapshot(List<TrackedTable> due, Instant time) throws InterruptedException {
        for (List<TrackedTable> together : Lists.partition(due, snapshotFailed ? 1 : due.size())) {
            try (SourceWatch watch = new SourceWatch(run)) {
                new Snapshots(run, time).take(together);
            } catch (Engine.Failure e) {
                run.progress().warn("a snapshot was broken off: " + e.getMessage());
                snapshotFailed = true;
            }
        }
    }

    /** Returns whether a doubt has made a snapshot due. */
    public boolean cure() {
        return tracking.cure();
    }

    /** For monitoring: the slots' sizes now, and whether every table has caught up. */
    public void report(boolean complete) {
        check();
        if (complete) {
            Log.event("synced", Map.of("source", database.name()));
        }
    }

    /** Saves the position, and lets the source give up all log before it. */
    public void finish() {
        closeLog();
        run.save();
        database.confirm(state.reader, state.position);
    }

    private void sayOnce(Finding finding) {
        if (said.add(finding)) {
            if (finding.isFailed()) {
                run.progress().fail(describe(finding));
            } else {
                run.progress().warn(describe(finding));
            }
        }
    }

    private static String describe(Finding finding) {
        return finding.check() + ": " + finding.detail() + (finding.fix() == null ? "" : ". Fix: " + finding.fix());
    }

    private void closeLog() {
        if (log != null) {
            log.close();
            log = null;
        }
    }

    @Override
    public void close() {
        try (database) {
            closeLog();
            run.progress().clear();
        }
    }
}
