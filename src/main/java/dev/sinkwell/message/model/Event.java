package dev.sinkwell.message.model;

import dev.sinkwell.value.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record's top-level members. Formats read this, and so each works in every encoding alike. */
public interface Event {

    Set<String> names();

    /** A member that is text, a whole number or a boolean. Any other is null, or of no use to the caller. */
    @Nullable
    Object get(String name);

    /** A member as maps, lists and scalars. */
    @Nullable
    Object tree(String name) throws IOException;

    /** A member that is an object, as a row; otherwise null. */
    @Nullable
    Row row(String name) throws IOException;

    /** The objects in a member that is an array, as rows typed by their values. Avro has no use for it. */
    default List<Row> rows(String name) throws IOException {
        return List.of();
    }

    /** The whole record as a row. */
    Row asRow() throws IOException;

    /** Empty where there is no schema, or it has no name. */
    String schemaName();

    default boolean has(String name) {
        return names().contains(name);
    }

    /** Empty where the member is no text or whole number. */
    default String text(String name) {
        Object value = get(name);
        return value instanceof String || value instanceof Long ? value.toString() : "";
    }

    /** Empty where the member is no object. */
    @SuppressWarnings("unchecked") // the names in a tree are text
    default Map<String, Object> object(String name) throws IOException {
        return tree(name) instanceof Map<?, ?> members ? (Map<String, Object>) members : Map.of();
    }

    /** Empty where the member is no array. */
    default List<?> list(String name) throws IOException {
        return tree(name) instanceof List<?> items ? items : List.of();
    }
}
