package dev.sinkwell.message.kafka;

import dev.sinkwell.message.connect.ConnectSchema;
import dev.sinkwell.message.connect.SchemaWrappers;
import dev.sinkwell.message.json.Outline;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.registry.WireFormat;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.read.Texts;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the key that travels beside a record. */
public final class RecordKeys {
    private final SchemaWrappers wrappers;
    private final WireFormat wire;

    public RecordKeys(SchemaWrappers wrappers, WireFormat wire) {
        this.wrappers = wrappers;
        this.wire = wire;
    }

    /** An ordering key may be any text that groups messages, so one that is no JSON object is simply no key. */
    public RecordKey ofOrdering(@Nullable String text) {
        RecordKey key = text == null ? null : json(Slice.of(text));
        return key == null || key.columns() == null ? RecordKey.NONE : key;
    }

    /** A Kafka key names its record whatever it is: of a schema, JSON, text or bytes. */
    public RecordKey ofKafka(@Nullable Slice key, String topic) {
        if (key == null || key.length() == 0) {
            return RecordKey.NONE;
        }
        RecordKey framed = wire.key(key, topic);
        if (framed != null) {
            return framed;
        }
        if (!key.isUtf8() || key.at(0) < '\t') {
            return RecordKey.bare(ColumnType.of(Kind.BYTES), true, key.toBytes());
        }
        RecordKey json = json(key);
        return json != null ? json : RecordKey.bare(ColumnType.STRING, true, key.toString());
    }

    /** Null unless the key is a JSON object or string. */
    private @Nullable RecordKey json(Slice key) {
        try {
            if (key.at(0) == '"') {
                return bare(Outline.of(Slice.of("{\"key\":" + key + "}")).get("key"));
            }
            return key.at(0) == '{' ? object(key) : null;
        } catch (IOException | NumberFormatException notJson) {
            return null;
        }
    }

    private RecordKey object(Slice key) throws IOException {
        SchemaWrappers.Opened opened = wrappers.openKnown(key);
        if (opened == null || opened.payload() == null || opened.payload().at(0) != '{') {
            Outline outline = Outline.of(key);
            opened = wrappers.open(outline);
            if (opened == null && outline.names().equals(Set.of("schema", "payload"))) {
                return bare(outline.get("payload"));
            }
        }
        Slice payload = opened == null ? key : opened.payload();
        ConnectSchema schema = opened == null ? ConnectSchema.NONE : opened.schema();
        Row columns =
                payload == null || payload.at(0) != '{' ? null : schema.row().read(payload);
        return columns == null || columns.size() == 0 ? RecordKey.NONE : new RecordKey(columns, schema.name());
    }

    private static RecordKey bare(@Nullable Object value) {
        if (value == null) {
            return RecordKey.NONE;
        }
        return value instanceof Long
                ? RecordKey.bare(ColumnType.INT64, true, value)
                : RecordKey.bare(ColumnType.STRING, true, Texts.checked(value.toString()));
    }
}
