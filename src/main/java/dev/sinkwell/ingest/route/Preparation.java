package dev.sinkwell.ingest.route;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.DeclaredType;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.ingest.convert.Conversions;
import dev.sinkwell.ingest.convert.DeclaredTimes;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.transform.Transform;
import dev.sinkwell.transform.Transforms;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is done to one source's changes on their way, given what is known of its columns' renames. */
public final class Preparation {
    public final TableSettings settings;
    public final SourceColumns.Sorter sourceColumns;
    public final boolean namesColumns;

    private final Transform transform;
    private final Map<String, DeclaredType> types;
    private final boolean declaresTimes;

    Preparation(SourceTable source, TableSettings settings, Transforms transforms) {
        this.settings = settings;
        transform = transforms.forTable(source, settings);
        types = settings.types();
        sourceColumns = new SourceColumns.Sorter(settings);
        declaresTimes = DeclaredTimes.anyIn(settings);
        namesColumns = !types.isEmpty() || !settings.transforms().isEmpty();
    }

    /** Null where the change is skipped. Its order is taken last, so that no masked value reaches a token. */
    public @Nullable PreparedChange prepare(Change change) {

        if (!types.isEmpty()) {
            Stream.of(change.row(), change.before(), change.key())
                    .filter(Objects::nonNull)
                    .forEach(row -> Conversions.declare(row, types));
        }
        Change transformed = transform.apply(change);
        if (transformed == null) {
            return null;
        }
        transformed.row().setPartial(change.row().isPartial());
        Change ordered = declaresTimes ? DeclaredTimes.apply(transformed, settings) : transformed;
        return new PreparedChange(ordered, sourceColumns.of(change), this, change);
    }

    /** The change's key and order as the table would have them, also where the transforms refuse the change. */
    public Change asFarAsPossible(Change change) {
        // Nothing is evaluated on a delete.
        for (Change tried : List.of(change, change.withImages(Op.DELETE, change.row(), change.key()))) {
            try {
                PreparedChange prepared = prepare(tried);
                return prepared == null ? change : prepared.change();
            } catch (BadRecordException refused) {
                // Then less of it is tried.
            }
        }
        return change;
    }
}
