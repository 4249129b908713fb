package dev.sinkwell.entry.sync;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.entry.sync.engine.Engine;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.event.Place;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.Drift;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Takes the snapshots that are due, in an epoch of their own. A table stays due until all of its snapshot is stored. */
final class Snapshots {
    /** Ending a snapshot takes a look at the catalog and a save, which small tables share. */
    private static final Duration END_TOGETHER = Duration.ofSeconds(5);

    private final Run run;
    private final Outbox outbox;
    private final Place start;
    private final Stopwatch sinceLeaseUsed = Stopwatch.createStarted();
    private final List<TableSnapshot> read = new ArrayList<>();

    /** {@code time} is that of the last marker, so that no change which follows is older. */
    Snapshots(Run run, Instant time) {
        this.run = run;
        outbox = run.newOutbox();
        start = Place.startOf(run.state().nextEpoch(), time);
        run.state().overlaps = true;
        run.save();
    }

    void take(List<TrackedTable> due) throws InterruptedException {
        Map<List<String>, TableSnapshot> withRows = new LinkedHashMap<>();
        for (TrackedTable tracked : due) {
            awaitUncapturedWrites(tracked.table);
            TableSnapshot snapshot = new TableSnapshot(run, tracked, outbox, start);
            if (!run.database().isEmpty(tracked.table)) {
                withRows.put(tracked.table.nameParts(), snapshot);
            } else if (!tracked.guarded) {
                read.add(snapshot);
            }
        }
        endThoseRead();
        if (!withRows.isEmpty()) {
            read(withRows);
            endThoseRead();
        }
    }

    private void awaitUncapturedWrites(CatalogTable table) throws InterruptedException {
        for (int waits = 0; run.database().hasUncapturedWrites(run.state().reader, table); waits++) {
            if (waits == 10) {
                run.progress()
                        .say(table.qualified()
                                + ": waiting for a transaction that wrote to it before it was published");
            }
            Thread.sleep(200);
        }
    }

    /** The engine reads one table after another, and reports a table's end before its last row. */
    private void read(Map<List<String>, TableSnapshot> snapshots) throws InterruptedException {
        List<CatalogTable> tables = snapshots.values().stream()
                .map(snapshot -> snapshot.tracked.table)
                .toList();
        Stopwatch sinceEnded = Stopwatch.createStarted();
        try (Engine engine = new Engine(run.address(), run.properties().forSnapshot(tables))) {
            TableSnapshot current = null;
            for (Captured.Kind kind = null; kind != Captured.Kind.SNAPSHOT_END; ) {
                keepLease();
                Captured record = engine.next();
                kind = record == null ? null : record.kind();
                if (record == null || kind != Captured.Kind.CHANGE) {
                    continue;
                }
                TableSnapshot snapshot = requireNonNull(snapshots.get(record.tableName()));
                if (current != null && !snapshot.equals(current)) {
                    read.add(current);
                }
                current = snapshot;
                current.add(record);
                if (!read.isEmpty() && sinceEnded.elapsed().compareTo(END_TOGETHER) >= 0) {
                    endThoseRead();
                    sinceEnded.reset().start();
                }
            }
            if (current != null) {
                read.add(current);
            }
        }
    }

    /** MySQL closes a connection that has been idle for long. */
    private void keepLease() {
        if (sinceLeaseUsed.elapsed(TimeUnit.MINUTES) > 0) {
            run.database().identity();
            sinceLeaseUsed.reset().start();
        }
    }

    /** A table that a statement has changed meanwhile may have been read under another's name, or as empty. */
    private void endThoseRead() {
        if (read.isEmpty()) {
            return;
        }
        Map<String, CatalogTable> now = Maps.uniqueIndex(run.catalog().all(), CatalogTable::id);
        read.removeIf(snapshot -> {
            CatalogTable table = now.get(snapshot.tracked.table.id());
            return table == null || Drift.between(snapshot.tracked.table, table).isPresent();
        });
        outbox.flush();
        read.forEach(TableSnapshot::end);
        outbox.flush();
        read.forEach(TableSnapshot::record);
        read.clear();
        run.save();
    }
}
