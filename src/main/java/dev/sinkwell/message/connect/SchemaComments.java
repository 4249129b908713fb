package dev.sinkwell.message.connect;

import java.util.HashMap;
import java.util.Map;

/** The comments that a Connect schema has on a table and its columns. */
public final class SchemaComments {
    /** Debezium sets this parameter with {@code include.schema.comments} and {@code column.propagate.source.type}. */
    public static final String PARAMETER = "__debezium.source.column.comment";

    private SchemaComments() {}

    /** By column, with the table's under the empty name. */
    static Map<String, String> of(Map<?, ?> struct) {
        Map<String, String> comments = new HashMap<>();
        if (struct.get("doc") instanceof String text) {
            comments.put("", text);
        }
        for (Map<?, ?> field : ConnectTypes.fields(struct)) {
            Object given = field.get("parameters") instanceof Map<?, ?> parameters ? parameters.get(PARAMETER) : null;
            if ((given != null ? given : field.get("doc")) instanceof String text) {
                comments.put(String.valueOf(field.get("field")), text);
            }
        }
        return Map.copyOf(comments);
    }
}
