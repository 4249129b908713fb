package dev.sinkwell.ingest.key;

import dev.sinkwell.change.Change;
import dev.sinkwell.config.DeclaredType;
import dev.sinkwell.ingest.convert.Conversions;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.transform.CanonicalText;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hashes what a change holds in some columns, as an {@link Erasure} has it. Each is empty where it lacks one of them. */
public record KeyHashes(List<String> columns, Mapping mapping) {
    private static final NoValue ABSENT = new NoValue.Unfit("", "absent");

    /** A value is hashed in its column's type, so that 7 and "7", or two spellings of a time, are one key. */
    public String of(List<@Nullable Object> values) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            texts.add(value == null ? null : CanonicalText.of(typed(columns.get(i), value)));
        }
        return Erasure.hash(Json.write(texts));
    }

    /** The change has been through the transforms. */
    public String ofRow(Change change) {
        Row key = change.key();
        boolean isBare = key != null
                && key.size() == columns.size()
                && key.indexOf(Change.UNNAMED) >= 0
                && columns.equals(mapping.key().columns());
        List<String> names = RenamedKeys.asIn(change, columns, mapping);
        List<@Nullable Object> values = new ArrayList<>();
        for (String name : names) {
            Object value = valueIn(change.row(), name);
            if (value instanceof NoValue && key != null) {
                value = isBare ? key.value(values.size()) : valueIn(key, name);
            }
            values.add(value);
        }
        return ofWhole(values);
    }

    /** Of an update's old image. */
    public String ofOldRow(Change change) {
        Row before = change.before();
        List<@Nullable Object> values = new ArrayList<>();
        RenamedKeys.asIn(change, columns, mapping)
                .forEach(name -> values.add(before == null ? ABSENT : valueIn(before, name)));
        return ofWhole(values);
    }

    private static @Nullable Object valueIn(Row row, String name) {
        return row.indexOf(name) < 0 ? ABSENT : row.get(name);
    }

    private String ofWhole(List<@Nullable Object> values) {
        return values.stream().anyMatch(NoValue.class::isInstance) ? "" : of(values);
    }

    private Object typed(String column, Object value) {
        return mapping.visible(List.of(column)).stream()
                .map(visible -> Conversions.convert(
                        value, DeclaredType.of(visible.column().type())))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(value);
    }
}
