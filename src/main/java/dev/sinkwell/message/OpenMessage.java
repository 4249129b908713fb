package dev.sinkwell.message;

import static com.google.common.collect.Iterators.singletonIterator;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinkwell.change.Origin;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.read.Key;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.limit.WorkingMemory;
import dev.sinkwell.message.MessageReader.Listener;
import dev.sinkwell.message.avro.Container;
import dev.sinkwell.message.connect.SchemaWrappers;
import dev.sinkwell.message.content.Content;
import dev.sinkwell.message.content.JsonSplitter;
import dev.sinkwell.message.kafka.ConsoleLine;
import dev.sinkwell.message.kafka.HeaderReader;
import dev.sinkwell.message.kafka.KafkaAttributes;
import dev.sinkwell.message.kafka.RecordKeys;
import dev.sinkwell.message.model.Delivery;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Excerpt;
import dev.sinkwell.message.model.Expansion;
import dev.sinkwell.message.model.Headers;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.model.SourceRecord;
import dev.sinkwell.message.pubsub.SavedMessages;
import dev.sinkwell.message.pubsub.StorageNotifications;
import dev.sinkwell.message.pubsub.TopicSchemas;
import dev.sinkwell.message.registry.WireFormat;
import dev.sinkwell.message.schema.Records;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One message being read. */
final class OpenMessage {
    /** What all messages share. */
    record Readers(
            String format,
            Key<String> formats,
            KafkaAttributes kafka,
            SchemaWrappers schemas,
            WireFormat wire,
            TopicSchemas topics,
            RecordKeys keys,
            HeaderReader headers,
            RecordReader records) {}

    private static final Set<String> ENCODINGS = Set.of("json", "avro", "protobuf");

    private final Readers readers;
    private final KafkaAttributes kafka;
    private final WireFormat wire;
    private final Message message;
    private final Listener listener;
    private final Expansion expansion;

    /** Only a file holds messages. */
    private final @Nullable SavedMessages saved;

    private Transport transport;
    private String named;
    private final String table;
    private final String topic;
    private final Headers headers;
    private final long firstIndex;
    private long line = 1;
    private long index;
    /** Set where this message is saved inside a file. */
    private final @Nullable Message enclosed;
    /** The memory of such a message itself, which its first record keeps alive. */
    private int unclaimed;

    OpenMessage(Readers readers, Message message, Listener listener, Expansion expansion) {
        this(readers, message, listener, expansion, null, 0);
    }

    private OpenMessage(
            Readers readers,
            Message message,
            Listener listener,
            Expansion expansion,
            @Nullable Message enclosed,
            int unclaimed) {
        this.enclosed = enclosed;
        this.unclaimed = unclaimed;
        this.readers = readers;
        kafka = readers.kafka();
        wire = readers.wire();
        named = readers.format();
        this.message = message;
        this.listener = listener;
        this.expansion = expansion;
        transport = message.transport();
        saved = transport instanceof Transport.File ? new SavedMessages(message) : null;
        table = message.attributes().getOrDefault(Message.TABLE_ATTRIBUTE, "");
        topic = kafka.topic(message);
        headers = readers.headers().of(message.attributes());
        if (message.body() instanceof Excerpt excerpt) {
            line = excerpt.line();
            index = excerpt.index();
        }
        firstIndex = index;
    }

    void readAll(InputStream body) throws IOException {
        try {
            transport = kafka.transport(message);
            named = namedFormat();
            if (TopicSchemas.hasOne(message)) {
                ofTopicSchema(WorkingMemory.read(body, Limit.RECORD.most() + 1));
            } else if (KafkaAttributes.isUnframed(message)) {
                unframed(WorkingMemory.read(body, Limit.RECORD.most() + 1));
            } else if (message.body() instanceof Slice json && json.at(0) == '{' && json.at(1) == '"') {
                text(new JsonSplitter(json));
            } else if (message.body() instanceof Slice framed && Content.isWireFormat(framed)) {
                expansion.addBytes(framed.length());
                records(wire.all(framed));
            } else {
                content(body);
            }
        } catch (BadRecordException unsplittable) {
            // Nothing after this point can be told apart, so the whole message is kept.
            reject(next(message.body(), 0), unsplittable);
        }
        if (index == firstIndex && !(transport instanceof Transport.File)) {
            RawRecord whole = next(message.body(), 0);
            if (hasData()) {
                listener.skipped(claimed(whole), SkipReason.EMPTY);
            } else {
                tell(whole, this::noValue);
            }
        }
    }

    private boolean hasData() throws IOException {
        try (InputStream body = message.body().open()) {
            return body.read() >= 0;
        }
    }

    /** Kafka's connector sends a tombstone as a message without data. */
    private Iterator<SourceRecord> noValue(Delivery delivery) {
        kafka.checkNoFields(message);
        return only(null, delivery);
    }

    private void content(InputStream body) throws IOException {
        try (Content content = Content.of(body, expansion)) {
            switch (content.encoding()) {
                case TEXT -> text(content);
                case AVRO_CONTAINER -> records(new Container(content, expansion));
                case WIRE_FORMAT -> records(wire.all(content));
            }
        }
    }

    /** In Protobuf no data is a record of defaults, but with a key it is a tombstone, as on any topic. */
    private void ofTopicSchema(byte[] value) {
        Limit.RECORD.check(value.length);
        if (value.length > 0 || key().row() == null) {
            tell(
                    next(message.body(), value.length),
                    delivery -> only(readers.topics().read(message, Slice.of(value)), delivery));
        }
    }

