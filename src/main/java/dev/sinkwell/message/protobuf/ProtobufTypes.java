package dev.sinkwell.message.protobuf;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.schema.StructType;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.read.Composites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compiles the types of one message. Those that Avro has too get the columns that they get there. */
final class ProtobufTypes {
    /** What Confluent's converter calls the entries of a map, which it does not declare as one. */
    private static final Pattern CONNECT_ENTRY = Pattern.compile("ConnectDefault\\d+Entry");

    private final Map<Descriptor, ProtobufType> messages = new HashMap<>();
    private final Set<Descriptor> open = new HashSet<>();
    private final Set<Descriptor> recursive = new HashSet<>();

    private int depth;

    /** Reads the field from its message. */
    ProtobufType field(FieldDescriptor field) {
        if (!field.isRepeated()) {
            return single(field).in(field);
        }
        return (isMap(field) ? map(field.getMessageType()) : array(single(field))).in(field);
    }

    private ProtobufType single(FieldDescriptor field) {
        Map<String, String> params = FieldMeta.params(field);
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
            return LogicalTypes.ofScalar(field, params);
        }
        ProtobufType logical = LogicalTypes.ofMessage(field.getMessageType(), params);
        return logical != null ? logical : message(field.getMessageType());
    }

    private static ProtobufType array(ProtobufType item) {
        return item.jsonFallback()
                ? ProtobufType.json((list, memory) -> Composites.asTheyCame(items(item, list, memory)))
                : new ProtobufType(
                        item.column().array(), (list, memory) -> Composites.array(items(item, list, memory)), false);
    }

    private static List<@Nullable Object> items(ProtobufType item, Object list, MemoryEstimate memory) {
        List<@Nullable Object> items = new ArrayList<>();
        for (Object each : (List<?>) list) {
            Object value = item.read(each, memory);
            // An enum's name is not in the bytes.
            memory.add(
                    each instanceof EnumValueDescriptor symbol
                            ? symbol.getName().length()
                            : 0);
            items.add(value);
        }
        return items;
    }

    private static boolean isMap(FieldDescriptor field) {
        return field.getType() == FieldDescriptor.Type.MESSAGE
                && (field.isMapField()
                        || CONNECT_ENTRY
                                .matcher(field.getMessageType().getName())
                                .matches())
                && names(field.getMessageType()).equals(List.of("key", "value"));
    }

    private ProtobufType map(Descriptor entry) {
        List<ProtobufType> parts = fields(entry);
        return ProtobufType.json((list, memory) -> {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (Object each : (List<?>) list) {
                List<?> pair = Composites.asTheyCame(values(parts, each, memory));
                entries.put(Json.plain(requireNonNullElse(pair.get(0), "")), pair.get(1));
            }
            return entries;
        });
    }

    ProtobufType message(Descriptor message) {
        ProtobufType known = messages.get(message);
        if (known != null) {
            return known;
        }
        if (!open.add(message)) {
            recursive.add(message);
            return new ProtobufType(
                    ColumnType.JSON,
                    (decoded, memory) -> requireNonNull(messages.get(message)).read(decoded, memory),
                    true);
        }
        List<String> names = names(message);
        StructType.check(names);
        List<ProtobufType> types = fields(message);
        open.remove(message);
        StructType struct =
                new StructType(names, types.stream().map(ProtobufType::column).toList());
        // The fields' names count too, since JSON repeats them in each value.
        int namesLength = names.stream().mapToInt(String::length).sum();
        ProtobufType type = recursive.contains(message) || !struct.isStorable()
                ? ProtobufType.json((decoded, memory) -> struct.asTheyCame(values(types, decoded, memory)))
                : new ProtobufType(
                        struct.column(),
                        (decoded, memory) -> {
                            memory.add(namesLength);
                            return struct.value(values(types, decoded, memory));
                        },
                        false);
        messages.put(message, type);
        return type;
    }

    private List<ProtobufType> fields(Descriptor message) {
        Limit.NESTING.check(++depth);
        List<ProtobufType> types = new ArrayList<>();
        for (FieldDescriptor field : message.getFields()) {
            types.add(field(field));
        }
        depth--;
        return types;
    }

    static List<@Nullable Object> values(List<ProtobufType> fields, Object message, MemoryEstimate memory) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (ProtobufType field : fields) {
            values.add(field.read(message, memory));
        }
        return values;
    }

    private static List<String> names(Descriptor message) {
        return message.getFields().stream().map(FieldDescriptor::getName).toList();
    }
}
