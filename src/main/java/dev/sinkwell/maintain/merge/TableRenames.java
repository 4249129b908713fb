package dev.sinkwell.maintain.merge;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.plan.Tail;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.maintain.sql.merge.RenameStatements;
import dev.sinkwell.maintain.sql.merge.RenameStatements.Store;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.warehouse.TableChangedException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Has a renamed table's rows follow its name. They are copied before each merge, which empties the old table. */
final class TableRenames {
    private static final String TASK = "schema";

    private final TableSession session;
    private final Plans plans;
    private final Plan plan;

    TableRenames(TableSession session, Plans plans, Plan plan) {
        this.session = session;
        this.plans = plans;
        this.plan = plan;
    }

    /** A change that is copied twice is a repeat like any other. */
    void copy(State state, Tail tail, boolean logIsPartial) {
        for (SchemaChange rename : plan.isKeyed()
                ? plan.mapping().schemaChanges().of(SchemaChange.Action.RENAMED_TO)
                : List.<SchemaChange>of()) {
            Mapping mapping =
                    plan.mapping().showing(plan.mapping().schemaChanges().until(rename.at()));
            Plan then = new Plan(plan.names(), mapping, plan.settings(), plan.identity(), plan.timeline());
            SourceTable target = targetOf(rename);
            RenameStatements sql = new RenameStatements(
                    then, session.warehouse.dialect(), rename.at(), namesOf(target), tail.started());
            if (sql.concerns(tail)) {
                Instant since = sql.needsWholeLog() ? null : tail.since();
                Store store = since == null ? store(then, logIsPartial) : Store.NONE;
                session.run(
                        TASK, sql.copy(prepare(sql.to(), target, then), since, store, state, session.warehouse.now()));
                if (since == null) {
                    withdrawOutdated(sql);
                }
                session.copiedTo(sql.to());
            }
        }
    }

    /** A later change of columns has been made in the tables, which then no longer show the rows as they were. */
    private Store store(Plan then, boolean logIsPartial) {
        if (plan.hasHistory()) {
            return then.keyColumns().equals(plan.keyColumns()) ? Store.VERSIONS : Store.NONE;
        }
        return logIsPartial
                        && plan.settings().current()
                        && then.currentColumns().equals(plan.currentColumns())
                ? Store.CURRENT
                : Store.NONE;
    }

    /** A boundary, a statement or a change that comes late may show that an earlier copy put a row in the wrong place. */
    private void withdrawOutdated(RenameStatements sql) {
        Names names = sql.to().in(requireNonNull(plans.catalog().read(sql.to()).mapping()));
        List<String> tables = Stream.of(names.table(), names.tombstones(), names.versions())
                .filter(table -> session.warehouse
                        .describe(table)
                        .flatMap(found -> found.column(Meta.ORDER_TOKEN.name()))
                        .isPresent())
                .toList();
        if (session.run(TASK, sql.countOutdated(tables)).count("outdated") > 0) {
            session.run(TASK, sql.withdrawOutdated(tables));
        }
    }

    /** A name that has no log, and that the same statement gives up again, only helped to swap two others. */
    private SourceTable targetOf(SchemaChange rename) {
        Set<SourceTable> passed = new HashSet<>();
        SchemaChange last = rename;
        while (true) {
            SourceTable target = plan.mapping().owner().source().sibling(last.column(), last.detail());
            Names names = namesOf(target);
            if (!passed.add(target) || plans.catalog().read(names).mapping() != null) {
                return target;
            }
            last = plans.catalog().schemaChanges().of(names.log()).stream()
                    .filter(change -> change.action() == SchemaChange.Action.RENAMED_TO
                            && change.at().time() == rename.at().time()
                            && change.at().position().equals(rename.at().position()))
                    .findFirst()
                    .orElse(null);
            if (last == null) {
                return target;
            }
        }
    }

    private Names namesOf(SourceTable table) {
        return Names.of(plans.settings(), table);
    }

    /** Makes the new name's log, or has it hold every column. */
    private Mapping prepare(Names names, SourceTable target, Plan old) {
        LogTable log = plans.catalog().read(names);
        Mapping mapping = log.mappingOr(new Mapping.Owner(target, false));
        if (mapping.key().columns().isEmpty()) {
            mapping = mapping.withKey(new Mapping.StoredKey(
                    old.identity().columns().stream()
                            .map(old.mapping()::currentName)
                            .toList(),
                    old.mapping().key().named()));
        }
        for (VisibleColumn column : old.mapping().visible()) {
            String source = column.source().source();
            mapping = mapping.column(source) == null ? mapping.withColumn(source, List.of()) : mapping;
            SourceColumn held = requireNonNull(mapping.column(source));
            boolean hasValues = !column.inLog().isEmpty() || old.mapping().column(source) == null;
            mapping = !hasValues || held.has(column.column().type())
                    ? mapping
                    : mapping.withType(held, column.column().type());
            for (SourceColumn.Trait trait : List.of(SourceColumn.Trait.CARRIED, SourceColumn.Trait.NEGATIVE)) {
                held = requireNonNull(mapping.column(source));
                mapping = column.source().has(trait) && !held.has(trait) ? mapping.withTrait(held, trait) : mapping;
            }
        }
        TableSettings settings = plans.settings().table(target);
        if (!mapping.equals(log.mapping()) && !plans.catalog().save(log, mapping, settings)) {
            throw new TableChangedException(names.log());
        }
        if (log.mapping() == null) {
            plans.catalog().schemaChanges().forget();
        }
        return mapping;
    }
}
