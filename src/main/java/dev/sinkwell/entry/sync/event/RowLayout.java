package dev.sinkwell.entry.sync.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sinkwell.change.Change;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** How the rows of one Connect schema are written: under which table, with which columns, and by which names. */
public final class RowLayout {
    /** {@code asText} is for a type that Debezium does not know, whose text it gives as bytes. */
    private record Member(String field, SerializedString name, boolean asText) {}

    final CatalogTable table;
    final List<String> key;
    final SerializedString keyJson;
    final @Nullable Generated generated;
    final SerializedString snapshotSchema;
    final SerializedString streamSchema;
    private final List<Member> members = new ArrayList<>();

    /** They are sent as NULL, since the warehouse holds back a row in which a hidden column may have got another name. */
    private final List<String> unread;

    /**
     * @param table gives the name and the key
     * @param columns by the names that the rows have for them; any other field is left out
     */
    public RowLayout(
            CatalogTable table,
            Schema schema,
            Map<String, CatalogTable.Column> columns,
            @Nullable Generated generated) {
        this.table = table;
        this.generated = generated;
        key = table.isNumbered() ? List.of(Change.ROW_NUMBER) : table.key();
        keyJson = new SerializedString(Json.write(key));
        ArrayNode fields = JsonNodeFactory.instance.arrayNode();
        if (table.isNumbered()) {
            fields.addObject().put("type", "int64").put("field", Change.ROW_NUMBER);
        }
        for (Field field : schema.fields()) {
            CatalogTable.Column column = columns.get(field.name());
            if (column != null && table.isRead(column)) {
                boolean asText = field.schema().type() == Schema.Type.BYTES
                        && field.schema().name() == null
                        && !column.kind().matches("byteaout|(tiny|medium|long)?blob|(var)?binary.*");
                members.add(new Member(field.name(), new SerializedString(column.name()), asText));
                fields.add(ConnectJson.schema(asText ? Schema.STRING_SCHEMA : field.schema())
                        .put("field", column.name()));
            }
        }
        unread = table.columns().stream()
                .filter(CatalogTable.Column::unread)
                .map(CatalogTable.Column::name)
                .toList();
        unread.forEach(name -> fields.addObject().put("type", "string").put("field", name));
        if (generated != null) {
            generated.addFields(fields);
        }
        snapshotSchema = envelope(fields, List.of("after"));
        streamSchema = envelope(fields, List.of("before", "after"));
    }

    private static SerializedString envelope(ArrayNode fields, List<String> images) {
        ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", "struct");
        ArrayNode members = schema.putArray("fields");
        images.forEach(image ->
                members.addObject().put("type", "struct").put("field", image).set("fields", fields));
        return new SerializedString(schema.toString());
    }

    /** The key's values, as PostgreSQL reads them from JSON. */
    Map<String, Object> keyOf(Struct row) {
        Map<String, Object> values = new HashMap<>();
        for (Member member : members) {
            int place = key.indexOf(member.name.getValue());
            if (place >= 0) {
                Object value = row.getWithoutDefault(member.field);
                values.put(
                        "k" + (place + 1),
                        member.asText
                                ? text(value)
                                : Generated.literal(
                                        row.schema().field(member.field).schema(), value));
            }
        }
        return values;
    }

    void writeMembers(JsonGenerator out, Struct row) throws IOException {
        for (Member member : members) {
            Object value = row.getWithoutDefault(member.field);
            out.writeFieldName(member.name);
            ConnectJson.write(out, member.asText && value != null ? text(value) : value);
        }
        for (String name : unread) {
            out.writeNullField(name);
        }
    }

    private static String text(Object bytes) {
        return new String(ConnectJson.bytes(bytes), UTF_8);
    }
}
