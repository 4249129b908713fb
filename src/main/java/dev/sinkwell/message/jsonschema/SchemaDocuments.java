package dev.sinkwell.message.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.google.common.collect.Iterables;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.JsonLimits;
import dev.sinkwell.value.MemoryEstimate;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema and those that it refers to, in which a {@code $ref} is looked up. Nothing is fetched by its address. */
final class SchemaDocuments {
    /** A schema, with the document that holds it. One that is {@code true} has no keywords. */
    record Node(Map<?, ?> keywords, Map<?, ?> document) {
        @Nullable
        Object get(String keyword) {
            return keywords.get(keyword);
        }

        Node inner(@Nullable Object schema) {
            return new Node(schema instanceof Map<?, ?> inner ? inner : Map.of(), document);
        }

        /** The schemas that a keyword lists. */
        List<Node> all(String keyword) {
            return get(keyword) instanceof List<?> schemas
                    ? schemas.stream().map(this::inner).toList()
                    : List.of();
        }
    }

    /** By the names of the registry's references, and by their own ids. */
    private final Map<String, Map<?, ?>> documents = new LinkedHashMap<>();

    SchemaDocuments(List<SchemaText> texts, MemoryEstimate memory) {
        for (SchemaText text : texts) {
            Map<?, ?> document = parse(text.text(), memory);
            documents.put(text.name(), document);
            if (document.get("$id") instanceof String id) {
                documents.putIfAbsent(id, document);
            }
        }
    }

    Node root() {
        Map<?, ?> document = requireNonNull(documents.get(""));
        return new Node(document, document);
    }

    Node resolve(Node from, String reference) {
        int hash = reference.indexOf('#');
        String address = hash < 0 ? reference : reference.substring(0, hash);
        Map<?, ?> document = address.isEmpty() ? from.document() : named(address);
        Object found = hash < 0 ? document : within(document, reference.substring(hash + 1));
        if (document == null || found == null) {
            throw Refusals.unreadable("the JSON Schema refers to " + Json.write(reference)
                    + ", which the registry does not have; register it with that reference");
        }
        return new Node(document, document).inner(found);
    }

    /** An address may be relative where the name is not, or the reverse. */
    private @Nullable Map<?, ?> named(String address) {
        if (documents.containsKey(address)) {
            return documents.get(address);
        }
        String path = "/" + address.replaceFirst("^[./]*/", "");
        return documents.entrySet().stream()
                .filter(named -> ("/" + named.getKey()).endsWith(path) || path.endsWith("/" + named.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    /** Follows a JSON pointer, or finds an anchor among the definitions. */
    private static @Nullable Object within(@Nullable Map<?, ?> document, String fragment) {
        if (document != null && !fragment.isEmpty() && !fragment.startsWith("/")) {
            return Stream.of(document.get("$defs"), document.get("definitions"))
                    .flatMap(all -> all instanceof Map<?, ?> named ? named.values().stream() : Stream.empty())
                    .filter(each -> each instanceof Map<?, ?> schema
                            && (fragment.equals(schema.get("$anchor")) || ("#" + fragment).equals(schema.get("$id"))))
                    .findFirst()
                    .orElse(null);
        }
        Object found = document;
        String pointer = URLDecoder.decode(
                fragment.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            if (found instanceof List<?> items) {
                found = rest.mayMatchElement() ? Iterables.get(items, rest.getMatchingIndex(), null) : null;
            } else {
                found = found instanceof Map<?, ?> members ? members.get(rest.getMatchingProperty()) : null;
            }
        }
        return found;
    }

    private static Map<?, ?> parse(String text, MemoryEstimate memory) {
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            return parser.nextToken() != null && Json.read(parser, memory) instanceof Map<?, ?> schema
                    ? schema
                    : Map.of();
        } catch (JsonLimits.Exceeded e) {
            throw e.refusal();
        } catch (IOException e) {
            throw Refusals.unreadable("the JSON Schema is not valid (it is not JSON); send the data with a valid one");
        }
    }
}
