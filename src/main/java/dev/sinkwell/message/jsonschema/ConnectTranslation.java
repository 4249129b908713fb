package dev.sinkwell.message.jsonschema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.jsonschema.SchemaDocuments.Node;
import dev.sinkwell.value.MemoryEstimate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates a JSON Schema to Kafka Connect's, so that a column has one type whichever converter wrote it. */
final class ConnectTranslation {
    /** Connect's name for what has no one type, and is stored as JSON. */
    private static final Map<String, Object> ANY = Map.of("type", "map");

    private static final Map<String, Object> NULL = Map.of("type", "null");
    /** What a schema says that only constrains or describes another. */
    private static final Map<String, Object> UNSAID = Map.of();

    private static final Map<String, String> FORMATS =
            Map.of("date-time", "io.debezium.time.ZonedTimestamp", "date", "io.debezium.time.IsoDate");

    private final SchemaDocuments documents;
    private final MemoryEstimate memory;
    private final Set<Map<?, ?>> open = Sets.newIdentityHashSet();

    ConnectTranslation(SchemaDocuments documents, MemoryEstimate memory) {
        this.documents = documents;
        this.memory = memory;
    }

    /** A whole record. Where a topic has several kinds, it has the fields of them all. */
    Map<String, Object> record(Node schema) {
        return translate(schema, true);
    }

    Map<String, Object> field(String name, Node schema) {
        memory.add(name.length());
        Map<String, Object> field = new HashMap<>(storable(translate(schema, false)));
        field.put("field", name);
        return field;
    }

    /** A schema is weighed each time that it is used, since a few references can make millions of fields. */
    private Map<String, Object> translate(Node schema, boolean isRecord) {
        if (!open.add(schema.keywords())) { // it holds itself
            return ANY;
        }
        Limit.NESTING.check(open.size());
        memory.add(2L * MemoryEstimate.CONTAINER);
        List<Map<String, Object>> parts = new ArrayList<>(List.of(own(schema, isRecord)));
        if (schema.get("$ref") instanceof String reference) {
            parts.add(translate(documents.resolve(schema, reference), isRecord));
        }
        for (Node part : schema.all("allOf")) {
            parts.add(translate(part, isRecord));
        }
        List<Map<String, Object>> choices = new ArrayList<>();
        for (Node choice : Iterables.concat(schema.all("oneOf"), schema.all("anyOf"))) {
            choices.add(translate(choice, isRecord));
        }
        parts.add(oneOf(choices, isRecord));
        open.remove(schema.keywords());
        return allOf(parts, isRecord);
    }

    /** What the schema says itself, without those that it combines. */
    private Map<String, Object> own(Node schema, boolean isRecord) {
        Set<String> types = types(schema);
        if (types.size() > 1) {
            types.remove("null");
        }
        if (types.size() != 1) {
            return types.isEmpty()
                    ? UNSAID
                    : types.equals(Set.of("integer", "number")) ? Map.of("type", "float64") : ANY;
        }
        String type = types.iterator().next();
        Map<String, Object> connect = new HashMap<>(
                schema.get("connect.type") instanceof String given
                        ? Map.of("type", given)
                        : plain(type, schema, isRecord));
        if (type.equals("string") && FORMATS.containsKey(String.valueOf(schema.get("format")))) {
            connect.put("name", requireNonNull(FORMATS.get(String.valueOf(schema.get("format")))));
        } else if (schema.get("title") instanceof String title && (isRecord || isConnects(title))) {
            connect.put("name", title);
        }
        if (schema.get("connect.parameters") instanceof Map<?, ?> parameters) {
            connect.put("parameters", parameters);
        }
        return connect;
    }

    private Map<String, Object> plain(String type, Node schema, boolean isRecord) {
        return switch (type) {
            case "null", "boolean", "string" -> Map.of("type", type);
            case "integer" -> Map.of("type", "int64");
            case "number" -> Map.of("type", "float64");
            case "array" ->
                schema.get("prefixItems") != null
                        ? ANY
                        : Map.of(
                                "type",
                                "array",
                                "items",
                                storable(translate(schema.inner(schema.get("items")), false)));
            case "object" -> isRecord || !invitesMore(schema) ? struct(fields(schema)) : ANY;
            default -> ANY;
        };
    }

