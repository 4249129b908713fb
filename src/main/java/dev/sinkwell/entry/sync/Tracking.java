package dev.sinkwell.entry.sync;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.event.Place;
import dev.sinkwell.entry.sync.state.State;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.Drift;
import dev.sinkwell.table.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the state's tables in step with the catalog, and finds out which of them need a snapshot. */
record Tracking(Run run) {
    /** Those that a snapshot of the table closes. */
    private static final Set<Doubt.Kind> CURABLE = Sets.immutableEnumSet(
            Doubt.Kind.CONNECTOR_GAP,
            Doubt.Kind.TRIMMED_LOG,
            Doubt.Kind.GENERATED_COLUMN,
            Doubt.Kind.RENAMED_COLUMN,
            Doubt.Kind.REPLACED_COLUMN,
            Doubt.Kind.UNKNOWN_DEFAULT,
            Doubt.Kind.RENAMED_TABLE,
            Doubt.Kind.UNKNOWN_STATEMENT);

    /** For when the log has been read up to the catalog's marker. Returns whether the state must be saved before it goes on. */
    boolean adopt(CatalogChange catalog, Instant time, boolean firstRound) {
        State state = run.state();
        List<String> statements = new ArrayList<>();
        Outbox outbox = run.newOutbox();
        if (state.missedStatements || run.address().isPostgreSql()) {
            Supplier<Place> place = Suppliers.memoize(() -> Place.startOf(state.nextEpoch(), time));
            for (TrackedTable tracked : catalog.was()) {
                if (run.settings().transforms().includes(sourceOf(tracked))) {
                    catalog.statementAbout(tracked)
                            .ifPresent(sql -> statements.add(outbox.asEvent(tracked.table, sql, place.get())));
                }
            }
        }
        for (CatalogTable table : catalog.now()) {
            // A table that a run starts by reading again may be gone from the warehouse, with its comments.
            TrackedTable tracked = catalog.predecessor(table);
            Map<String, String> comments =
                    catalog.commentsOn(table, firstRound && tracked != null && tracked.needsSnapshot());
            if (!comments.isEmpty()) {
                statements.add(outbox.asEvent(table, comments, Place.startOf(state.epoch, time)));
            }
        }
        state.unsent = statements;
        state.missedStatements = false;
        state.tables = catalog.now().stream()
                .map(table -> follow(catalog.predecessor(table), table))
                .toList();
        return !statements.isEmpty();
    }

    private TrackedTable follow(@Nullable TrackedTable tracked, CatalogTable table) {
        if (tracked == null) {
            TrackedTable added = new TrackedTable(table);
            added.dueBecause("it is new here");
            added.guarded = run.target().hasLog(sourceOf(added));
            return added;
        }
        Drift.between(tracked.table, table).ifPresent(tracked::dueBecause);
        tracked.table = table;
        return tracked;
    }

    void sendStatements() {
        if (!run.state().unsent.isEmpty()) {
            Outbox outbox = run.newOutbox();
            run.state().unsent.forEach(outbox::line);
            outbox.flush();
            run.state().unsent = List.of();
            run.save();
        }
    }

    /** Of the tables whose changes the log does not show. */
    @SuppressWarnings("try") // the watch works in the background
    void findUnloggedChanges(Set<String> unreadable) {
        boolean anyCopied = run.state().tables.stream().anyMatch(tracked -> !tracked.table.streams());
        try (SourceWatch watch = anyCopied ? new SourceWatch(run) : null) {
            for (TrackedTable tracked : run.state().tables) {
                if (tracked.cascaded) {
                    tracked.dueBecause("a foreign key's action, which the binlog does not show, may have changed it");
                }
                if (!tracked.table.streams()
                        && !tracked.needsSnapshot()
                        && !unreadable.contains(tracked.table.id())
                        && !run.database().digest(tracked.table).equals(tracked.digest)) {
                    tracked.dueBecause("its rows have changed");
                }
            }
        }
    }

    /** Of the tables that are still in the catalog as they were. */
    void findMissingLogs(CatalogChange catalog, Set<String> unreadable) {
        for (TrackedTable tracked : catalog.was()) {
            CatalogTable now = catalog.successor(tracked);
            if (now != null
                    && !tracked.needsSnapshot()
                    && !unreadable.contains(now.id())
                    && !run.target().isRemote()
                    && !run.target().hasLog(sourceOf(tracked))
                    && !run.database().isEmpty(now)) {
                tracked.dueBecause("the warehouse does not have it yet");
            }
        }
    }

    /** Takes a table's name in the source, with its schema or without, or that in the warehouse. The user's word lifts the guard. */
    void resnapshot(String name) {
        List<TrackedTable> named = run.state().tables.stream()
                .filter(tracked -> Stream.of(tracked.table.qualified(), tracked.table.name(), nameInWarehouse(tracked))
                        .anyMatch(name::equalsIgnoreCase))
                .toList();
        if (named.isEmpty()) {
            throw new SettingsException("--resnapshot names " + name + ", but sync reads no such table; it reads "
                    + run.state().tables.stream()
                            .map(tracked -> tracked.table.qualified())
                            .collect(joining(", ")));
        }
        for (TrackedTable tracked : named) {
            tracked.due = "that was asked for";
            tracked.guarded = false;
        }
    }

    /** Returns whether a snapshot has become due. Each doubt gets one. */
    boolean cure() {
        boolean any = false;
        for (TrackedTable tracked : run.state().tables) {
            for (Doubt doubt : run.target().doubts(sourceOf(tracked))) {
                if (CURABLE.contains(doubt.kind()) && tracked.doubts.add(doubt.id())) {
                    tracked.dueBecause("it has a doubt (" + doubt.kind().code() + ")");
                    any = true;
                }
            }
        }
        return any;
    }

    private String nameInWarehouse(TrackedTable tracked) {
        return Names.of(run.settings(), sourceOf(tracked)).table();
    }

    private SourceTable sourceOf(TrackedTable tracked) {
        return run.database().sourceOf(tracked.table);
    }
}
