package dev.sinkwell.operate.erase;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sinkwell.config.TransformSettings.Treatment;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.sql.expression.Ordering;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL that hides stored values in one member of a family. A text becomes the mask, and any other value NULL. */
final class MaskStatements {
    private final Dialect sql;
    private final Plan plan;
    private final Map<String, Object> values = new HashMap<>();

    /** By the names of the log's columns, and of those that the other tables show. */
    private final Map<String, Rule> rules = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code family} are the log's columns that are shown as one. */
    private record Rule(Treatment treatment, List<Column> family) {}

    MaskStatements(TableFamily family, TableFamily.Member member, Map<String, Treatment> hidden) {
        sql = family.warehouse().dialect();
        plan = member.plan();
        Map<String, Treatment> byName = new HashMap<>();
        hidden.forEach((column, treatment) -> byName.put(plan.mapping().currentName(column), treatment));
        List<String> sources = new ArrayList<>();
        for (VisibleColumn column : Sets.newLinkedHashSet(
                Iterables.concat(plan.mapping().visible(), plan.mapping().asSent()))) {
            Treatment treatment =
                    byName.get(plan.mapping().currentName(column.source().source()));
            if (treatment != null && !isHashedKey(family, column, treatment)) {
                Rule rule = new Rule(treatment, column.inLog());
                Stream.concat(Stream.of(column.column()), column.inLog().stream())
                        .forEach(held -> rules.putIfAbsent(held.name(), rule));
                sources.add(column.source().source());
            }
        }
        values.put(
                "log",
                family.warehouse().describe(plan.names().log()).stream()
                        .map(log -> table(log, sources))
                        .filter(table -> !table.isEmpty())
                        .toList());
        values.put(
                "tables",
                family.derivedFrom(member).stream()
                        .map(table -> table(table, sources))
                        .filter(table -> !table.isEmpty())
                        .toList());

        values.putAll(family.boundsOf(member));
    }

    int version() {
        return plan.names().version();
    }

    String count() {
        return Templates.render("mask-count", values);
    }

    String update() {
        return Templates.render("mask-update", values);
    }

    /** The key tells rows apart, so it is left as it is. */
    private boolean isHashedKey(TableFamily family, VisibleColumn column, Treatment treatment) {
        if (plan.isKey(column.source()) && (treatment != Treatment.HASHED || family.hasUnhashed(plan, column))) {
            throw new SettingsException(
                    column.column().name() + " is in the key of " + plan.names().table()
                            + ", so its stored values cannot be hidden; hash it, drop its tables and load the table afresh");
        }
        return plan.isKey(column.source());
    }

    /** Empty for a table that has none of the columns. */
    private Map<String, Object> table(TableDefinition table, List<String> sources) {
        List<Map<String, String>> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Rule rule = rules.get(column.name());
            if (rule != null) {
                columns.add(hiding(table, column, rule));
            }
        }
        if (columns.isEmpty()) {
            return Map.of();
        }
        // Both may quote a value: one that was replaced, or one that did not fit its column.
        table.column(Meta.BEFORE.name())
                .ifPresent(
                        before -> columns.add(removing(before, ";" + anyOf(rules.keySet().stream()) + "@[^;]*", "")));
        table.column(Meta.ISSUES.name())
                .ifPresent(issues -> columns.add(removing(
                        issues,
                        "^[^\\n]*" + anyOf(sources.stream().map(Json::write)) + " is [^\\n]*",
                        Transforms.MASK)));
        return Map.of(
                "name",
                sql.text(table.name()),
                "table",
                sql.table(table.name()),
                "columns",
                columns,
                "token",
                table.name().equals(plan.names().log())
                        ? new Ordering(plan, sql).tokenInLog()
                        : Meta.ORDER_TOKEN.name());
    }

    /** A hash cannot be taken here, since the secret would be in the job's text. */
    private Map<String, String> hiding(TableDefinition table, Column column, Rule rule) {
        if (rule.treatment() == Treatment.EXCLUDED
                || !isText(column)
                || rule.family().stream().noneMatch(MaskStatements::isText)) {
            return assignment(column, hasValue(column), "NULL");
        }
        String value = "r." + sql.column(column.name());
        String mask = sql.text(Transforms.MASK);
        String isClear = value + " <> " + mask
                + (rule.treatment() == Treatment.HASHED
                        ? " AND " + sql.replaceAll(value, Transforms.HASH_PATTERN, "") + " <> ''"
                        : "")
                // A number that is shown as this text leaves its mask here.
                + rule.family().stream()
                        .filter(other -> !isText(other) && table.columns().contains(other))
                        .map(other -> " OR " + hasValue(other))
                        .collect(Collectors.joining());
        return assignment(column, isClear, "IF(" + isClear + ", " + mask + ", " + value + ")");
    }

    private static boolean isText(Column column) {
        return column.type().equals(ColumnType.STRING);
    }

    private String hasValue(Column column) {
        return sql.asText("r." + sql.column(column.name()), column.type()) + " IS NOT NULL";
    }

    private Map<String, String> removing(Column column, String pattern, String replacement) {
        String value = "r." + column.name();
        String without = sql.replaceAll(value, pattern, replacement);
        return assignment(column, without + " <> " + value, "NULLIF(" + without + ", '')");
    }

    private Map<String, String> assignment(Column column, String isClear, String hidden) {
        return Map.of("column", sql.column(column.name()), "isClear", isClear, "hidden", hidden);
    }

    private static String anyOf(Stream<String> texts) {
        return texts.distinct().map(Pattern::quote).collect(Collectors.joining("|", "(?:", ")"));
    }
}
