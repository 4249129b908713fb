package dev.sinkwell.maintain.derived;

import com.google.common.collect.Maps;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.SourceComments;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.table.schema.Comment;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Makes the source's comments the descriptions of the current table and its columns, except where the user has written one. */
public record CommentDescriptions(TableSession session, Plans plans, Plan plan) {
    /** The rows are merged by now, so a failure is only a note. The next run tries again, also after another's change. */
    public void update() {
        try {
            Map<String, Comment> comments = plan.settings().current() ? commentsOf(plan) : Map.of();
            if (!comments.isEmpty()) {
                put(byColumn(comments));
            }
        } catch (StoreException e) {
            session.note("the source's comments are not in its descriptions: " + Log.describe(e));
        }
    }

    private void put(Map<String, Comment> comments) {
        String table = plan.names().table();
        Map<String, String> seen = session.warehouse.descriptions(table);
        Map<String, String> changed = new TreeMap<>();
        comments.forEach((column, comment) -> {
            String description = seen.getOrDefault(column, "");
            if (!description.equals(comment.text()) && comment.owns(description)) {
                changed.put(column, comment.text());
            }
        });
        if (!changed.isEmpty()) {
            session.warehouse.putDescriptions(table, seen, changed);
        }
    }

    /** By the names that the table has, in its own spelling, which may be the user's. */
    private Map<String, Comment> byColumn(Map<String, Comment> comments) {
        Map<String, Comment> byColumn = new HashMap<>(Maps.filterKeys(comments, String::isEmpty));
        Optional<TableDefinition> table =
                session.warehouse.describe(plan.names().table());
        for (VisibleColumn column : plan.mapping().visible()) {
            Comment comment =
                    comments.get(plan.mapping().currentName(column.source().source()));
            if (comment != null) {
                table.flatMap(found -> found.column(column.column().name()))
                        .ifPresent(held -> byColumn.put(held.name(), comment));
            }
        }
        return byColumn;
    }

    /** By the names in the version's mapping. A migration's version has those of the one before, until it gets its own. */
    private Map<String, Comment> commentsOf(Plan version) {
        Map<String, Comment> comments = new HashMap<>();
        plans.before(version)
                .ifPresent(old -> commentsOf(old).forEach((column, comment) -> {
                    String name = version.mapping().lineage().nameOf(column);
                    if (column.isEmpty() || !name.isEmpty()) {
                        comments.put(name, comment);
                    }
                }));
        TransformSettings transforms = version.settings().transforms();
        new SourceComments(session.warehouse).of(version.names()).forEach((column, comment) -> {
            if (column.isEmpty() || transforms.keeps(column)) {
                comments.merge(transforms.storedName(column), comment, Comment::then);
            }
        });
        return comments;
    }
}
