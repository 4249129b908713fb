package dev.sinkwell.format.debezium;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.change.Position;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.format.debezium.ddl.CommentClauses;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads the schema change events of MySQL and MariaDB, and those that sync writes in their dialect. A snapshot's statements only
 * describe its tables. Of other databases' events, only the comments are read.
 */
final class SchemaEvents {
    private SchemaEvents() {}

    static List<TableChange> read(Event event, Delivery delivery) throws IOException {
        SourcePlace place = SourcePlace.of(event, delivery);
        Source source = place.source();
        Position position = place.position();
        Instant time =
                requireNonNullElse(place.time(), delivery.origin().transport().time());
        Function<SourceTable, Place> places = table -> Place.of(
                        table.asJson(), place.evidence().readAt(), time, position == null ? "" : position.text())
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
        Map<?, ?> described = table(event);
        List<Map<?, ?>> columns = columns(described);
        List<TableChange> changes = new ArrayList<>();
        Map<String, String> comments = new TreeMap<>();
        if (position != null && (source.has(Source.Member.FILE) || source.isOfSync())) {
            changes.addAll(ofMySql(event.text("ddl"), place, named, columns, places));
            comments.putAll(CommentClauses.read(event.text("ddl"), names(columns)));
        }
        comments.putAll(comments(described));
        comments.forEach((column, text) -> changes.add(
                new TableChange(named, new SchemaChange(places.apply(named), Action.COMMENT, column, text, ""))));
        return changes.stream()
                .filter(change -> !change.table().table().isEmpty())
                .toList();
    }

    private static List<TableChange> ofMySql(
            String ddl,
            SourcePlace place,
            SourceTable named,
            List<Map<?, ?>> columns,
            Function<SourceTable, Place> places) {
        List<TableChange> changes = new ArrayList<>();
        List<String> names = names(columns);
        if (!place.source().isSnapshot()) {
            changes.addAll(MySqlStatement.read(ddl, named, names, places));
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
        return changes;
    }

    private static List<String> names(List<Map<?, ?>> columns) {
        return columns.stream()
                .map(column -> String.valueOf(column.get("name")))
                .toList();
    }

    /** The event's table as it is afterwards; empty unless there is one. */
    private static Map<?, ?> table(Event event) throws IOException {
        List<?> tables = event.list("tableChanges");
        return tables.size() == 1
                        && tables.get(0) instanceof Map<?, ?> change
                        && change.get("table") instanceof Map<?, ?> table
                ? table
                : Map.of();
    }

    private static List<Map<?, ?>> columns(Map<?, ?> table) {
        List<Map<?, ?>> columns = new ArrayList<>();
        if (table.get("columns") instanceof List<?> items) {
            for (Object item : items) {
                if (item instanceof Map<?, ?> column) {
                    columns.add(column);
                }
            }
        }
        return columns;
    }

    /** A null says nothing, since every comment is null without {@code include.schema.comments}. */
    private static Map<String, String> comments(Map<?, ?> table) {
        Map<String, String> comments = new HashMap<>();
        if (table.get("comment") instanceof String text) {
            comments.put("", text);
        }
        for (Map<?, ?> column : columns(table)) {
            if (column.get("name") instanceof String name && column.get("comment") instanceof String text) {
                comments.put(name, text);
            }
        }
        return comments;
    }
}
