package dev.sinkwell.message.protobuf;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.sinkwell.message.connect.TimeTypes;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Decimals;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Times;
import dev.sinkwell.value.read.Scalars;
import dev.sinkwell.value.read.Texts;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types that stand for one value: scalars, and the messages that Google and Confluent define for more. */
final class LogicalTypes {
    private static final String GOOGLE = "google.protobuf.";
    private static final Pattern WRAPPER =
            Pattern.compile("google\\.protobuf\\.\\w+Value\\((?!message|group)\\w+ value\\)");

    private LogicalTypes() {}

    /** Connect's name comes first, so that a column has one type whichever converter wrote it. */
    static ProtobufType ofScalar(FieldDescriptor field, Map<String, String> params) {
        ProtobufType plain = physical(field.getType());
        String name = params.getOrDefault("connect.name", "");
        TimeTypes.Named time = TimeTypes.named(name);
        Kind kind = plain.column().kind();
        if (time != null && (kind == Kind.INT64 || kind == Kind.STRING)) {
            return plain.as(
                    time.kind(),
                    value -> value instanceof Long count
                            ? Scalars.time(time.kind(), count, time.unit())
                            : Scalars.time(time.kind(), (String) value));
        }
        return name.equals("io.debezium.data.Json") && kind == Kind.STRING
                ? plain.as(Kind.JSON, text -> Texts.embeddedJson((String) text))
                : plain;
    }

    private static ProtobufType physical(FieldDescriptor.Type type) {
        return switch (type) {
            case BOOL -> ProtobufType.of(Kind.BOOL, value -> value);
            case INT32, SINT32, SFIXED32, INT64, SINT64, SFIXED64 ->
                ProtobufType.of(Kind.INT64, value -> ((Number) value).longValue());
            case UINT32, FIXED32 -> ProtobufType.of(Kind.INT64, value -> Integer.toUnsignedLong((Integer) value));
            case UINT64, FIXED64 ->
                ProtobufType.of(Kind.NUMERIC, value -> new BigDecimal(Long.toUnsignedString((Long) value)));
            // By its shortest digits, as JSON has it: 0.1, not 0.10000000149.
            case FLOAT -> ProtobufType.of(Kind.FLOAT64, value -> Double.valueOf(value.toString()));
            case DOUBLE -> ProtobufType.of(Kind.FLOAT64, value -> value);
            case STRING -> ProtobufType.of(Kind.STRING, value -> value);
            case BYTES -> ProtobufType.of(Kind.BYTES, value -> ((ByteString) value).toByteArray());
            case ENUM -> ProtobufType.of(Kind.STRING, value -> symbol((EnumValueDescriptor) value));
            case MESSAGE, GROUP -> throw new IllegalArgumentException(type + " is no scalar");
        };
    }

    /** In proto3 an enum may have a number that its schema does not name. */
    private static String symbol(EnumValueDescriptor value) {
        return value.getIndex() < 0 ? Integer.toString(value.getNumber()) : value.getName();
    }

