package dev.sinkwell.message.avro;

import dev.sinkwell.message.connect.SchemaComments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** The comments that an Avro record has on a table and its columns. */
final class AvroComments {
    private AvroComments() {}

    /** By column, with the table's under the empty name. */
    static Map<String, String> of(Schema record) {
        Map<String, String> comments = new HashMap<>();
        Optional.ofNullable(record.getDoc()).ifPresent(text -> comments.put("", text));
        for (Schema.Field field : record.getFields()) {
            Schema type = field.schema();
            (type.isUnion() ? type.getTypes() : List.of(type))
                    .stream()
                            .flatMap(AvroComments::fromConnect)
                            .findFirst()
                            .or(() -> Optional.ofNullable(field.doc()))
                            .ifPresent(text -> comments.put(field.name(), text));
        }
        return Map.copyOf(comments);
    }

    /** Kafka Connect's converters keep a column's comment with its type. */
    private static Stream<String> fromConnect(Schema type) {
        Object given = type.getObjectProp("connect.parameters") instanceof Map<?, ?> parameters
                ? parameters.get(SchemaComments.PARAMETER)
                : null;
        return Stream.ofNullable(given instanceof String text ? text : type.getProp("connect.doc"));
    }
}
