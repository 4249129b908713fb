package dev.sinkwell.ingest.route;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.value.Row;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a change came with, before any was renamed or left out.
 *
 * @param hidden those that the settings mask, hash or exclude
 * @param unmentioned those that are stored as they are, although no setting says that they may be
 */
public record SourceColumns(List<String> hidden, List<String> unmentioned) {
    static final SourceColumns NONE = new SourceColumns(List.of(), List.of());

    /** Sorts the columns of one table's changes. Most changes have the columns of the one before. */
    public static final class Sorter {
        private static final int MOST_COLUMNS_REMEMBERED = 4000;

        /** {@code elsewhere} are those that the row no longer has, though the change names them. */
        private record Names(List<String> present, List<String> elsewhere) {}

        private final TableSettings table;
        private final TransformSettings transforms;
        private final boolean hidesAny;
        private final Cache<Names, SourceColumns> sorted = Caches.builder()
                .maximumWeight(MOST_COLUMNS_REMEMBERED)
                .<Names, SourceColumns>weigher((names, unused) ->
                        names.present().size() + names.elsewhere().size())
                .build();

        Sorter(TableSettings table) {
            this.table = table;
            transforms = table.transforms();
            hidesAny = !transforms.hiddenPatterns().isEmpty();
        }

        public boolean hidesAny() {
            return hidesAny;
        }

        SourceColumns of(Change change) {
            if (!hidesAny) {
                return NONE;
            }
            Row row = change.row();
            Set<String> present = new LinkedHashSet<>();
            Set<String> elsewhere = new LinkedHashSet<>(namesOf(change.before()));
            for (int i = 0; i < row.size(); i++) {
                // A document's update says that it removed a field by giving it NULL.
                (row.isPartial() && row.value(i) == null ? elsewhere : present)
                        .add(row.field(i).name());
            }
            // A delete may hold nothing but its key, which is no reason to hold it back.
            if (change.op() == Op.DELETE) {
                namesOf(change.key()).stream()
                        .filter(name -> !transforms.hides(name))
                        .forEach(present::remove);
            } else {
                present.addAll(namesOf(change.key()));
            }
            present.remove(Change.UNNAMED);
            elsewhere.removeAll(present);
            return sorted.get(new Names(List.copyOf(present), List.copyOf(elsewhere)), this::sort);
        }

        private SourceColumns sort(Names names) {
            return new SourceColumns(
                    names.present().stream().filter(transforms::hides).toList(),
                    Stream.concat(names.present().stream(), names.elsewhere().stream())
                            .filter(this::isUnmentioned)
                            .toList());
        }

        private boolean isUnmentioned(String column) {
            return transforms.keeps(column)
                    && !transforms.clears(column)
                    && !table.key().contains(transforms.storedName(column));
        }

        private static List<String> namesOf(@Nullable Row row) {
            return row == null ? List.of() : row.names();
        }
    }
}
