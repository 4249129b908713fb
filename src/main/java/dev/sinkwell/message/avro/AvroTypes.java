package dev.sinkwell.message.avro;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.schema.StructType;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.read.Composites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Compiles the types of one schema. Those that Kafka Connect has too get the columns that they get in JSON. */
final class AvroTypes {
    private final Map<String, AvroType> records = new HashMap<>();
    private final Set<String> open = new HashSet<>();
    private final Set<String> recursive = new HashSet<>();

    private int depth;

    AvroType of(Schema schema) {
        Limit.NESTING.check(++depth);
        AvroType type = compiled(schema);
        depth--;
        return type;
    }

    private AvroType compiled(Schema schema) {
        AvroType logical = LogicalTypes.of(schema);
        if (logical != null) {
            return logical;
        }
        return switch (schema.getType()) {
            case NULL -> AvroType.of(Kind.UNKNOWN, in -> null);
            case BOOLEAN -> AvroType.of(Kind.BOOL, Input::bool);
            case INT, LONG -> AvroType.of(Kind.INT64, Input::number);
            // By its shortest digits, as JSON has it: 0.1, not 0.10000000149.
            case FLOAT -> AvroType.of(Kind.FLOAT64, in -> Double.valueOf(Float.toString(in.float32())));
            case DOUBLE -> AvroType.of(Kind.FLOAT64, Input::float64);
            case STRING -> AvroType.of(Kind.STRING, Input::text);
            case BYTES, FIXED -> AvroType.of(Kind.BYTES, LogicalTypes.bytes(schema)::apply);
            case ENUM -> symbol(schema.getEnumSymbols());
            case UNION -> union(schema.getTypes());
            case ARRAY -> array(schema.getElementType());
            case MAP -> map(of(schema.getValueType()));
            case RECORD -> record(schema);
        };
    }

    private static AvroType symbol(List<String> symbols) {
        return AvroType.of(Kind.STRING, in -> symbols.get(in.choice(symbols.size())));
    }

    /** The one type of the branches besides null, or JSON where they have several. */
    private AvroType union(List<Schema> schemas) {
        List<AvroType> branches = schemas.stream().map(this::of).toList();
        AvroType.Reader reader = AvroType.oneOf(branches);
        List<AvroType> typed = branches.stream()
                .filter(branch -> branch.column().kind() != Kind.UNKNOWN)
                .toList();
        List<ColumnType> columns =
                typed.stream().map(AvroType::column).distinct().toList();
        if (columns.size() > 1) {
            return AvroType.json(reader);
        }
        return new AvroType(
                columns.isEmpty() ? ColumnType.UNKNOWN : columns.get(0),
                reader,
                typed.stream().anyMatch(AvroType::jsonFallback));
    }

    private AvroType array(Schema element) {
        AvroType item = of(element);
        // Connect's converter writes a map whose keys are not text as an array of entries.
        boolean entries = "MapEntry".equals(element.getProp("connect.internal.type"))
                || element.getFullName().equals("io.confluent.connect.avro.MapEntry");
        if (entries
                || item.jsonFallback()
                || item.column().repeated()
                || item.column().kind() == Kind.UNKNOWN) {
            return AvroType.json(in -> Composites.asTheyCame(items(in, item)));
        }
        return AvroType.of(item.column().array(), in -> Composites.array(items(in, item)));
    }

    private static List<@Nullable Object> items(Input in, AvroType item) {
        List<@Nullable Object> items = new ArrayList<>();
        for (long count = in.items(); count > 0; count = in.items()) {
            for (long i = 0; i < count; i++) {
                items.add(item.read(in));
            }
        }
        return items;
    }

    private static AvroType map(AvroType value) {
        return AvroType.json(in -> {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (long count = in.items(); count > 0; count = in.items()) {
                for (long i = 0; i < count; i++) {
                    if (!(in.text() instanceof String key)) {
                        throw Input.mismatch("a map's key is not UTF-8");
                    }
                    entries.put(key, Composites.asItCame(value.read(in)));
                }
            }
            return entries;
        });
    }

    private AvroType record(Schema schema) {
        String name = schema.getFullName();
        AvroType known = records.get(name);
        if (known != null) {
            return known;
        }
        if (!open.add(name)) {
            recursive.add(name);
            return new AvroType(
                    ColumnType.JSON, in -> requireNonNull(records.get(name)).read(in), true);
        }
        List<String> sources =
                schema.getFields().stream().map(Schema.Field::name).toList();
        StructType.check(sources);
        int namesLength = sources.stream().mapToInt(String::length).sum();
        List<AvroType> types =
                schema.getFields().stream().map(field -> of(field.schema())).toList();
        open.remove(name);
        StructType struct =
                new StructType(sources, types.stream().map(AvroType::column).toList());
        AvroType type = recursive.contains(name) || !struct.isStorable()
                ? AvroType.json(in -> struct.asTheyCame(values(in, types, namesLength)))
                : AvroType.of(struct.column(), in -> struct.value(values(in, types, namesLength)));
        records.put(name, type);
        return type;
    }

    /** The fields' names count too, since JSON repeats them in each value. */
    private static List<@Nullable Object> values(Input in, List<AvroType> types, int namesLength) {
        in.weigh(namesLength);
        List<@Nullable Object> values = new ArrayList<>(types.size());
        types.forEach(type -> values.add(type.read(in)));
        return values;
    }
}