    /** Those that it names, or else those of its properties or values. */
    private static Set<String> types(Node schema) {
        Object named = schema.get("type");
        if (named != null) {
            Collection<?> names = named instanceof List<?> several ? several : List.of(named);
            return names.stream().map(String::valueOf).collect(toCollection(HashSet::new));
        }
        if (schema.get("properties") != null) {
            return Set.of("object");
        }
        Stream<?> values =
                schema.get("enum") instanceof List<?> all ? all.stream() : Stream.ofNullable(schema.get("const"));
        return values.map(ConnectTranslation::typeOf).collect(toCollection(HashSet::new));
    }

    private static String typeOf(@Nullable Object value) {
        if (value instanceof Number) {
            return value instanceof Long ? "integer" : "number";
        }
        return value == null
                ? "null"
                : value instanceof String ? "string" : value instanceof Boolean ? "boolean" : "any";
    }

    /** Any other title is only a description. */
    private static boolean isConnects(String title) {
        return title.startsWith("io.debezium.") || title.startsWith("org.apache.kafka.");
    }

    private static boolean invitesMore(Node object) {
        Object more = object.get("additionalProperties");
        return (more != null && !more.equals(false)) || object.get("patternProperties") != null;
    }

    /** A registry may sort the properties by name, so the converter numbers them. */
    private List<Map<String, Object>> fields(Node object) {
        List<Map.Entry<?, ?>> properties =
                new ArrayList<>(object.get("properties") instanceof Map<?, ?> named ? named.entrySet() : Set.of());
        properties.sort(Comparator.comparingLong(
                property -> object.inner(property.getValue()).get("connect.index") instanceof Long index ? index : 0));
        List<Map<String, Object>> fields = new ArrayList<>();
        for (Map.Entry<?, ?> property : properties) {
            fields.add(field(String.valueOf(property.getKey()), object.inner(property.getValue())));
        }
        return fields;
    }

    /** The one type of the choices besides null, or JSON where they have several. */
    private Map<String, Object> oneOf(List<Map<String, Object>> choices, boolean isRecord) {
        List<Map<String, Object>> typed = choices.stream()
                .filter(choice -> !choice.equals(NULL))
                .distinct()
                .toList();
        if (typed.size() <= 1) {
            return typed.isEmpty() ? UNSAID : typed.get(0);
        }
        return isRecord && typed.stream().anyMatch(ConnectTranslation::isStruct)
                ? struct(merged(typed, (one, other) -> one.equals(other) ? one : anyFor(one)))
                : ANY;
    }

    /** The first part that gives a type decides, and a struct has the fields of all. */
    private Map<String, Object> allOf(List<Map<String, Object>> parts, boolean isRecord) {
        List<Map<String, Object>> typed =
                parts.stream().filter(part -> !part.equals(UNSAID)).toList();
        if (typed.size() <= 1 || !isStruct(typed.get(0))) {
            return typed.isEmpty() ? UNSAID : typed.get(0);
        }
        if (!isRecord && !typed.stream().allMatch(ConnectTranslation::isStruct)) {
            return ANY;
        }
        Map<String, Object> struct = new HashMap<>(typed.get(0));
        struct.putAll(struct(merged(typed, (one, other) -> one.equals(anyFor(one)) ? other : one)));
        return struct;
    }

    private List<Map<?, ?>> merged(List<Map<String, Object>> structs, BinaryOperator<Map<?, ?>> both) {
        Map<Object, Map<?, ?>> byName = new LinkedHashMap<>();
        for (Map<String, Object> struct : structs) {
            for (Object each : (List<?>) struct.getOrDefault("fields", List.of())) {
                Map<?, ?> field = (Map<?, ?>) each;
                memory.add(MemoryEstimate.VALUE);
                byName.merge(field.get("field"), field, both);
            }
        }
        return List.copyOf(byName.values());
    }

    private static Map<?, ?> anyFor(Map<?, ?> field) {
        return Map.of("type", "map", "field", String.valueOf(field.get("field")));
    }

    private static Map<String, Object> storable(Map<String, Object> type) {
        return type.equals(UNSAID) || type.equals(NULL) ? ANY : type;
    }

    private static Map<String, Object> struct(List<? extends Map<?, ?>> fields) {
        return Map.of("type", "struct", "fields", fields);
    }

    private static boolean isStruct(Map<String, Object> type) {
        return "struct".equals(type.get("type"));
    }
}