    /** A record whose schema's id is in a header. */
    private void unframed(byte[] value) {
        Limit.RECORD.check(value.length);
        if (value.length > 0) {
            Slice framed = KafkaAttributes.framed(message, value);
            tell(next(message.body(), value.length), delivery -> only(wire.only(framed), delivery));
        }
    }

    /** An excerpt is not split again: a second piece would take its neighbour's index. */
    private void text(Content content) throws IOException {
        if (message.body() instanceof Excerpt) {
            Slice record = Slice.of(content.readNBytes(Limit.RECORD.most() + 1));
            Limit.RECORD.check(record.length());
            text(record, next(record, record.length()));
        } else {
            text(new JsonSplitter(content, message.body()));
        }
    }

    private void text(JsonSplitter splitter) throws IOException {
        splitter.passingOver(readers.schemas()::knownLength);
        try {
            for (Message.Body record = splitter.next(); record != null; record = splitter.next()) {
                line = splitter.line();
                RawRecord raw = next(record, splitter.takeAllocated());
                if (record instanceof Slice text && text.length() <= Limit.RECORD.most()) {
                    text(text, raw);
                } else {
                    reject(raw, Limit.RECORD.exceeded());
                }
                expansion.check();
            }
        } finally {
            line = splitter.line();
        }
    }

    private void text(Slice record, RawRecord raw) throws IOException {
        if (ConsoleLine.isSummary(record)) {
            listener.skipped(claimed(raw), SkipReason.NOTIFICATION);
        } else {
            take(
                    raw,
                    file -> file.in(record, raw.place()),
                    delivery -> readers.records().read(record, delivery));
        }
    }

    /** These have no lines, so a record's number stands in. */
    private void records(Records all) throws IOException {
        for (Records.Next record = all.next(); record != null; record = all.next()) {
            Event event = record.event();
            expansion.check();
            RawRecord raw = next(record.alone(), record.size());
            take(raw, file -> file.in(event, raw.place()), delivery -> only(event, delivery));
            line++;
        }
    }

    /** Reads the messages that a record holds, or else the record itself. */
    private void take(
            RawRecord raw,
            Function<SavedMessages, List<Message>> inside,
            Function<Delivery, Iterator<SourceRecord>> reader)
            throws IOException {
        List<Message> messages;
        try {
            messages = saved == null ? List.of() : inside.apply(saved);
        } catch (BadRecordException e) {
            reject(raw, e);
            return;
        }
        if (messages.isEmpty()) {
            tell(raw, reader);
        }
        for (Message inner : messages) {
            readEnclosed(inner);
        }
    }

    private void readEnclosed(Message inner) throws IOException {
        int length = ((Slice) inner.body()).length();
        int size = length + SavedMessages.memoryOfAttributes(inner);
        expansion.addRecord(size);
        if (StorageNotifications.isOne(inner)) {
            listener.notified(inner);
            return;
        }
        Expansion own = expansion.ofEnclosed(length);
        new OpenMessage(readers, inner, listener, own, inner, size)
                .readAll(inner.body().open());
        expansion.addEnclosed(own);
    }

    private void tell(RawRecord raw, Function<Delivery, Iterator<SourceRecord>> reader) {
        Iterator<SourceRecord> values;
        try {
            values = reader.apply(new Delivery(raw.place(), named, table, topic, this::key, headers));
        } catch (BadRecordException e) {
            reject(raw, e);
            return;
        }
        expansion.addRecord(raw.size() + listener.read(claimed(raw), values));
    }

    private void reject(RawRecord raw, BadRecordException cause) {
        expansion.addRecord(raw.size());
        listener.rejected(claimed(raw), cause);
    }

    private RawRecord claimed(RawRecord raw) {
        RawRecord claimed = raw.holding(unclaimed);
        unclaimed = 0;
        return claimed;
    }

    private static Iterator<SourceRecord> only(@Nullable Event value, Delivery delivery) {
        return singletonIterator(SourceRecord.of(value, delivery));
    }

    private RecordKey key() {
        byte[] key = message.key();
        if (key != null && message.transport() instanceof Transport.Kafka) {
            return readers.keys().ofKafka(Slice.of(key), topic);
        }
        RecordKey ordering = readers.keys().ofOrdering(key == null ? null : new String(key, UTF_8));
        String attribute = ordering.row() == null ? kafka.key(message) : null;
        if (attribute == null) {
            return ordering;
        }
        // Only beside Kafka's own attributes is a bare value surely the record's key.
        return transport instanceof Transport.Kafka
                ? readers.keys().ofKafka(Slice.of(attribute), topic)
                : readers.keys().ofOrdering(attribute);
    }

    private RawRecord next(Message.Body bytes, int size) {
        return new RawRecord(new Origin(transport, line, index++), bytes, size, enclosed);
    }

    private String namedFormat() {
        String name = message.attributes().getOrDefault(Message.FORMAT_ATTRIBUTE, "");
        // Publishers use this name for the encoding too, which is recognised anyway.
        String given = name.isEmpty() || ENCODINGS.contains(name.toLowerCase(Locale.ROOT))
                ? readers.format()
                : readers.formats().parser().apply(name);
        if (given == null) {
            throw Refusals.unsupported("the attribute format is " + Json.write(name) + "; it accepts "
                    + readers.formats().accepts());
        }
        return given;
    }
}
