package dev.sinkwell.maintain.plan;

import com.google.common.collect.Comparators;
import dev.sinkwell.maintain.timeline.Timeline;
import dev.sinkwell.maintain.timeline.TimelineText;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The row of {@code _cdc_state_<t>}.
 *
 * @param runs counts merges; a merge goes ahead only if it is still what was read
 * @param identity and {@code recipe}: what the tables were built with; empty before the first merge
 * @param seenRows how many log rows the last merge saw in the part that the next will read again
 * @param truncated the token of the newest truncate, or empty
 * @param trimmed whether cleanup has removed changes that only this key made unnecessary
 * @param expired whether the log once had an expiration, which it may no longer show
 * @param filledThrough and {@code filledRows}: the checkpoint and the rows seen of the copy from the version before
 * @param newestMove no change with a higher token bears on a key change; empty if there is none, null until a run has looked
 * @param doubts as JSON, or empty
 * @param hasTombstones false only where it is known that there are none, so that a merge need not read them
 */
public record State(
        long runs,
        String identity,
        String recipe,
        @Nullable Instant checkpoint,
        @Nullable Instant lastRun,
        long seenRows,
        @Nullable Instant newestRow,
        String truncated,
        @Nullable Instant cleanedAt,
        @Nullable Instant cleanedThrough,
        boolean trimmed,
        boolean expired,
        @Nullable Instant filledThrough,
        long filledRows,
        @Nullable String newestMove,
        Timeline timeline,
        String doubts,
        boolean hasTombstones,
        boolean isOfFirstFormat) {
    public static final int FORMAT = 2;

    /** Format 1 lacks these. */
    private static final List<Column> LATER_COLUMNS = List.of(
            new Column("newest_move", ColumnType.STRING),
            new Column("timeline", ColumnType.STRING),
            new Column("doubts", ColumnType.STRING),
            new Column("has_tombstones", ColumnType.BOOL),
            new Column("restamped_at", ColumnType.TIMESTAMP));

    public static Optional<State> read(Warehouse warehouse, Names names) {
        return warehouse.onlyRow(names.state()).map(row -> {
            if (row.count("format_version") > FORMAT) {
                throw new StoreException(names.state() + " was written by a newer Sinkwell; upgrade to use it", null);
            }
            return new State(
                    row.count("runs"),
                    row.text("built_by"),
                    row.text("built_as"),
                    row.instant("checkpoint"),
                    row.instant("last_run"),
                    row.count("seen_rows"),
                    row.instant("newest_row"),
                    row.text("newest_truncate"),
                    row.instant("cleaned_at"),
                    row.instant("cleaned_through"),
                    Boolean.TRUE.equals(row.get("trimmed")),
                    Boolean.TRUE.equals(row.get("expired")),
                    row.instant("filled_through"),
                    row.count("filled_rows"),
                    (String) row.get("newest_move"),
                    timeline(row, names),
                    row.text("doubts"),
                    !Boolean.FALSE.equals(row.get("has_tombstones")),
                    row.count("format_version") < FORMAT);
        });
    }

    /** The {@code _cdc_merged_at} of a merge that starts then. It rises with each, even if the clock does not. */
    public Instant nextStamp(Instant started) {
        return lastRun == null ? started : Comparators.max(started, lastRun.plus(1, ChronoUnit.MICROS));
    }

    public boolean hasMoves() {
        return newestMove != null && !newestMove.isEmpty();
    }

    /** Gives a state table of format 1 the columns that a statement is about to set. */
    public void upgrade(Warehouse warehouse, Names names) {
        TableDefinition table =
                isOfFirstFormat ? warehouse.describe(names.state()).orElse(null) : null;
        if (table != null
                && !table.lacking(LATER_COLUMNS).isEmpty()
                && !warehouse.update(table, table.including(LATER_COLUMNS))) {
            throw new TableChangedException(names.state());
        }
    }

    private static Timeline timeline(ResultRow row, Names names) {
        try {
            return TimelineText.read(row.text("timeline"));
        } catch (IOException e) {
            throw new StoreException(
                    "the timeline in " + names.state()
                            + " is damaged; set it to '', and the next run works it out again",
                    e);
        }
    }

    public static String markExpired(Dialect sql, Names names) {
        return Templates.render("state-expired", Map.of("state", sql.table(names.state())));
    }

    /** Whether expiry may have removed changes of any kind from this log. */
    public boolean mayHaveExpired(TableDefinition log) {
        Layout layout = log.layout();
        return expired || (layout != null && layout.expiration() != null);
    }
}
