package dev.sinkwell.maintain;

import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.merge.KeyChangeRun;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.session.PartitionLimit;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.check.VerifyStatements;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Empties one table and fills it from its log, in one transaction, unless that would lose something. */
public final class Rebuild {
    private static final int ATTEMPTS = 4;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    public enum Scope {
        EVERYTHING,
        /** History keeps the versions that it has, and gains those that it lacks. */
        KEEP_HISTORY
    }

    private final Maintenance maintenance;
    private final Plans plans;
    private final TableSession session;
    private final Warehouse warehouse;
    private final Scope scope;

    public Rebuild(Warehouse warehouse, Settings settings, Maintenance maintenance, Names names, Scope scope) {
        this.warehouse = warehouse;
        this.maintenance = maintenance;
        this.scope = scope;
        plans = new Plans(new Catalog(warehouse), settings);
        session = new TableSession(warehouse, names, Instant.MAX);
    }

    public TableReport run() {
        long start = System.nanoTime();
        Retries.within(PATIENCE).atMost(ATTEMPTS).run(StoreException.class, Statements::isRetryable, this::rebuild);
        // This moves the views.
        maintain(Mode.NOW);
        return session.report(TableReport.Outcome.MERGED, Duration.ofNanos(System.nanoTime() - start), null);
    }

    private void rebuild() {
        Plan asked = plan();
        State.read(warehouse, session.names).ifPresent(state -> checkLogIsWhole(asked, state));
        maintain(Mode.PREPARE);
        // The state is read before the mapping, so a run that commits with a newer mapping is seen to have overtaken.
        State state = session.state();
        Plan plan = plan();
        checkLogIsWhole(plan, state);
        Statements sql = new Statements(plan, warehouse.dialect());
        List<String> emptied = emptied(plan);
        emptied.forEach(table -> checkNothingIsLost(plan, table));
        KeyChangeRun.Result completed = new KeyChangeRun(session, plans.catalog(), plan)
                .complete(state, session.probe(plans.catalog(), plan, null), false);
        new PartitionLimit(session, plan)
                .merge("rebuild", completed.state(), completed.tail(), new Statements.Reach(true, emptied, false));
        if (!state.recipe().equals(plan.recipe())) {
            // The merge has stored the new recipe, but only maintenance makes all that goes with one.
            session.run("schema", sql.resetState());
        }
    }

    private Plan plan() {
        return plans.read(session.names)
                .filter(Plan::hasTables)
                .orElseThrow(() -> new SettingsException(session.names.table()
                        + " has only its log, so there is nothing to rebuild; it needs a key, and current or history"));
    }

    private List<String> emptied(Plan plan) {
        Names names = plan.names();
        return plan.tables().stream()
                .filter(table -> scope == Scope.EVERYTHING || !table.equals(names.versions()))
                .toList();
    }

    /** Cleanup keeps all that the current table needs, but not what history does. */
    private void checkLogIsWhole(Plan plan, State state) {
        if (!state.identity().isEmpty()
                && !state.identity().equals(plan.identity().toString())) {
            throw refusal("it was built by " + state.identity() + ", and the settings ask for " + plan.identity()
                    + "; maintain builds it by the new key");
        }
        if (warehouse.describe(plan.names().log()).filter(state::mayHaveExpired).isPresent()) {
            throw refusal("its log has or had an expiration, so old changes may be gone; restore a backup, or have"
                    + " the source send a snapshot");
        }
        if (state.trimmed() && emptied(plan).contains(plan.names().versions())) {
            throw refusal("cleanup has removed changes that its history needs; restore a backup, or rebuild the rest"
                    + " with --keep-history");
        }
        if (plan.mapping().isUserMade() && plan.mapping().columns().stream().anyMatch(plan.mapping()::isCarried)) {
            throw refusal(
                    "its unchanged columns may hold values from rows that you put in it yourself; restore a backup");
        }
    }

    private void checkNothingIsLost(Plan plan, String table) {
        long unlogged = session.run("rebuild", new VerifyStatements(plan, warehouse).countUnlogged(table))
                .count("unlogged");
        if (unlogged > 0) {
            throw refusal(unlogged + " rows of " + table + " are older than every change in the log, so it has lost its"
                    + " start; restore a backup, or delete those rows if they do not belong");
        }
        List<Column> ours = Stream.concat(plan.currentColumns().stream(), plan.versionColumns().stream())
                .toList();
        for (Column column :
                warehouse.describe(table).map(TableDefinition::columns).orElse(List.of())) {
            if (!column.name().startsWith("_cdc_")
                    && ours.stream().noneMatch(own -> own.isNamed(column.name()))
                    && session.run("rebuild", new Statements(plan, warehouse.dialect()).countValues(table, column))
                                    .count("held")
                            > 0) {
                throw refusal("column " + column.name() + " of " + table + " has values that the log does not;"
                        + " copy them elsewhere, and drop it");
            }
        }
    }

    private void maintain(Mode mode) {
        maintenance.runOrThrow(mode, session.names::equals);
    }

    private StoreException refusal(String reason) {
        return new StoreException(session.names.table() + " is not rebuilt: " + reason, null);
    }
}
