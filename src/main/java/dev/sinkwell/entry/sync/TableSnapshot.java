package dev.sinkwell.entry.sync;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sinkwell.change.Phase;
import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.entry.sync.event.Generated;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.event.Place;
import dev.sinkwell.entry.sync.event.RowLayout;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.operate.capture.CatalogTable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One attempt at one table's snapshot. Its last row says that it is whole, and so waits until that is known. */
final class TableSnapshot {
    final TrackedTable tracked;
    private final Run run;
    private final CatalogTable table;
    private final Outbox outbox;
    private final Place start;
    private final String digest;
    private @Nullable RowLayout layout;
    private @Nullable Captured held;
    private long rows;

    TableSnapshot(Run run, TrackedTable tracked, Outbox outbox, Place start) {
        this.run = run;
        this.tracked = tracked;
        this.outbox = outbox;
        this.start = start;
        table = tracked.table;
        digest = table.streams() ? "" : run.database().digest(table);
    }

    void add(Captured record) {
        if (layout == null) {
            layout = new RowLayout(
                    table,
                    requireNonNull(record.row()).schema(),
                    Maps.uniqueIndex(table.columns(), CatalogTable.Column::name),
                    Generated.of(run.database(), table, CatalogTable.Column::name));
        }
        sendHeld(Phase.SNAPSHOT);
        held = record;
        run.progress().snapshot(table, ++rows);
    }

    /** Has the warehouse remove the rows that the snapshot lacks. All of its other rows must have been sent. */
    void end() {
        sendHeld(tracked.guarded ? Phase.TABLE_END : run.target().isRemote() ? Phase.PUBLISHED_END : Phase.WHOLE_END);
        boolean mayHaveRows = rows > 0
                || run.target().isRemote()
                || run.target().hasLog(run.database().sourceOf(table));
        boolean keepsOlderRows =
                !run.settings().table(run.database().sourceOf(table)).removesVanishedRows();
        if (mayHaveRows && (table.isNumbered() || (rows == 0 && !keepsOlderRows))) {
            outbox.truncate(table, start);
        }
    }

    /** For when all of it is stored. */
    void record() {
        run.progress()
                .say(String.format(
                        Locale.ROOT,
                        "%s: read %,d %s, since %s",
                        table.qualified(),
                        rows,
                        rows == 1 ? "row" : "rows",
                        tracked.due));

        // The rows were read at some time between the two.
        tracked.digest = digest.isEmpty() || digest.equals(run.database().digest(table)) ? digest : "";
        tracked.due = "";
        tracked.guarded = false;
        tracked.cascaded = false;
    }

    /** Numbered rows are no versions of each other, so nothing is concluded from them but by the truncate. */
    private void sendHeld(Phase phase) {
        if (held != null) {
            Place place = new Place(start.epoch(), start.time(), table.isNumbered() ? Phase.SIGNALLED : phase, rows);
            outbox.row(held, requireNonNull(layout), start.epoch(), place);
        }
    }
}
