package dev.sinkwell.entry.sync;

import com.google.common.collect.Maps;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.MySqlDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tables as they were at the stored position, beside the same tables as they are at a round's marker. */
final class CatalogChange {
    private final List<TrackedTable> was;
    private final List<CatalogTable> now;
    private final Map<List<String>, TrackedTable> wasByName;
    private final Map<List<String>, CatalogTable> nowByName;
    private final Map<TrackedTable, CatalogTable> successors = new HashMap<>();
    private final Map<String, TrackedTable> predecessors = new HashMap<>();

    /** A table goes by its id, and where that is gone, by its name. */
    CatalogChange(List<TrackedTable> was, List<CatalogTable> now) {
        this.was = was;
        this.now = now;
        wasByName = Maps.uniqueIndex(was, tracked -> tracked.table.nameParts());
        nowByName = Maps.uniqueIndex(now, CatalogTable::nameParts);
        Map<String, CatalogTable> nowById = Maps.uniqueIndex(now, CatalogTable::id);
        was.forEach(tracked -> pair(tracked, nowById.get(tracked.table.id())));
        was.forEach(tracked -> pair(tracked, nowByName.get(tracked.table.nameParts())));
    }

    private void pair(TrackedTable tracked, @Nullable CatalogTable table) {
        if (table != null
                && !successors.containsKey(tracked)
                && predecessors.putIfAbsent(table.id(), tracked) == null) {
            successors.put(tracked, table);
        }
    }

    List<TrackedTable> was() {
        return was;
    }

    List<CatalogTable> now() {
        return now;
    }

    @Nullable
    CatalogTable successor(TrackedTable tracked) {
        return successors.get(tracked);
    }

    @Nullable
    TrackedTable predecessor(CatalogTable table) {
        return predecessors.get(table.id());
    }

    boolean knows(List<String> name) {
        return wasByName.containsKey(name) || nowByName.containsKey(name);
    }

    /** The table that a change with this name is of. Null if it is new, or if the name has passed from one table to another. */
    @Nullable
    TrackedTable named(List<String> name) {
        TrackedTable before = wasByName.get(name);
        CatalogTable table = nowByName.get(name);
        TrackedTable after = table == null ? before : predecessor(table);
        return before == null || before.equals(after) ? after : null;
    }

    /** What the column is now, if it is still there. */
    static Optional<CatalogTable.Column> successor(CatalogTable.Column column, CatalogTable was, CatalogTable now) {
        return was.id().equals(now.id()) ? now.columnLike(column) : now.columnNamed(column.name());
    }

    /** What was done to the table, in the dialect in which the warehouse reads statements. Snapshots bring all the rest. */
    Optional<String> statementAbout(TrackedTable tracked) {
        CatalogTable before = tracked.table;
        CatalogTable after = successor(tracked);
        if (after == null) {
            return Optional.of("DROP TABLE " + quoted(before));
        }
        List<String> clauses = new ArrayList<>();
        for (CatalogTable.Column column : before.columns()) {
            String name = successor(column, before, after)
                    .map(CatalogTable.Column::name)
                    .orElse(null);
            if (name == null) {
                clauses.add("DROP COLUMN " + quoted(column.name()));
            } else if (!name.equals(column.name())) {
                clauses.add("RENAME COLUMN " + quoted(column.name()) + " TO " + quoted(name));
            }
        }
        // Rows that moved to a name which was in use would be mixed with that table's.
        if (!wasByName.containsKey(after.nameParts())) {
            clauses.add("RENAME TO " + quoted(after));
        }
        return clauses.isEmpty() || tracked.guarded
                ? Optional.empty()
                : Optional.of("ALTER TABLE " + quoted(before) + " " + String.join(", ", clauses));
    }

    /** The table's comments that are new, and as empty texts those that are gone. With {@code all}, the others too. */
    Map<String, String> commentsOn(CatalogTable table, boolean all) {
        TrackedTable tracked = predecessor(table);
        Map<String, String> before =
                tracked == null || !tracked.table.hasNameOf(table) ? Map.of() : tracked.table.comments();
        Map<String, String> comments = new TreeMap<>(Maps.transformValues(before, gone -> ""));
        comments.putAll(table.comments());
        comments.entrySet().removeIf(comment -> !all && comment.getValue().equals(before.get(comment.getKey())));
        return comments;
    }

    private static String quoted(CatalogTable table) {
        return quoted(table.schema()) + "." + quoted(table.name());
    }

    private static String quoted(String name) {
        return MySqlDatabase.backticked(name);
    }
}
