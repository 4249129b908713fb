package dev.sinkwell.maintain.derived;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps a table's views and its table function up to date. One that fails stops neither the others nor the merge. */
public final class Views {
    /** Stands in the description of the versions until the function is made, since no recipe may call for it again. */
    private static final String FUNCTION_OWED = "\nSinkwell has yet to make this table's __as_of function.";

    private final TableSession session;
    private final Warehouse warehouse;
    private final Plans plans;
    private final Plan plan;
    private final Names names;
    private final Statements sql;
    private boolean functionIsDue;
    private @Nullable RuntimeException failure;

    public Views(TableSession session, Plans plans, Plan plan) {
        this.session = session;
        this.warehouse = session.warehouse;
        this.plans = plans;
        this.plan = plan;
        names = plan.names();
        sql = new Statements(plan, warehouse.dialect());
    }

    /** BigQuery limits changes to a view, so there its bound moves once an hour. */
    public void put(@Nullable Instant since) {
        forgetFailure();
        boolean exact = since == null || warehouse.overlap().isZero();
        Instant bound = exact ? since : requireNonNull(since).truncatedTo(ChronoUnit.HOURS);
        attempt(() -> putView(names.latest(), sql.latestView(bound), names.table()));
        if (plan.hasHistory()) {
            attempt(() -> putView(names.history(), sql.historyView(), names.versions()));
        }
        if (plan.hasDeletes()) {
            attempt(() -> DeletesView.put(warehouse, names, sql.deletesView()).ifPresent(session::note));
        }
        attempt(() -> {
            if (isServed()) {
                Aliases.point(warehouse, plan);
            }
        });
        if (plan.hasHistory()) {
            attempt(this::putFunction);
        }
    }

    /** The same, with the function made anew. */
    public void putWithFunction(@Nullable Instant since) {
        functionIsDue = true;
        put(since);
    }

    public void forgetFailure() {
        failure = null;
    }

    /** Throws the first failure of the last attempt, if it had any. */
    public void reportFailure() {
        if (failure != null) {
            throw failure;
        }
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            failure = failure == null ? e : failure;
        }
    }

    private void putView(String name, String query, String instead) {
        int longest = warehouse.dialect().longestView();
        if (query.length() > longest) {
            throw new StoreException(
                    name + " would take " + query.length() + " characters, and a view may have " + longest + "; read "
                            + instead + ", or exclude columns or give them shorter names",
                    null);
        }
        warehouse.putView(name, query);
    }

    private void putFunction() {
        Optional<String> limit = warehouse.dialect().tableFunctionLimit(plan.historyColumnNames());
        if (limit.isPresent()) {
            session.note(names.asOf() + " cannot be used, since " + limit.get() + "; filter " + names.history()
                    + " by _cdc_valid_from and _cdc_valid_to");
            return;
        }
        TableDefinition versions =
                warehouse.describe(names.versions()).orElseThrow(() -> new TableChangedException(names.versions()));
        boolean owed = functionIsDue || versions.description().contains(FUNCTION_OWED);
        try {
            if (owed) {
                session.run("schema", sql.asOfFunction(names));
                if (isServed()) {
                    session.run("schema", sql.asOfFunction(names.publicNames()));
                }
            }
            owed = false;
            functionIsDue = false;
        } finally {
            String description = versions.description().replace(FUNCTION_OWED, "") + (owed ? FUNCTION_OWED : "");
            if (!description.equals(versions.description())) {
                warehouse.update(versions, versions.withDescription(description));
            }
        }
    }

    /** Read afresh, so that a slow run does not undo a cutover. */
    private boolean isServed() {
        return names.aliased()
                && plans.read(names.publicNames())
                        .filter(first -> first.mapping().lineage().serving() == names.version())
                        .isPresent();
    }
}
