package dev.sinkwell.message.schema;

import dev.sinkwell.limit.Limit;
import dev.sinkwell.value.ColumnNames;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.read.Composites;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The column type of a nested record, and the way from its fields' values to that column's. */
public final class StructType {
    private final List<String> sources;
    private final List<String> names;
    private final ColumnType column;

    /** {@code sources} are the fields' names in the schema, which {@link #check} has passed. */
    public StructType(List<String> sources, List<ColumnType> types) {
        this.sources = sources;
        names = ColumnNames.forMembers(sources);
        column = ColumnType.struct(IntStream.range(0, names.size())
                .mapToObj(i -> new ColumnType.Member(names.get(i), storable(types.get(i))))
                .toList());
        // An envelope holds its row twice.
        Limit.COLUMNS.check(column.width() / 3);
    }

    /** Holds the names of a record's fields to the limits. */
    public static void check(List<String> sources) {
        Limit.COLUMNS.check(sources.size());
        sources.forEach(source -> Limit.NAME.check(source.length()));
    }

    /** A member needs a type, even if it is always NULL. */
    private static ColumnType storable(ColumnType type) {
        return type.kind() == Kind.UNKNOWN ? ColumnType.STRING : type;
    }

    public ColumnType column() {
        return column;
    }

    /** BigQuery holds no struct that is empty or too deep. */
    public boolean isStorable() {
        return !names.isEmpty() && column.depth() <= ColumnType.DEEPEST_STRUCT;
    }

    public Object value(List<@Nullable Object> values) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            Object value = values.get(i);
            if (value != null) {
                members.put(names.get(i), value);
            }
        }
        return Composites.struct(members, () -> Json.write(asTheyCame(values)));
    }

    /** The record as a JSON column holds it. */
    public Map<String, ?> asTheyCame(List<@Nullable Object> values) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (int i = 0; i < sources.size(); i++) {
            members.put(sources.get(i), Composites.asItCame(values.get(i)));
        }
        return members;
    }
}
