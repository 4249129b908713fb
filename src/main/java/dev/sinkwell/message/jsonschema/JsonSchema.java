package dev.sinkwell.message.jsonschema;

import com.fasterxml.jackson.core.JsonParser;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.connect.ConnectSchema;
import dev.sinkwell.message.connect.JsonEvent;
import dev.sinkwell.message.json.JsonErrors;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A schema from a registry, whose records are JSON. */
public final class JsonSchema implements RecordSchema {
    private static final String KEY = "key";

    private final ConnectSchema schema;
    /** For a key that is one value, as the only field of a record. */
    private final ConnectSchema bare;

    private final int memory;

    private JsonSchema(List<SchemaText> texts) {
        MemoryEstimate weight = new MemoryEstimate();
        SchemaDocuments documents = new SchemaDocuments(texts, weight);
        ConnectTranslation connect = new ConnectTranslation(documents, weight);
        Map<String, Object> record = connect.record(documents.root());
        schema = new ConnectSchema(record);
        boolean hasFields = !((List<?>) record.getOrDefault("fields", List.of())).isEmpty();
        bare = hasFields
                ? ConnectSchema.NONE
                : new ConnectSchema(Map.of("fields", List.of(connect.field(KEY, documents.root()))));
        memory = weight.bytes();
    }

    /** {@code texts} are the schemas that are referred to, and last the schema itself. */
    public static RecordSchema parse(List<SchemaText> texts) {
        return new JsonSchema(texts);
    }

    @Override
    public Read first(Slice data) {
        try {
            int length = length(data);
            Slice value = value(data.first(length));
            if (value.at(0) != '{' && value.at(0) != 'n') {
                throw JsonErrors.unreadable("not a JSON object");
            }
            return new Read(value.at(0) == 'n' ? null : new JsonEvent(value, schema), length);
        } catch (IOException | NumberFormatException e) {
            throw JsonErrors.notJson(e);
        }
    }

    @Override
    public RecordKey key(Slice data) {
        try {
            int length = length(data);
            requireEnd(data.from(length));
            Slice value = value(data.first(length));
            if (value.at(0) == '{') {
                Row columns = schema.row().read(value);
                return columns.size() == 0 ? RecordKey.NONE : new RecordKey(columns, schema.name());
            }
            Row one = bare.row().read(Slice.of("{\"" + KEY + "\":" + value + "}"));
            Object key = one.value(0);
            return key == null ? RecordKey.NONE : RecordKey.bare(one.field(0).type(), false, key);
        } catch (IOException | NumberFormatException e) {
            throw JsonErrors.notJson(e);
        }
    }

    @Override
    public int memory() {
        return memory;
    }

    @Override
    public String encoding() {
        return "JSON";
    }

    /** JSON has no bytes below a tab, and the next record's frame begins with one. */
    private static int length(Slice data) {
        int length = 0;
        while (data.at(length) > 1) {
            length++;
        }
        Limit.RECORD.check(length);
        return length;
    }

    /** The text from its first token on, if it is one value. */
    private static Slice value(Slice text) throws IOException {
        try (JsonParser parser = text.parser()) {
            if (!text.isUtf8() || !parser.hasCurrentToken()) {
                throw JsonErrors.unreadable("not JSON in UTF-8");
            }
            Slice value = text.from(Slice.offsetOf(parser));
            // An object is checked as it is read.
            if (!parser.isExpectedStartObjectToken() && parser.skipChildren().nextToken() != null) {
                throw JsonErrors.unreadable("not one JSON value");
            }
            return value;
        }
    }
}
