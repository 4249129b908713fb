package dev.sinkwell.operate.capture;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.operate.capture.Session.Result;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Puts tables together from the rows of the catalog's queries, whose columns are the same for each database. */
final class CatalogRows {
    private final SourceDatabase database;
    private final Map<String, List<Result>> columns;
    private final Map<String, List<Result>> parts;

    CatalogRows(SourceDatabase database, List<Result> columns, List<Result> parts) {
        this.database = database;
        this.columns = columns.stream().collect(groupingBy(row -> row.text("table_id")));
        this.parts = parts.stream().collect(groupingBy(row -> row.text("table_id")));
    }

    /** Whether the settings take the table. One without columns was dropped between the queries, or holds nothing. */
    boolean includes(Result table) {
        return columns.containsKey(table.text("id"))
                && database.settings.transforms().includes(database.sourceOf(table.text("schema"), table.text("name")));
    }

    CatalogTable table(Result row) {
        String id = row.text("id");
        TableSettings settings = database.settings.table(database.sourceOf(row.text("schema"), row.text("name")));
        List<Result> own = columns.getOrDefault(id, List.of());
        List<String> key = key(own, settings);
        boolean keyless = key.isEmpty() && settings.eventId().isEmpty();
        return new CatalogTable(
                id,
                row.text("schema"),
                row.text("name"),
                own.stream()
                        .map(column -> column(column, key, settings.transforms()))
                        .toList(),
                key,
                keyless && !row.is("inherited") ? "it has no primary key" : row.text("unstreamable"),
                new CatalogTable.Storage(
                        row.text("capture"),
                        row.text("file"),
                        row.text("definition"),
                        parts(id, "part"),
                        parts(id, "attached")),
                parts(id, "cascade"),
                row.number("estimate"),
                comments(row, own, settings.transforms()));
    }

    private static Map<String, String> comments(Result table, List<Result> columns, TransformSettings transforms) {
        Map<String, String> comments = new TreeMap<>(Map.of("", table.text("comment")));
        columns.stream()
                .filter(column -> transforms.keeps(column.text("name")))
                .forEach(column -> comments.put(column.text("name"), column.text("comment")));
        comments.values().removeIf(String::isEmpty);
        return comments;
    }

    /** The table's own, else that of the settings. */
    private static List<String> key(List<Result> columns, TableSettings settings) {
        List<String> own = columns.stream()
                .filter(column -> column.number("in_key") > 0)
                .sorted(Comparator.comparingLong(column -> column.number("in_key")))
                .map(column -> column.text("name"))
                .toList();
        return own.isEmpty()
                ? settings.key().stream().map(settings.transforms()::sourceName).toList()
                : own;
    }

    /** An expression or a lookup may read any column, also one that is then left out. */
    private static CatalogTable.Column column(Result row, List<String> key, TransformSettings transforms) {
        String name = row.text("name");
        boolean mayBeNeeded = key.contains(name)
                || transforms.filter() != null
                || !transforms.computed().isEmpty()
                || !transforms.lookups().isEmpty();
        boolean excluded = transforms.treatment(name) == TransformSettings.Treatment.EXCLUDED;
        return new CatalogTable.Column(
                row.text("id"),
                name,
                row.text("type"),
                row.text("kind"),
                row.is("filled"),
                row.is("unsent"),
                excluded,
                excluded && !mayBeNeeded);
    }

    private Set<String> parts(String table, String role) {
        return parts.getOrDefault(table, List.of()).stream()
                .filter(row -> row.text("role").equals(role))
                .map(row -> row.text("part"))
                .collect(toCollection(TreeSet::new));
    }
}
