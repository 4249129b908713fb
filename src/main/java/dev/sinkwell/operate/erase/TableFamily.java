package dev.sinkwell.operate.erase;

import com.google.common.collect.Iterables;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.LetterFile;
import dev.sinkwell.deadletter.Selection;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.sql.expression.Expressions;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Lineage;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.TableChange;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that hold one table's values: each of its versions, those of its former names, and a migration tool's copies.
 *
 * @param members the served version comes first
 */
record TableFamily(Plans plans, List<Member> members) {
    /** {@code until} is the token at which a former name gave its rows away. Later ones are another table's. */
    record Member(Plan plan, @Nullable String until) {
        Names names() {
            return plan.names();
        }
    }

    /** Merges first, so that each table has the columns that its plan names. */
    static TableFamily of(Warehouse warehouse, Settings settings, Maintenance maintenance, String table) {
        String base =
                TableChoice.of(warehouse, settings, List.of(table)).served().base();
        maintenance.runOrThrow(Mode.NOW, names -> names.base().equals(base));
        TableChoice versions = TableChoice.of(warehouse, settings, List.of(base));
        Plans plans = versions.plans();
        Map<String, Member> members = new LinkedHashMap<>();
        Stream.concat(Stream.of(versions.served()), versions.tables().stream())
                .flatMap(names -> plans.read(names).stream())
                .forEach(plan -> add(new Member(plan, null), plans, members));
        if (members.isEmpty()) {
            throw new SettingsException(table + " has no mapping in its log's description; restore it");
        }
        SourceTable source =
                members.values().iterator().next().plan().mapping().owner().source();
        for (SourceTable copy : TableChange.copiesOf(source)) {
            plans.read(Names.of(settings, copy)).ifPresent(plan -> add(new Member(plan, null), plans, members));
        }
        return new TableFamily(plans, List.copyOf(members.values()));
    }

    private static void add(Member member, Plans plans, Map<String, Member> members) {
        if (members.putIfAbsent(member.names().log(), member) != null) {
            return;
        }
        Mapping mapping = member.plan().mapping();
        // Between tables whose settings differ, a rename is stored only for what it hides.
        for (SchemaChange from : Iterables.concat(
                mapping.schemaChanges().of(SchemaChange.Action.RENAMED_FROM),
                mapping.schemaChanges().of(SchemaChange.Action.HIDES_LIKE))) {
            Names former = Names.of(plans.settings(), mapping.owner().source().sibling(from.column(), from.detail()));
            plans.read(former).ifPresent(plan -> add(new Member(plan, placeOfRename(plan, from)), plans, members));
        }
    }

    private static @Nullable String placeOfRename(Plan former, SchemaChange from) {
        return former.mapping().schemaChanges().all().stream()
                .filter(to -> to.at().time() == from.at().time()
                        && to.at().position().equals(from.at().position()))
                .map(to -> former.placeOf(to.at()))
                .findFirst()
                .orElse(null);
    }

    Plan served() {
        return members.get(0).plan();
    }

    Warehouse warehouse() {
        return plans.catalog().warehouse();
    }

    /** Whether a table of this name is one of them. */
    boolean has(Names names) {
        return members.stream().anyMatch(member -> member.names().base().equals(names.base()));
    }

    /** What a member calls the served version's column; empty if it has none. */
    String nameIn(Member member, String column) {
        String name = column;
        int version = member.names().base().equals(served().names().base())
                ? member.names().version()
                : 1;
        for (int step = served().names().version(); step > version; step--) {
            String later = name;
            name = lineageOf(step).renamed().entrySet().stream()
                    .filter(renaming -> renaming.getValue().equals(later))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(later);
        }
        for (int step = served().names().version() + 1; step <= version; step++) {
            name = lineageOf(step).nameOf(name);
        }
        return member.plan().mapping().visible(List.of(name)).isEmpty() ? "" : name;
    }

    private Lineage lineageOf(int version) {
        return plans.remembered(served().names().version(version))
                .map(plan -> plan.mapping().lineage())
                .orElse(Lineage.NONE);
    }

    /** The tables that maintenance has filled from the member's log, also those that it no longer keeps up. */
    List<TableDefinition> derivedFrom(Member member) {
        Names names = member.names();
        return Stream.of(names.table(), names.tombstones(), names.versions())
                .flatMap(name -> warehouse().describe(name).stream())
                .toList();
    }

    /** What the templates of erase and mask both need: where the member's rows end, and its state table. Each is a list of one or none. */
    Map<String, Object> boundsOf(Member member) {
        Dialect sql = warehouse().dialect();
        String state = member.names().state();
        return Map.of(
                "until", Stream.ofNullable(member.until()).map(sql::text).toList(),
                "state",
                        warehouse().describe(state).stream()
                                .map(unused -> sql.table(state))
                                .toList());
    }

    List<ResultRow> run(String task, String sql) {
        List<ResultRow> rows = new ArrayList<>();
        Retries.within(Duration.ofSeconds(30)).atMost(4).run(StoreException.class, Statements::isRetryable, () -> {
            rows.clear();
            warehouse().run(sql, new Job(task, served().names().base(), Instant.MAX), rows::add);
        });
        return rows;
    }

    /** The dead letters of these tables, and those that got no table or not their own. */
    List<LetterFile> letterFiles(DeadLetters letters) {
        return letters.files(Selection.ALL)
                .filter(file -> file.table().isEmpty()
                        || file.reason().equals(BadRecordException.Reason.TABLE_CLASH.code())
                        || has(Names.ofTable(file.table())))
                .toList();
    }

    /** Whether a column that the settings hash was stored in clear before they did. */
    boolean hasUnhashed(Plan plan, VisibleColumn column) {
        Dialect sql = warehouse().dialect();
        String text = sql.asText(
                new Expressions(plan, sql).fromLog(column), column.column().type());
        Map<String, Object> values = Map.of(
                "log", sql.table(plan.names().log()), "withoutHash", sql.replaceAll(text, Transforms.HASH_PATTERN, ""));
        return run("erase", Templates.render("count-unhashed", values)).get(0).count("row_count") > 0;
    }
}
