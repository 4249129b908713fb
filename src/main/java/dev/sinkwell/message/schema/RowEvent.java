package dev.sinkwell.message.schema;

import com.fasterxml.jackson.core.JsonParser;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.read.Composites;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A binary record that has been read. Among its members, those that may be a format's images are rows. */
public final class RowEvent implements Event {
    /** The members that hold a row in some format, and Debezium's blocks, which are read more quickly as rows. */
    public static final Set<String> IMAGES =
            Set.of("before", "after", "payload", "data", "old", "source", "transaction");

    private final String schemaName;
    private final Map<String, Integer> places;
    private final Row members;
    private final Supplier<Row> whole;
    private final MemoryEstimate trees = new MemoryEstimate();

    /** {@code places} has each member's index in the row, and is the same for every record of a schema. */
    public RowEvent(String schemaName, Map<String, Integer> places, Row members, Supplier<Row> whole) {
        this.schemaName = schemaName;
        this.places = places;
        this.members = members;
        this.whole = whole;
    }

    @Override
    public Set<String> names() {
        return places.keySet();
    }

    @Override
    public @Nullable Object get(String name) {
        Integer place = places.get(name);
        return place == null ? null : members.value(place);
    }

    @Override
    public @Nullable Object tree(String name) throws IOException {
        if (get(name) instanceof Row row) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            for (int i = 0; i < row.size(); i++) {
                values.put(row.field(i).name(), row.value(i));
            }
            return values;
        }
        if (!(Composites.asItCame(get(name)) instanceof Json.Text json)) {
            return get(name);
        }
        try (JsonParser parser = Slice.of(json.json()).parser()) {
            return Json.read(parser, trees);
        }
    }

    @Override
    public @Nullable Row row(String name) {
        return get(name) instanceof Row row ? row : null;
    }

    @Override
    public Row asRow() {
        return whole.get();
    }

    @Override
    public String schemaName() {
        return schemaName;
    }
}
