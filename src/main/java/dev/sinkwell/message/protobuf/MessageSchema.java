package dev.sinkwell.message.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.BinarySchema;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.message.schema.RowEvent;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One type of message, compiled to readers of rows. */
final class MessageSchema implements BinarySchema {
    /** The images that are Debezium's own, and not a table's rows. */
    private static final Set<String> BLOCKS = Set.of("source", "transaction");

    /** A message's fields as the columns of a row. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Columns(Field[] fields, List<ProtobufType> types) {
        Row read(Object message, MemoryEstimate memory) {
            return new Row(fields, ProtobufTypes.values(types, message, memory).toArray());
        }
    }

    private final Descriptor type;
    private final int memory;
    private final ProtobufTypes types = new ProtobufTypes();
    private final Map<String, Integer> places = new HashMap<>();

    /** Set where the message stands for one value. */
    private final @Nullable ProtobufType bare;

    private final Columns columns;
    /** As the formats see them. */
    private final Columns members;

    MessageSchema(Descriptor type, int memory) {
        this.type = type;
        this.memory = memory;
        bare = LogicalTypes.ofMessage(type, Map.of());
        types.message(type); // holds it to the limits as a whole
        columns = columns(type, types::field);
        members = columns(type, this::member);
        type.getFields().forEach(field -> places.put(field.getName(), field.getIndex()));
    }

    @Override
    public Read first(Slice data) {
        if (bare != null) {
            throw Refusals.unsupported("the Protobuf value is of the type " + type.getFullName()
                    + "; send a message whose fields are the columns");
        }
        MemoryEstimate weight = new MemoryEstimate();
        int length = length(data, weight);
        Message message = decoded(data.first(length));
        return new Read(
                new RowEvent(
                        type.getFullName(),
                        places,
                        members.read(message, weight),
                        () -> columns.read(message, new MemoryEstimate())),
                length);
    }

    @Override
    public RecordKey key(Slice data) {
        MemoryEstimate weight = new MemoryEstimate();
        int length = length(data, weight);
        requireEnd(data.from(length));
        Message message = decoded(data.first(length));
        if (bare != null) {
            return RecordKey.bare(bare.column(), false, requireNonNull(bare.read(message, weight)));
        }
        return places.isEmpty() ? RecordKey.NONE : new RecordKey(columns.read(message, weight), type.getFullName());
    }

    @Override
    public Slice fromJson(Slice json) {
        BinarySchema.weigh(json);
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        try {
            JsonFormat.parser().merge(json.toString(), message);
        } catch (IOException e) {
            // The other errors quote a value, which a transform might have hidden.
            String problem = String.valueOf(e.getMessage());
            throw Refusals.unreadable(
                    problem.startsWith("Cannot find field")
                            ? "the JSON has a field that its Protobuf schema lacks (" + problem
                                    + "); add it to the schema"
                            : "the JSON is not a " + type.getFullName()
                                    + "; send it as Protobuf's JSON mapping spells it");
        }
        return Slice.of(message.buildPartial().toByteArray());
    }

    @Override
    public int memory() {
        return memory;
    }

    @Override
    public String encoding() {
        return ProtobufSchema.ENCODING;
    }

    private int length(Slice data, MemoryEstimate weight) {
        try {
            int length = MessageScan.length(type, data, weight);
            Limit.RECORD.check(length);
            return length;
        } catch (IOException e) {
            throw RecordSchema.mismatch(encoding(), "it ends too soon, or a tag or length is malformed");
        }
    }

    /** After the scan, only text can be at fault. */
    private Message decoded(Slice data) {
        try {
            return DynamicMessage.newBuilder(type)
                    .mergeFrom(MessageScan.input(data))
                    .buildPartial();
        } catch (IOException e) {
            throw RecordSchema.mismatch(encoding(), "a string is not UTF-8");
        }
    }

    /** An image is read as a {@link Row}, so that one unfit value does not take the others with it. */
    private ProtobufType member(FieldDescriptor field) {
        if (!RowEvent.IMAGES.contains(field.getName())
                || field.isRepeated()
                || field.getType() != FieldDescriptor.Type.MESSAGE
                || LogicalTypes.ofMessage(field.getMessageType(), Map.of()) != null) {
            return metadata(field);
        }
        Columns image =
                columns(field.getMessageType(), BLOCKS.contains(field.getName()) ? this::metadata : types::field);
        return new ProtobufType(ColumnType.UNKNOWN, image::read, false).in(field);
    }

    /**
     * Unless it is told otherwise, Confluent's converter writes NULL as empty text, which formats would take for a snapshot's
     * mark, a position or a document. Only a binlog's file is never NULL.
     */
    private ProtobufType metadata(FieldDescriptor field) {
        ProtobufType plain = types.field(field);
        if (field.hasPresence() || field.getName().equals("file")) {
            return plain;
        }
        return new ProtobufType(
                plain.column(),
                (message, weight) -> {
                    Object value = plain.read(message, weight);
                    return "".equals(value) ? null : value;
                },
                false);
    }

    private static Columns columns(Descriptor message, Function<FieldDescriptor, ProtobufType> typeOf) {
        List<ProtobufType> types = message.getFields().stream().map(typeOf).toList();
        return new Columns(
                message.getFields().stream()
                        .map(field -> new Field(
                                field.getName().intern(),
                                types.get(field.getIndex()).column(),
                                false))
                        .toArray(Field[]::new),
                types);
    }
}
