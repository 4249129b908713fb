package dev.sinkwell.table;

import com.google.common.collect.Maps;
import dev.sinkwell.table.schema.Comment;
import dev.sinkwell.warehouse.Warehouse;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A table's comments, by the source's column names. The table's own has the empty name. Ingest writes them, and maintenance reads them. */
public final class SourceComments {
    private final SharedValues<Map<String, Comment>> stored;

    public SourceComments(Warehouse warehouse) {
        stored = new SharedValues<>(warehouse, Map.of(), SourceComments::read);
    }

    public Map<String, Comment> of(Names names) {
        return stored.read(names.comments()).orElse(Map.of());
    }

    /** {@code change} gets a copy, and may be run several times. */
    public void update(Names names, Consumer<Map<String, Comment>> change) {
        stored.update(
                names.comments(),
                known -> {
                    Map<String, Comment> changed = new TreeMap<>(known);
                    change.accept(changed);
                    return changed;
                },
                all -> Map.of("comments", Maps.transformValues(all, Comment::stored)));
    }

    private static Map<String, Comment> read(Map<String, Object> json) {
        Map<String, Comment> comments = new TreeMap<>();
        if (json.get("comments") instanceof Map<?, ?> all) {
            all.forEach((column, comment) -> comments.put((String) column, Comment.read(comment)));
        }
        return comments;
    }
}
