package dev.sinkwell.maintain.backup;

import dev.sinkwell.config.BackupSettings.Schedule;
import dev.sinkwell.config.Settings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.CloudStorage;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.JobException;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes the backups of one table that are due. Finding that none is costs no query. */
public final class Backups {
    private final TableSession session;
    private final Plans plans;
    private final Settings settings;
    private final Clock clock;

    public Backups(TableSession session, Plans plans, Clock clock) {
        this.session = session;
        this.plans = plans;
        this.clock = clock;
        settings = plans.settings();
    }

    /** Adds to the report of the table's merge, whose outcome stands whatever happens here. */
    public TableReport after(TableReport merge) {
        long start = System.nanoTime();
        List<String> errors = new ArrayList<>(Stream.ofNullable(merge.error()).toList());
        for (Schedule schedule : schedules()) {
            try {
                takeIfDue(schedule, merge.outcome());
            } catch (RuntimeException e) {
                String what = "the " + schedule.kind().code() + " to " + schedule.place();
                if (e instanceof JobException late && !late.job().isDone()) {
                    // The run that finds the job ended reports it if it failed.
                    session.note(what + " had not ended at the deadline");
                } else {
                    errors.add(what + " failed: " + Log.describe(e));
                }
            }
        }
        return session.report(
                merge.outcome(),
                merge.time().plusNanos(System.nanoTime() - start),
                errors.isEmpty() ? null : String.join("; ", errors));
    }

    private List<Schedule> schedules() {
        if (session.isOutOfTime()
                || settings.scopes().values().stream()
                        .allMatch(table -> table.backups().schedules().isEmpty())) {
            return List.of();
        }
        try {
            return plans.remembered(session.names)
                    .map(plan -> plan.settings().backups().schedules())
                    .orElse(List.of());
        } catch (StoreException reportedByTheMerge) {
            return List.of();
        }
    }

    private void takeIfDue(Schedule schedule, TableReport.Outcome merge) {
        if (settings.isLocal()) {
            session.note("backups are taken only on BigQuery; to keep the local warehouse, copy its folder");
            return;
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        BackupState before = BackupState.read(session.warehouse, session.names, schedule);
        if (session.isOutOfTime() || !before.isDue(schedule, now) || isUnchanged(merge, before, schedule, now)) {
            return;
        }
        Plan plan = plans.read(session.names).orElseThrow(() -> new TableChangedException(session.names.log()));
        TableId table = TableId.of(session.names.table());
        BackupPlace place =
                new BackupPlace(schedule, table.datasetOr(settings.bigQuery().dataset()), table.name(), now);
        BackupStatements sql = new BackupStatements(plan, session.warehouse, place);
        // Also beforehand, for a table whose exports always end after the deadline.
        removeOldExports(place);
        if (!session.isOutOfTime() && claim(sql, before, schedule)) {
            take(sql, BackupStatements.parts(session.warehouse, plan.names()), place);
        }
    }

    private boolean isUnchanged(TableReport.Outcome merge, BackupState before, Schedule schedule, Instant now) {
        Instant merged = merge == TableReport.Outcome.IDLE ? session.state().lastRun() : null;
        // The margin is for a merge that started before the backup, and ended after it.
        return merged != null && before.stillCovers(merged.plus(settings.maintenanceDeadline()), schedule, now);
    }

    /** False if another run came first. */
    private boolean claim(BackupStatements sql, BackupState before, Schedule schedule) {
        try {
            session.run("backup", sql.claim(before));
            return true;
        } catch (StoreException e) {
            if (BackupState.read(session.warehouse, session.names, schedule).attempts() == before.attempts()) {
                throw e;
            }
            return false;
        }
    }

    private void take(BackupStatements sql, Map<String, TableDefinition> parts, BackupPlace place) {
        if (!place.isSnapshot()) {
            parts.values().forEach(this::noteColumnsLeftOut);
        }
        session.run("backup", sql.take(parts));
        removeOldExports(place);
    }

    private void removeOldExports(BackupPlace place) {
        if (place.isSnapshot()) {
            return;
        }
        try {
            new OldExports(new CloudStorage(settings.storageEndpoint(), settings.retryFor()), place)
                    .remove(session::isOutOfTime);
        } catch (StoreException e) {
            session.note("old exports are kept until the next one: " + Log.describe(e));
        }
    }

    private void noteColumnsLeftOut(TableDefinition table) {
        table.columns().stream()
                .filter(column -> !BackupStatements.isExported(column.type()))
                .forEach(column -> session.note("exports leave out column " + column.name() + " of " + table.name()
                        + ", whose type Sinkwell does not know"));
    }
}
