package dev.sinkwell.operate.migrate;

import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.maintain.derived.Aliases;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.plan.Tail;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.sql.merge.BackfillStatements;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Identity;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves one table to a new version while changes keep arriving. Maintenance does the copying; this class starts it,
 * says how far it has got, and points the table's name at either version.
 */
public final class Migration {

    /** How the new version differs. Columns are named as the new version has them, except in {@code renamed}. */
    public record Changes(
            Map<String, ColumnType> types, Map<String, String> renamed, List<String> dropped, List<String> key) {}

    private final Warehouse warehouse;
    private final Maintenance maintenance;
    private final Plans plans;
    private final Names names;
    private final Versions versions;

    public Migration(Warehouse warehouse, Settings settings, Maintenance maintenance, String table) {
        this.warehouse = warehouse;
        this.maintenance = maintenance;
        this.plans = new Plans(new Catalog(warehouse), settings);
        this.names = Names.ofTable(table).publicNames();
        this.versions = new Versions(plans, names);
    }

    /** Makes the next version and fills it. Running it again after a failure goes on where it stopped. */
    public MigrationStatus start(Changes changes) {
        maintain();
        Plan old = versions.plan(versions.served());
        if (old.identity().basis() == Identity.Basis.NONE) {
            throw new SettingsException(
                    names.base() + " has no key, so it has no table to migrate; name its key first");
        }
        LogTable log = plans.catalog().read(names.version(old.names().version() + 1));
        Mapping routed = log.mappingOr(old.mapping().owner());
        if (!routed.lineage().filled()) {
            Mapping next = NextVersion.of(old.mapping(), routed, changes);
            TableSettings settings =
                    plans.settings().table(next.owner().source(), log.names().version());
            NextVersion.checkAgainst(settings, next, log.names());
            versions.save(log, next, settings);
        } else if (!changes.equals(new Changes(Map.of(), Map.of(), List.of(), List.of()))) {
            throw new SettingsException(log.names().table() + " has been started already, so its columns are settled;"
                    + " run migrate start without options to go on, or drop its tables to begin again");
        }
        versions.serve(old.names().version());
        maintain();
        return status();
    }

    public MigrationStatus status() {
        int newest = versions.newest();
        Plan next = versions.plan(newest);
        Plan old = versions.plan(newest - 1);
        State state = State.read(warehouse, next.names()).orElse(null);
        Instant filled = state == null ? null : state.filledThrough();
        if (state == null || filled == null) {
            return new MigrationStatus(names.base(), versions.served(), newest, null, 0, new ResultRow(Map.of()));
        }
        Instant merged = state.checkpoint();
        long behind = rowsSince(old, filled) - state.filledRows();
        if (next.isMerged()) {
            behind += merged == null ? rowsSince(next, null) : rowsSince(next, merged) - state.seenRows();
        }
        return new MigrationStatus(
                names.base(),
                versions.served(),
                newest,
                filled,
                Math.max(0, behind),
                row(new BackfillStatements(old, next, warehouse.dialect()).compare()));
    }

    /** Brings the new version up to date, and gives it the table's name. */
    public MigrationStatus cutover(boolean force) {
        int newest = versions.newest();
        maintain();
        MigrationStatus status = status();
        if (!force && status.oldRows() != status.newRows() && versions.isRekeyed(newest)) {
            throw new StoreException(
                    "the versions have " + status.oldRows() + " and " + status.newRows()
                            + " rows: the new key is not unique, or an update without an old image changed it; compare them, and cut over with --force if that is right",
                    null);
        }
        long unconverted = status.unconvertedRows();
        if (unconverted > 0 && !force) {
            throw new StoreException(
                    unconverted + " rows of " + names.version(newest).table() + " have a value that did not"
                            + " convert, as _cdc_issues shows; mend them at the source, or cut over with --force",
                    null);
        }
        switchTo(newest);
        return status();
    }

    /** Gives the name back to the version before, which has gone on running. */
    public MigrationStatus rollback() {
        int newest = versions.newest();
        if (versions.served() != newest) {
            throw new SettingsException(names.base() + " has not been cut over, so there is nothing to roll back");
        }
        switchTo(newest - 1);
        return status();
    }

    /** Every row is stamped after the switch, or an incremental reader would keep those of the other version. */
    private void switchTo(int version) {
        versions.serve(version);
        Plan served = versions.plan(version);
        Aliases.point(warehouse, served);
        warehouse.run(new Statements(served, warehouse.dialect()).askForRestamp(), job(), row -> {});
        maintenance.runOrThrow(Mode.NOW, table -> table.base().equals(names.base()) && table.version() == version);
    }

    private void maintain() {
        maintenance.runOrThrow(Mode.NOW, table -> table.base().equals(names.base()));
    }

    private long rowsSince(Plan plan, @Nullable Instant checkpoint) {
        Instant since = checkpoint == null ? null : checkpoint.minus(warehouse.overlap());
        return new Tail(
                        since,
                        row(new Statements(plan, warehouse.dialect())
                                .probe(since, warehouse.now(), warehouse.overlap())))
                .rows();
    }

    private ResultRow row(String sql) {
        List<ResultRow> rows = new ArrayList<>();
        warehouse.run(sql, job(), rows::add);
        return rows.get(0);
    }

    private Job job() {
        return new Job("migrate", names.base(), Instant.MAX);
    }
}
