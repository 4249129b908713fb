package dev.sinkwell.message;

import static com.google.common.collect.Iterators.singletonIterator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Suppliers;
import com.google.common.collect.AbstractIterator;
import dev.sinkwell.change.Origin;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.connect.ConnectSchema;
import dev.sinkwell.message.connect.JsonEvent;
import dev.sinkwell.message.connect.SchemaWrappers;
import dev.sinkwell.message.content.JsonSplitter;
import dev.sinkwell.message.json.JsonErrors;
import dev.sinkwell.message.kafka.ConsoleLine;
import dev.sinkwell.message.kafka.HeaderReader;
import dev.sinkwell.message.kafka.KafkaRecord;
import dev.sinkwell.message.kafka.KcatLine;
import dev.sinkwell.message.kafka.RecordKeys;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.model.SourceRecord;
import dev.sinkwell.message.registry.WireFormat;
import java.io.IOException;
import java.util.Iterator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads one record's text: takes off what a tool printed around it, and the schema that a converter put before it. */
final class RecordReader {
    private static final Slice NULL = Slice.of("null");

    private final SchemaWrappers wrappers;
    private final WireFormat wire;
    private final RecordKeys keys;
    private final HeaderReader headers;

    RecordReader(SchemaWrappers wrappers, WireFormat wire, RecordKeys keys, HeaderReader headers) {
        this.wrappers = wrappers;
        this.wire = wire;
        this.keys = keys;
        this.headers = headers;
    }

    /** There is one value, unless the text is a Kafka record whose value is an array. Those are read as they are asked for. */
    Iterator<SourceRecord> read(Slice text, Delivery delivery) {
        try {
            return line(text, delivery);
        } catch (IOException | NumberFormatException e) {
            throw JsonErrors.notJson(e);
        }
    }

    private Iterator<SourceRecord> line(Slice line, Delivery delivery) throws IOException {
        Event withKnownSchema = withKnownSchema(line);
        if (withKnownSchema != null) {
            return singletonIterator(SourceRecord.of(withKnownSchema, delivery));
        }
        if (!line.isUtf8()) {
            KafkaRecord binary = line.at(0) == '{' ? KcatLine.ofBinary(line, delivery.origin()) : null;
            if (binary == null) {
                throw notUtf8(line);
            }
            return kafka(binary, delivery);
        }
        JsonEvent object;
        try {
            object = new JsonEvent(line, ConnectSchema.NONE);
        } catch (JsonProcessingException notOneObject) {
            // Looked for only now, so that usual lines are not searched for tabs.
            KafkaRecord printed = ConsoleLine.of(
                    line, delivery.origin(), delivery.defaultTable().table());
            return printed != null ? kafka(printed, delivery) : singletonIterator(value(line, delivery));
        }
        KafkaRecord kcat = KcatLine.of(line, object.outline(), delivery.origin());
        return kcat != null ? kafka(kcat, delivery) : singletonIterator(unwrapped(object, delivery));
    }

    private Iterator<SourceRecord> kafka(KafkaRecord record, Delivery outer) throws IOException {
        Delivery delivery = new Delivery(
                record.origin(),
                outer.format(),
                outer.table(),
                record.topic(),
                Suppliers.memoize(() -> keys.ofKafka(record.key(), record.topic())),
                headers.of(record.headers()));
        Slice value = record.value();
        if (value != null && WireFormat.isFramed(value)) {
            return singletonIterator(SourceRecord.of(wire.only(value), delivery));
        }
        if (value != null && !value.isUtf8()) {
            throw notUtf8(value);
        }
        return value != null && value.at(0) == '[' ? items(value, delivery) : singletonIterator(value(value, delivery));
    }

    /** The items are numbered as a consumer of the topic would number them. */
    private Iterator<SourceRecord> items(Slice array, Delivery delivery) {
        JsonSplitter items = new JsonSplitter(array);
        return new AbstractIterator<>() {
            private long index;

            @Override
            protected @Nullable SourceRecord computeNext() {
                try {
                    return items.next() instanceof Slice item
                            ? value(
                                    item,
                                    delivery.at(new Origin(delivery.origin().transport(), items.line(), index++)))
                            : endOfData();
                } catch (IOException | NumberFormatException e) {
                    throw JsonErrors.notJson(e);
                }
            }
        };
    }

    private SourceRecord value(@Nullable Slice value, Delivery delivery) throws IOException {
        if (value == null || value.length() == 0) {
            return SourceRecord.of(null, delivery);
        }
        if (value.length() == NULL.length() && value.startsWith(NULL)) {
            return SourceRecord.nullRow(delivery);
        }
        if (value.at(0) != '{') {
            throw JsonErrors.unreadable("not a JSON object");
        }
        Event withKnownSchema = withKnownSchema(value);
        return withKnownSchema != null
                ? SourceRecord.of(withKnownSchema, delivery)
                : unwrapped(new JsonEvent(value, ConnectSchema.NONE), delivery);
    }

    /** Null unless the text is a schema that has been seen, and one object. Only that object is then parsed. */
    private @Nullable Event withKnownSchema(Slice text) throws IOException {
        SchemaWrappers.Opened known = wrappers.openKnown(text);
        Slice payload = known == null ? null : known.payload();
        try {
            return known != null && payload != null && payload.isUtf8() ? new JsonEvent(payload, known.schema()) : null;
        } catch (JsonProcessingException notOneObject) {
            return null;
        }
    }

    private SourceRecord unwrapped(JsonEvent object, Delivery delivery) throws IOException {
        SchemaWrappers.Opened wrapped = wrappers.open(object.outline());
        if (wrapped == null) {
            return SourceRecord.of(object, delivery);
        }
        Slice payload = wrapped.payload();
        if (payload == null) {
            boolean ofRow =
                    object.get("schema") != null && !wrapped.schema().name().endsWith(".Envelope");
            return ofRow ? SourceRecord.nullRow(delivery) : SourceRecord.of(null, delivery);
        }
        if (payload.at(0) != '{') {
            throw JsonErrors.unreadable("the payload is not a JSON object");
        }
        return SourceRecord.of(new JsonEvent(payload, wrapped.schema()), delivery);
    }

    private static BadRecordException notUtf8(Slice record) {
        int offset = record.firstMalformed();
        return Refusals.unreadable(String.format(
                Locale.ROOT,
                "not valid UTF-8: byte %d of the record is 0x%02X; save the text as UTF-8",
                offset + 1,
                record.at(offset)));
    }
}
