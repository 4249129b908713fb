package dev.sinkwell.message.avro;

import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.read.Composites;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column type, with the way that Avro writes its values.
 *
 * @param jsonFallback whether the type is JSON only because BigQuery has nothing closer
 */
record AvroType(ColumnType column, Reader reader, boolean jsonFallback) {

    /** Reads a value to its end. What does not fit is a {@link NoValue}. */
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(Input in);
    }

    static AvroType of(ColumnType column, Reader reader) {
        return new AvroType(column, reader, false);
    }

    static AvroType of(Kind kind, Reader reader) {
        return of(ColumnType.of(kind), reader);
    }

    /** Reads whichever branch of a union the data names. */
    static Reader oneOf(List<AvroType> branches) {
        Reader[] readers = branches.stream().map(AvroType::reader).toArray(Reader[]::new);
        return in -> readers[in.choice(readers.length)].read(in);
    }

    /** JSON, from a reader of maps, lists and row values. */
    static AvroType json(Reader tree) {
        return new AvroType(
                ColumnType.JSON,
                in -> {
                    Object value = tree.read(in);
                    return value == null ? null : new Json.Text(Json.write(Composites.asItCame(value)));
                },
                true);
    }

    @Nullable
    Object read(Input in) {
        return in.value(reader);
    }
}
