package dev.sinkwell.ingest.row;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.key.RowKeys;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.MappingText;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.Shape;
import dev.sinkwell.table.schema.Shapes;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps in the mapping which columns, types and defaults a table's rows have come with. Most are like the one before. */
final class ShapeRecorder {
    private final ColumnAssigner assigner;
    private final boolean fillsDefaults;
    private final boolean addsColumns;

    private Row last = new Row(0);
    private @Nullable Shape lastShape;
    private @Nullable Shapes lastShapes;
    private boolean stopped;

    /** The columns of the last row whose default is believed once a row has that very value. */
    private final List<Integer> unconfirmed = new ArrayList<>();

    ShapeRecorder(ColumnAssigner assigner, TableSettings settings) {
        this.assigner = assigner;
        // Business events are stored once, so no default reaches the older ones.
        this.fillsDefaults = settings.eventId().isEmpty();
        TransformSettings transforms = settings.transforms();
        this.addsColumns =
                !transforms.computed().isEmpty() || !transforms.lookups().isEmpty();
    }

    /** Takes a change whose values have their places in the log. */
    void note(Change change, List<String> key) {
        Position position = change.position();
        Instant time = change.sourceTime();
        Row row = change.row();
        Op op = change.op();
        if (stopped || position == null || time == null || change.evidence().phase() == null || !isWhole(change, key)) {
            return;
        }
        Mapping mapping = assigner.mapping();
        Shapes shapes = mapping.shapes();
        Shape like = hasFieldsOf(last, row) ? lastShape : null;
        boolean snapshot = op == Op.READ;
        if (!change.table().equals(mapping.owner().source())
                || (like != null
                        && shapes.all().size() == 1
                        && like.snapshot() == snapshot
                        && unconfirmed.isEmpty()
                        && shapes.equals(lastShapes))) {
            return;
        }
        Place at = Place.of("", change.evidence().readAt(), time, position.text());
        Shape seen = like == null
                ? shapeOf(row, at, snapshot)
                : new Shape(like.columns(), like.filled(), like.slots(), at, at, snapshot, !snapshot);
        // Documents may have any number of shapes, and no schema that changes.
        if (shapes.isFull()
                && shapes.like(seen) == null
                && (row.size() == 0 || row.field(0).inferred())) {
            stopped = true;
            return;
        }
        Shapes grown = shapes.with(seen);
        if (fillsDefaults) {
            grown = withDefaults(grown, seen, row, like == null || !grown.equals(shapes), shapes.like(seen) == null);
            // A delete's image may hold stand-ins for all but its key.
            grown = op == Op.DELETE ? grown : withConfirmedDefaults(grown, row);
        }
        if (!grown.equals(shapes)) {
            Mapping changed = mapping.withShapes(grown);
            stopped = !MappingText.hasRoomForShapes(changed);
            assigner.use(stopped ? mapping : changed);
        }
        last = row;
        lastShape = seen;
        lastShapes = grown;
    }

    /** Whether the change's image has every column. Nothing is computed for a delete, and only its schema names its columns. */
    private boolean isWhole(Change change, List<String> key) {
        Row row = change.row();
        return switch (change.op()) {
            case CREATE, UPDATE, READ -> !row.isPartial();
            case DELETE ->
                !addsColumns
                        && row.size() > key.size()
                        && (change.key() == null || row.size() > change.key().size())
                        && IntStream.range(0, row.size())
                                .noneMatch(i -> row.field(i).inferred());
            default -> false;
        };
    }

    /** The default that counts is that of the column's first rows: a later one changes no row. */
    private Shapes withDefaults(Shapes known, Shape seen, Row row, boolean changed, boolean isNew) {
        Shapes shapes = known;
        if (changed) {
            unconfirmed.clear();
            Shape own = shapes.like(seen);
            for (int i = 0; i < row.size(); i++) {
                Field field = row.field(i);
                Field.Default given = field.fallback();
                if ((given != null || shapes.defaults().containsKey(field.name()))
                        && Objects.equals(own, shapes.firstWith(field.name()))) {
                    Object value = given == null || assigner.wasHidden(field.name()) ? null : given.value();
                    String believed = value != null && given != null && !given.mayStandIn() ? Json.plain(value) : null;
                    shapes = isNew ? shapes.withDefault(field.name(), believed) : shapes;
                    if (value != null && believed == null && !shapes.defaults().containsKey(field.name())) {
                        unconfirmed.add(i);
                    }
                }
            }
        }
        return shapes;
    }

    private Shapes withConfirmedDefaults(Shapes known, Row row) {
        Shapes shapes = known;
        for (int n = unconfirmed.size() - 1; n >= 0; n--) {
            int i = unconfirmed.get(n);
            Field.Default given = row.field(i).fallback();
            Object value = row.value(i);
            if (given != null && value != null && RowKeys.same(given.value(), value)) {
                shapes = shapes.withDefault(row.field(i).name(), Json.plain(value));
                unconfirmed.remove(n);
            }
        }
        return shapes;
    }

    private Shape shapeOf(Row row, Place at, boolean snapshot) {
        Set<String> filled = new TreeSet<>();
        Map<String, Integer> slots = new TreeMap<>();
        for (int i = 0; i < row.size(); i++) {
            Field field = row.field(i);
            if (field.fallback() != null) {
                filled.add(field.name());
            }
            SourceColumn column = assigner.column(field.name());
            SourceColumn.Slot slot = field.inferred() ? null : column.slot(field.type());
            ColumnType first =
                    slot == null ? null : column.slots().get(0).column().type();
            if (first != null && first.widest(field.type()) == null) {
                slots.put(field.name(), column.slots().indexOf(slot));
            }
        }
        return new Shape(new TreeSet<>(row.names()), filled, slots, at, at, snapshot, !snapshot);
    }

    private static boolean hasFieldsOf(Row one, Row other) {
        if (one.size() != other.size()) {
            return false;
        }
        for (int i = 0; i < one.size(); i++) {
            Field mine = one.field(i);
            Field theirs = other.field(i);
            if (!mine.name().equals(theirs.name())
                    || !(theirs.inferred() || mine.type().equals(theirs.type()))
                    || (mine.fallback() == null) != (theirs.fallback() == null)) {
                return false;
            }
        }
        return true;
    }
}
