package dev.sinkwell.message.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.MemoryEstimate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column type, with the way from what the library decoded to its values.
 *
 * @param jsonFallback whether the type is JSON only because BigQuery has nothing closer
 */
record ProtobufType(ColumnType column, Reader reader, boolean jsonFallback) {

    /** What does not fit is a {@link NoValue}. {@code memory} counts what the scan of the bytes could not foresee. */
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object read(Object decoded, MemoryEstimate memory);
    }

    static ProtobufType of(ColumnType column, UnaryOperator<Object> reader) {
        return new ProtobufType(column, (decoded, memory) -> reader.apply(decoded), false);
    }

    static ProtobufType of(Kind kind, UnaryOperator<Object> reader) {
        return of(ColumnType.of(kind), reader);
    }

    /** JSON, from a reader of maps, lists and row values. */
    static ProtobufType json(Reader tree) {
        return new ProtobufType(
                ColumnType.JSON,
                (decoded, memory) -> {
                    Json.Text json = new Json.Text(Json.write(tree.read(decoded, memory)));
                    memory.addValue(json);
                    return json;
                },
                true);
    }

    @Nullable
    Object read(Object decoded, MemoryEstimate memory) {
        return reader.read(decoded, memory);
    }

    /** Reads this type from a field of a message. It is NULL only where the schema can tell that from a default. */
    ProtobufType in(FieldDescriptor field) {
        boolean nullable = field.hasPresence()
                && !field.hasDefaultValue()
                && !field.getContainingType().getOptions().getMapEntry();
        return new ProtobufType(
                column,
                (decoded, memory) -> {
                    Message message = (Message) decoded;
                    return nullable && !message.hasField(field) ? null : read(message.getField(field), memory);
                },
                jsonFallback);
    }

    /** Another type, whose values are made of this one's. */
    ProtobufType as(Kind kind, UnaryOperator<Object> change) {
        return new ProtobufType(
                ColumnType.of(kind), (decoded, memory) -> change.apply(requireNonNull(read(decoded, memory))), false);
    }
}
