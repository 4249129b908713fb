package dev.sinkwell.format.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.change.Position;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.format.debezium.ddl.MySqlStatement;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.table.schema.TableChange;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads the schema change events of MySQL and MariaDB, and those that sync writes in their dialect. A snapshot's statements only
 * describe its tables.
 */
final class SchemaEvents {
    private SchemaEvents() {}

    static List<TableChange> read(Event event, Delivery delivery) throws IOException {
        SourcePlace place = SourcePlace.of(event, delivery);
        Source source = place.source();
        Position position = place.position();
        if (position == null || !(source.has(Source.Member.FILE) || source.isOfSync())) {
            return List.of();
        }
        Instant time =
                requireNonNullElse(place.time(), delivery.origin().transport().time());
        Function<SourceTable, Place> places =
                table -> Place.of(table.asJson(), place.evidence().readAt(), time, position.text())
                        .alsoAt(source.isSnapshot() ? "" : Positions.byTransaction(source));
        String database =
                source.text(Source.Member.DB).isEmpty() ? event.text("databaseName") : source.text(Source.Member.DB);
        String tables = source.text(Source.Member.TABLE);
        // For a renamed table, some versions list both its names.
        SourceTable named = new SourceTable(
                source.text(Source.Member.NAME),
                database,
                source.has(Source.Member.SCHEMA) ? source.text(Source.Member.SCHEMA) : database,
                tables.replaceFirst("(?s),.*", ""));
        List<Map<?, ?>> columns = columns(event);
        List<TableChange> changes = new ArrayList<>();
        List<String> names = columns.stream()
                .map(column -> String.valueOf(column.get("name")))
                .toList();
        if (!source.isSnapshot()) {
            changes.addAll(MySqlStatement.read(event.text("ddl"), named, names, places));
        } else if (!columns.isEmpty() && place.evidence().server() == null) {
            changes.add(new TableChange(
                    named, new SchemaChange(places.apply(named), Action.SNAPSHOT, String.join("\n", names), "", "")));
        }
        for (Map<?, ?> column : columns) {
            if (String.valueOf(column.get("typeName")).matches("(?i)(BIGINT|INT8) UNSIGNED.*|SERIAL")) {
                String name = String.valueOf(column.get("name"));
                changes.add(
                        new TableChange(named, new SchemaChange(places.apply(named), Action.UNSIGNED, name, "", "")));
            }
        }
        return changes.stream()
                .filter(change -> !change.table().table().isEmpty())
                .toList();
    }

    /** The columns that the event's table has afterwards. */
    private static List<Map<?, ?>> columns(Event event) throws IOException {
        List<Map<?, ?>> columns = new ArrayList<>();
        List<?> tables = event.list("tableChanges");
        if (tables.size() == 1
                && tables.get(0) instanceof Map<?, ?> change
                && change.get("table") instanceof Map<?, ?> table
                && table.get("columns") instanceof List<?> items) {
            for (Object item : items) {
                if (item instanceof Map<?, ?> column) {
                    columns.add(column);
                }
            }
        }
        return columns;
    }
}
