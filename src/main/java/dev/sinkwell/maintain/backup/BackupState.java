package dev.sinkwell.maintain.backup;

import dev.sinkwell.config.BackupSettings;
import dev.sinkwell.config.BackupSettings.Schedule;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One kind's part of the row of {@code _cdc_backups_<t>}. That is a table of its own because a log without a key has no
 * state, and so that a backup never gets in a merge's way.
 *
 * @param attempts counts starts; one goes ahead only if it is still what was read
 * @param startedAt the newest attempt
 * @param takenAt and {@code keptUntil}: of the newest whole backup
 */
public record BackupState(
        long attempts,
        @Nullable Instant startedAt,
        @Nullable Instant takenAt,
        @Nullable Instant keptUntil) {
    static final int FORMAT = 1;

    /** Scheduler's ticks wander a little, and a backup should not miss the one that is meant for it. */
    private static final Duration TICK_SLACK = Duration.ofSeconds(30);

    /** Backups in another place than the schedule's do not count. */
    public static BackupState read(Warehouse warehouse, Names names, Schedule schedule) {
        ResultRow row = warehouse.onlyRow(names.backups()).orElse(new ResultRow(Map.of()));
        if (row.count("format_version") > FORMAT) {
            throw new StoreException(names.backups() + " was written by a newer Sinkwell; upgrade to use it", null);
        }
        String kind = schedule.kind().code();
        long attempts = row.count(kind + "_attempts");
        return row.text(kind + "_place").equals(schedule.place())
                ? new BackupState(
                        attempts,
                        row.instant(kind + "_started_at"),
                        row.instant(kind + "_taken_at"),
                        row.instant(kind + "_kept_until"))
                : new BackupState(attempts, null, null, null);
    }

    /** An attempt that failed, or is still running, holds the next one back for an hour. */
    public boolean isDue(Schedule schedule, Instant now) {
        Instant soon = now.plus(TICK_SLACK);
        return (takenAt == null || soon.isAfter(takenAt.plus(schedule.interval())))
                && (startedAt == null || soon.isAfter(startedAt.plus(BackupSettings.SHORTEST_INTERVAL)));
    }

    public boolean isUnfinished() {
        return startedAt != null && !startedAt.equals(takenAt);
    }

    /** Whether the newest backup holds a table that last changed then, and outlasts the next two intervals. */
    public boolean stillCovers(Instant changed, Schedule schedule, Instant now) {
        return takenAt != null
                && keptUntil != null
                && takenAt.isAfter(changed)
                && keptUntil.isAfter(now.plus(schedule.interval().multipliedBy(2)));
    }
}