    /** Null for a message that is only its fields. One is known by its name and fields, since any schema may use the name. */
    static @Nullable ProtobufType ofMessage(Descriptor message, Map<String, String> params) {
        String fields = message.getFields().stream()
                .map(field -> (field.isRepeated() ? "repeated " : "")
                        + field.getType().name().toLowerCase(Locale.ROOT) + " " + field.getName())
                .collect(joining(", ", "(", ")"));
        if (WRAPPER.matcher(message.getFullName() + fields).matches()) {
            FieldDescriptor value = message.getFields().get(0);
            return ofScalar(value, params).in(value);
        }
        if (message.getFile().equals(WellKnownFiles.named("google/protobuf/struct.proto"))) {
            return ProtobufType.json((value, memory) -> tree((Message) value));
        }
        // Debezium's is nested in each message that has one.
        return switch ((message.getName().equals("VariableScaleDecimal") ? message.getName() : message.getFullName())
                + fields) {
            case GOOGLE + "Timestamp(int64 seconds, int32 nanos)" ->
                time(Kind.TIMESTAMP, parts -> Instant.ofEpochSecond(parts[0], parts[1]));
            case "google.type.Date(int32 year, int32 month, int32 day)" ->
                time(Kind.DATE, parts -> LocalDate.of((int) parts[0], (int) parts[1], (int) parts[2]));
            case "google.type.TimeOfDay(int32 hours, int32 minutes, int32 seconds, int32 nanos)" ->
                time(
                        Kind.TIME,
                        parts -> Times.spell(
                                LocalTime.of((int) parts[0], (int) parts[1], (int) parts[2], (int) parts[3])));
            case "google.type.Decimal(string value)" ->
                ProtobufType.of(
                        Kind.BIGNUMERIC, value -> Scalars.decimal((String) part(value, 0), ColumnType.BIGNUMERIC));
            case "confluent.type.Decimal(bytes value, uint32 precision, int32 scale)" ->
                decimal(declared(params), 0, 2);
            case "VariableScaleDecimal(int32 scale, bytes value)" -> decimal(ColumnType.BIGNUMERIC, 1, 0);
            default -> null;
        };
    }

    /** By way of its text, which holds it to BigQuery's years and to microseconds. */
    private static ProtobufType time(Kind kind, Function<long[], Object> calendar) {
        return ProtobufType.of(kind, value -> {
            Message message = (Message) value;
            Map<String, Long> parts = new LinkedHashMap<>();
            message.getDescriptorForType()
                    .getFields()
                    .forEach(field -> parts.put(field.getName(), ((Number) message.getField(field)).longValue()));
            try {
                Object time = Scalars.time(
                        kind, calendar.apply(Longs.toArray(parts.values())).toString());
                if (!NoValue.is(time)) {
                    return time;
                }
            } catch (DateTimeException | ArithmeticException offTheCalendar) {
                // reported below, with its parts
            }
            return Scalars.unfit(parts, "not a " + kind + " that BigQuery can hold");
        });
    }

    /** Each value has its own scale. Where the schema gives none, the column must hold any. */
    private static ColumnType declared(Map<String, String> params) {
        Integer scale = Ints.tryParse(params.getOrDefault("scale", ""));
        Integer precision = Ints.tryParse(params.getOrDefault("precision", ""));
        return scale == null
                ? ColumnType.BIGNUMERIC
                : Decimals.typeFor(requireNonNullElse(precision, scale + 38), scale);
    }

    private static ProtobufType decimal(ColumnType type, int unscaledAt, int scaleAt) {
        return ProtobufType.of(type, value -> {
            ByteString unscaled = (ByteString) part(value, unscaledAt);
            return Scalars.decimal(
                    unscaled.isEmpty() ? new byte[1] : unscaled.toByteArray(), (Integer) part(value, scaleAt), type);
        });
    }

    /** A Struct, a ListValue or a Value as the JSON that it stands for. */
    private static @Nullable Object tree(Message message) {
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        if (fields.size() > 1) {
            Object kind = Iterables.getFirst(message.getAllFields().values(), null);
            if (kind instanceof Double number && number == (double) number.longValue()) {
                return number.longValue();
            }
            return kind instanceof Message inner ? tree(inner) : kind instanceof EnumValueDescriptor ? null : kind;
        }
        List<?> items = (List<?>) part(message, 0);
        if (!fields.get(0).isMapField()) {
            return items.stream().map(item -> tree((Message) item)).toList();
        }
        Map<Object, @Nullable Object> members = new LinkedHashMap<>();
        items.forEach(entry -> members.put(part(entry, 0), tree((Message) part(entry, 1))));
        return members;
    }

    private static Object part(Object decoded, int index) {
        Message message = (Message) decoded;
        return message.getField(message.getDescriptorForType().getFields().get(index));
    }
}
