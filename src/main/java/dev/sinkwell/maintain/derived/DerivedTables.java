package dev.sinkwell.maintain.derived;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.config.LayoutSettings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.session.PartitionLimit;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.merge.SchemaStatements;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Layouts;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the tables and views that follow from a log, and keeps their columns and layout in step with it. */
public final class DerivedTables {
    private final TableSession session;
    private final Warehouse warehouse;
    private final Plan plan;
    private final Names names;
    private final Statements sql;
    private final Layouts layouts;
    private @Nullable TableDefinition log;

    public DerivedTables(TableSession session, Plan plan) {
        this.session = session;
        this.warehouse = session.warehouse;
        this.plan = plan;
        names = plan.names();
        sql = new Statements(plan, warehouse.dialect());
        layouts = new Layouts(plan.mapping(), plan.settings(), session::note);
    }

    /** While old changes are unmerged, a log gets no expiration that would take them. */
    public void arrangeLog(TableDefinition log, boolean hasOldChanges) {
        this.log = log;
        Layout held = requireNonNullElse(log.layout(), Layout.NONE);
        Layout wanted = layouts.log();
        Duration expiration = wanted.expiration();
        if (hasOldChanges
                && expiration != null
                && (held.expiration() == null || expiration.compareTo(held.expiration()) < 0)) {
            wanted = new Layout(wanted.partitioning(), held.expiration(), wanted.cluster());
        }
        // Once the expiration is gone, nothing else says that the log may not be whole.
        if (held.expiration() != null
                && wanted.expiration() == null
                && State.read(warehouse, names)
                        .filter(state -> !state.expired())
                        .isPresent()) {
            session.run("schema", State.markExpired(warehouse.dialect(), names));
        }
        update(log, log.withLayout(wanted));
    }

    /** Returns the state, which calls for the whole log if a table had to be made. */
    public State makeTables(@Nullable State before) {
        Map<String, TableDefinition> found = new LinkedHashMap<>();
        plan.tables().forEach(name -> warehouse.describe(name).ifPresent(table -> found.put(name, table)));
        // Before the layouts, whose refusal of a new type would not name the way out.
        PartitionColumns.checkTypes(found.values(), plan.currentColumns());
        List<TableDefinition> wanted = new ArrayList<>();
        if (plan.settings().current()) {
            wanted.add(new TableDefinition(names.table(), plan.currentColumns(), "", layouts.current()));
        }
        if (plan.settings().current() && plan.isKeyed()) {
            wanted.add(new TableDefinition(names.tombstones(), plan.tombstoneColumns(), "", layouts.byKey()));
        }
        if (plan.hasHistory()) {
            wanted.add(new TableDefinition(names.versions(), plan.versionColumns(), "", layouts.byKey()));
        }
        State state = before;
        if (state == null) {
            session.run("schema", sql.createState());
            state = session.state();
            if (state.runs() > 0) {
                throw new TableChangedException(names.state());
            }
        }
        if (names.aliased()
                && names.version() == 1
                && warehouse.describe(names.table()).isEmpty()
                && warehouse.describe(names.base()).isPresent()) {
            session.run("schema", sql.renameToVersion());
        }
        boolean newRecipe = !state.recipe().equals(plan.recipe());
        boolean moved = false;
        for (TableDefinition table : wanted) {
            Optional<TableDefinition> stored =
                    Optional.ofNullable(found.get(table.name())).or(() -> warehouse.describe(table.name()));
            if (stored.isPresent()) {
                ColumnMoves moves = new ColumnMoves(session, plan, table);
                boolean moving = plan.followsSchemaChanges() && newRecipe;
                extend(moving ? moves.rename(stored.get()) : stored.get(), table, moves);
                if (moving) {
                    moves.absorb(log != null && state.mayHaveExpired(log));
                    moved = true;
                }
                continue;
            }
            // Before the table exists, so that a crash cannot leave it empty behind a checkpoint.
            if (state.recipe().equals(plan.recipe())) {
                session.run("schema", sql.resetState());
                throw new TableChangedException(table.name());
            }
            if (names.isNamedLikeDeletes() && table.name().equals(names.table())) {
                session.run("schema", sql.dropView(table.name()));
            }
            if (!warehouse.create(table)) {
                throw new TableChangedException(table.name());
            }
        }
        for (Place place : newRecipe ? plan.truncates() : List.<Place>of()) {
            session.run("schema", new SchemaStatements(plan, warehouse.dialect()).truncate(place, warehouse.now()));
        }
        return moved ? afterOwnChanges(state) : state;
    }

