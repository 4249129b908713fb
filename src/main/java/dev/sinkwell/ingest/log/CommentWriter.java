package dev.sinkwell.ingest.log;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Position;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.SourceComments;
import dev.sinkwell.table.schema.Comment;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.table.schema.TableChange;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Stores the source's comments for maintenance. A comment that cannot be stored holds up no row. */
public final class CommentWriter {
    private final Warehouse warehouse;

    CommentWriter(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    /** A migration tool's copy may have a hidden column under a name that is not yet known to be its. */
    public static boolean concerns(TableChange sent) {
        Action action = sent.change().action();
        return (action == Action.COMMENT || action == Action.RENAME)
                && !sent.change().ofCopy()
                && TableChange.originalOf(sent.table()) == null;
    }

    /** Takes statements' comments and renames in their order. A statement comes only once, so a passing failure is thrown. */
    public void writeStated(Destination destination, Collection<SchemaChange> changes) {
        update(destination, comments -> {
            Map<Place, Map<String, Comment>> before = new HashMap<>();
            for (SchemaChange change : changes) {
                if (change.action() == Action.COMMENT) {
                    add(comments, change.column(), Comment.of(change.column(), change.detail(), change.at()));
                } else {
                    // One statement may swap two names.
                    rename(comments, before.computeIfAbsent(change.at(), at -> Map.copyOf(comments)), change);
                }
            }
        });
    }

    /** Every row repeats its schema's comments, so only a different text is news, and the next row makes up for a failure. */
    void writeOfSchema(Destination destination, Change change) {
        Map<String, String> given = change.row().comments();
        if (!destination.areNewComments(given)) {
            return;
        }
        Position position = change.position();
        Instant time = requireNonNullElse(
                change.sourceTime(), change.origin().transport().time());
        Place at = Place.of(change.table().asJson(), null, time, position == null ? "" : position.text());
        try {
            update(
                    destination,
                    comments -> given.forEach((column, text) -> {
                        Comment comment = Comment.of(column, text, at);
                        Comment known = comments.get(column);
                        if (known == null || !known.text().equals(comment.text())) {
                            add(comments, column, comment);
                        }
                    }));
            destination.noteComments(given);
        } catch (StoreException e) {
            warn(destination, e);
        }
    }

    private static void add(Map<String, Comment> comments, String column, Comment comment) {
        if (!comment.text().isEmpty() || comments.containsKey(column)) {
            comments.merge(column, comment, Comment::then);
        }
    }

    /** The column takes its comment along, as it does its description. The same statement may then give it another. */
    private static void rename(Map<String, Comment> comments, Map<String, Comment> before, SchemaChange rename) {
        Comment moved = before.get(rename.column());
        if (moved != null && Place.ORDER.compare(moved.at(), rename.at()) < 0) {
            comments.merge(
                    rename.detail(),
                    moved.movedAt(rename.at()),
                    (held, renamed) -> Place.ORDER.compare(held.at(), rename.at()) < 0
                            ? renamed.replacing(held)
                            : held.replacing(renamed));
        }
    }

    private void update(Destination destination, Consumer<Map<String, Comment>> change) {
        TransformSettings transforms = destination.settings().transforms();
        try {
            new SourceComments(warehouse)
                    .update(
                            destination.names(),
                            change.andThen(comments -> comments.keySet()
                                    .removeIf(column -> !column.isEmpty() && !transforms.keeps(column))));
        } catch (StoreException e) {
            if (e.isPassing()) {
                throw e;
            }
            warn(destination, e);
        }
    }

    private static void warn(Destination destination, StoreException failure) {
        Log.warn(
                "the comments of " + destination.names().table() + " are not stored: " + Log.describe(failure),
                Map.of());
    }
}
