package dev.sinkwell.operate.erase;

import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.sql.expression.Expressions;
import dev.sinkwell.maintain.sql.expression.Ordering;
import dev.sinkwell.maintain.sql.expression.TextValues;
import dev.sinkwell.maintain.timeline.Removal;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.Templates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The SQL that finds and deletes some keys in one member of a family. */
final class KeyStatements {
    private static final String ITEM = "_cdc_given";

    private final TableFamily family;
    private final Dialect sql;
    private final List<VisibleColumn> columns;
    private final Map<String, Object> values = new HashMap<>();

    KeyStatements(TableFamily family, TableFamily.Member member, Keys keys) {
        this.family = family;
        Plan plan = member.plan();
        sql = family.warehouse().dialect();
        columns = plan.mapping().visible(keys.columns());
        Expressions expressions = new Expressions(plan, sql);

        List<String> given = IntStream.range(0, columns.size())
                .mapToObj(place -> new TextValues(sql)
                        .entry(
                                ITEM,
                                Integer.toString(place),
                                columns.get(place).column().type()))
                .toList();
        String texts = keys.values().stream()
                .map(key -> sql.text(keys.text(key, plan.mapping())))
                .collect(Collectors.joining(", ", "[", "]"));
        values.put("givenKey", sql.fingerprint(given));
        values.put("given", sql.unnest(texts, ITEM));
        values.put("log", sql.table(plan.names().log()));
        values.put(
                "keyInLog",
                sql.fingerprint(columns.stream().map(expressions::fromLog).toList()));
        values.put(
                "oldKeyInLog",
                sql.fingerprint(columns.stream().map(expressions::oldFromLog).toList()));
        values.put("tokenInLog", new Ordering(plan, sql).tokenInLog());
        values.putAll(family.boundsOf(member));
        values.put(
                "tables", family.derivedFrom(member).stream().map(this::table).toList());
        values.put("logName", sql.text(plan.names().log()));
        values.put("noTime", sql.nullOf(ColumnType.TIMESTAMP));
        values.put("noText", sql.nullOf(ColumnType.STRING));
        values.put("position", sql.part("r._cdc_order_token", ".", 2));
        values.put("transport", sql.part("r._cdc_order_token", ".", 3));
        values.put("message", sql.replaceAll("r._cdc_record_id", "#[^#]*$", ""));
        values.put("plain", plan.mapping().owner().plain());
    }

    /** A row for each table, and one more for each message that has no time of its own. */
    String survey() {
        return Templates.render("erase-survey", values);
    }

    String delete() {
        return Templates.render("erase-delete", values);
    }

    /** The keys under which another member holds the same records. */
    String keysIn(TableFamily.Member other) {
        Plan plan = other.plan();
        Expressions expressions = new Expressions(plan, sql);
        List<Map<String, String>> places = new ArrayList<>();
        places.add(keysOf(plan.names().log(), plan, expressions::fromLog));
        family.derivedFrom(other)
                .forEach(table -> places.add(keysOf(table.name(), plan, column -> stored(table, column.column()))));
        Map<String, Object> more = new HashMap<>(values);
        more.put("places", places);
        more.put("withoutEpoch", new Ordering(plan, sql).withoutEpoch("r"));
        more.put("removal", sql.text(Removal.TRANSPORT));
        return Templates.render("erase-other-keys", more);
    }

    private Map<String, String> keysOf(String table, Plan plan, Function<VisibleColumn, String> value) {
        return Map.of(
                "table",
                sql.table(table),
                "ownKey",
                plan.keyColumns().stream()
                        .map(column -> value.apply(column) + " AS "
                                + sql.column(column.column().name()))
                        .collect(Collectors.joining(", ")));
    }

    private Map<String, Object> table(TableDefinition table) {
        return Map.of(
                "name", sql.text(table.name()),
                "table", sql.table(table.name()),
                "key",
                        sql.fingerprint(columns.stream()
                                .map(column -> stored(table, column.column()))
                                .toList()),
                "hasOp", table.column(Meta.OP.name()).isPresent(),
                "hasRecordId", table.column(Meta.RECORD_ID.name()).isPresent());
    }

    /** A table that is no longer kept up may have an earlier type, and a user's decimal column another scale. */
    private String stored(TableDefinition table, Column wanted) {
        String value = "r." + sql.column(wanted.name());
        return table.column(wanted.name())
                .map(held -> held.type().equals(wanted.type()) && !held.type().equals(ColumnType.NUMERIC)
                        ? value
                        : new TextValues(sql).scalar(sql.asText(value, held.type()), wanted.type()))
                .orElse(sql.nullOf(wanted.type()));
    }
}