    /** Changing columns counts as a run, so that no other goes on. A merge by another run must still stop this one. */
    private State afterOwnChanges(State before) {
        State now = session.state();
        if (!Objects.equals(now.lastRun(), before.lastRun())
                || !now.recipe().equals(before.recipe())
                || !now.timeline().equals(before.timeline())) {
            throw new TableChangedException(names.state());
        }
        return now;
    }

    /** Those that exist, whether or not the settings still ask for them. */
    public List<String> derivedTables() {
        return Stream.of(names.table(), names.tombstones(), names.versions())
                .filter(table -> warehouse.describe(table).isPresent())
                .toList();
    }

    private void extend(TableDefinition stored, TableDefinition wanted, ColumnMoves moves) {
        TableDefinition current = stored;
        for (Column column : wanted.columns()) {
            Column held = stored.column(column.name()).orElse(column);
            if (!held.type().equals(column.type())) {
                retype(stored.name(), held, column.type(), moves.follows(column));
                current = warehouse.describe(stored.name()).orElseThrow(() -> new TableChangedException(stored.name()));
            }
        }
        update(current, current.including(wanted.columns()).withLayout(requireNonNull(wanted.layout())));
    }

    private void retype(String table, Column held, ColumnType type, boolean followed) {
        ColumnType widest = held.type().widest(type);
        if (held.type().equals(widest) && !followed) {
            // A run with a newer mapping has been here.
            throw new TableChangedException(table);
        }
        boolean onlyEverNull = widest == null
                && !followed
                && held.type().equals(ColumnType.STRING)
                && session.run("schema", sql.countValues(table, held)).count("held") == 0;
        if (widest == null && !followed && !onlyEverNull) {
            throw new StoreException(
                    "column " + held.name() + " of " + table + " is " + held.type() + ", but the changes have it as "
                            + type + "; rename or drop that column",
                    null);
        }
        if (ColumnType.STRING.equals(widest) || (followed && !type.equals(widest))) {
            // The values are copied to a new column, and a slow run must not write to the old one meanwhile.
            session.run("schema", sql.overtakeRuns());
        }
        new PartitionLimit(session, plan)
                .update(table, "_cdc_t", slices -> warehouse.retype(table, held, type, slices, session.job("schema")));
    }

    /** A table that the user made keeps its layout, except where the settings say otherwise. */
    private Layout onlyWhatIsSet(Layout held, Layout wanted) {
        LayoutSettings set = plan.settings().layout();
        return new Layout(
                set.column() == null && set.unit() == null ? held.partitioning() : wanted.partitioning(),
                set.expiration() == null ? held.expiration() : wanted.expiration(),
                set.cluster() == null ? held.cluster() : wanted.cluster());
    }

    /** Applies what can be changed, and reports what cannot. */
    private void update(TableDefinition stored, TableDefinition wanted) {
        Layout held = stored.layout();
        Layout layout = held == null ? null : requireNonNull(wanted.layout());
        if (held != null
                && layout != null
                && stored.name().equals(names.table())
                && plan.mapping().isUserMade()) {
            layout = onlyWhatIsSet(held, layout);
        }
        if (held != null && layout != null && !Objects.equals(held.partitioning(), layout.partitioning())) {
            session.note(stored.name() + " keeps its partitioning (" + requireNonNullElse(held.partitioning(), "none")
                    + ") and expiration: BigQuery cannot change it to "
                    + requireNonNullElse(layout.partitioning(), "none")
                    + " without a copy of the table");
            layout = new Layout(held.partitioning(), held.expiration(), layout.cluster());
        }
        TableDefinition possible = wanted.withLayout(layout);
        if (!possible.equals(stored) && !warehouse.update(stored, possible)) {
            throw new TableChangedException(stored.name());
        }
    }
}
