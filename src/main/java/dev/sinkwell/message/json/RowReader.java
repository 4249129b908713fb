package dev.sinkwell.message.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads an object straight into a row: by its schema where there is one, and otherwise by its values. */
public final class RowReader {
    public static final RowReader SCHEMALESS = new RowReader(List.of());

    /** A column of a schema, with the way its values are written. */
    public record Declared(Field field, ValueReader reader) {}

    private final List<Declared> columns;
    private final Map<String, String> comments;
    private final Map<String, Declared> byName = new HashMap<>();

    public RowReader(List<Declared> columns) {
        this(columns, Map.of());
    }

    public RowReader(List<Declared> columns, Map<String, String> comments) {
        this.comments = comments;
        this.columns = columns;
        columns.forEach(column -> byName.put(column.field().name(), column));
    }

    /** Reads the object at the parser's token. */
    public Row read(JsonParser parser) throws IOException {
        Row row = new Row(columns.isEmpty() ? 16 : columns.size()).commented(comments);
        MemoryEstimate nested = new MemoryEstimate();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            Limit.COLUMNS.check(row.size() + 1L);
            parser.nextToken();
            Declared column = declared(row.size(), name);
            if (column == null) {
                Object value = InferredValues.read(parser);
                row.add(InferredFields.of(name, InferredValues.typeOf(value)), value);
            } else {
                add(column, parser, row, nested);
            }
        }
        return row;
    }

    private static void add(Declared column, JsonParser parser, Row row, MemoryEstimate nested) throws IOException {
        Object value = parser.currentToken() == JsonToken.VALUE_NULL
                ? null
                : column.reader().read(parser);
        if (column.field().type().repeated() || column.field().type().kind() == Kind.STRUCT) {
            nested.addValue(value);
        }
        row.add(column.field(), value);
    }

    /** Values nearly always come in their schema's order. */
    private @Nullable Declared declared(int place, String name) {
        if (place < columns.size() && columns.get(place).field().name().equals(name)) {
            return columns.get(place);
        }
        return columns.isEmpty() ? null : byName.get(name);
    }

    public Row read(Slice object) throws IOException {
        try (JsonParser parser = object.parser()) {
            return read(parser);
        }
    }
}
