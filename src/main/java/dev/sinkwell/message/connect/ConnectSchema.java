package dev.sinkwell.message.connect;

import dev.sinkwell.message.json.RowReader;
import dev.sinkwell.value.Field;
import java.util.HashMap;
import java.util.Map;

/** One schema, compiled to readers. */
public final class ConnectSchema {
    public static final ConnectSchema NONE = new ConnectSchema(Map.of());

    private final String name;
    private final RowReader row;
    private final Map<String, RowReader> images = new HashMap<>();

    public ConnectSchema(Map<?, ?> schema) {
        name = schema.get("name") instanceof String text ? text : "";
        row = reader(schema);
        for (Map<?, ?> field : ConnectTypes.fields(schema)) {
            if ("before".equals(field.get("field")) || "after".equals(field.get("field"))) {
                images.put(String.valueOf(field.get("field")), reader(field));
            }
        }
    }

    /** Empty where the schema has none. */
    public String name() {
        return name;
    }

    /** Reads the payload itself as a row. */
    public RowReader row() {
        return row;
    }

    /** Reads an envelope's {@code before} or {@code after}. */
    public RowReader image(String member) {
        return images.getOrDefault(member, RowReader.SCHEMALESS);
    }

    private static RowReader reader(Map<?, ?> struct) {
        return new RowReader(
                ConnectTypes.fields(struct).stream()
                        .map(field -> {
                            ConnectTypes.Type type = ConnectTypes.of(field);
                            Field column = new Field(
                                            String.valueOf(field.get("field")).intern(), type.column(), false)
                                    .with(Defaults.of(field, type));
                            return new RowReader.Declared(column, type.reader());
                        })
                        .toList(),
                SchemaComments.of(struct));
    }
}
