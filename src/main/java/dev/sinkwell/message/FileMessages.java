package dev.sinkwell.message;

import dev.sinkwell.change.Origin;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.avro.Container;
import dev.sinkwell.message.content.Content;
import dev.sinkwell.message.content.JsonSplitter;
import dev.sinkwell.message.json.Outline;
import dev.sinkwell.message.kafka.KafkaAttributes;
import dev.sinkwell.message.kafka.KafkaRecord;
import dev.sinkwell.message.kafka.KcatLine;
import dev.sinkwell.message.model.Expansion;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.pubsub.SavedMessages;
import dev.sinkwell.message.pubsub.StorageNotifications;
import dev.sinkwell.message.schema.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a file into messages of one record each, which mean to the decoder what they meant in the file. */
public final class FileMessages {
    /** Pub/Sub's limit on an ordering key. */
    private static final int LONGEST_KEY = 1024;

    private static final Slice NO_VALUE = Slice.of("}\tnull");

    private final SourceSettings.AttributeNames names;
    private final Message file;
    private final SavedMessages saved;
    private final Consumer<Message> messages;

    private FileMessages(SourceSettings.AttributeNames names, Message file, Consumer<Message> messages) {
        this.names = names;
        this.file = file;
        this.saved = new SavedMessages(file);
        this.messages = messages;
    }

    /** A file whose records cannot be told apart is a {@link BadRecordException}. A bad record goes as it is. */
    public static void split(Message file, SourceSettings settings, Consumer<Message> messages) throws IOException {
        Expansion expansion = new Expansion();
        try (InputStream body = file.body().open();
                Content content = Content.of(expansion.reading(body), expansion)) {
            FileMessages all = new FileMessages(settings.kafkaAttributes(), file, messages);
            switch (content.encoding()) {
                case TEXT -> all.text(new JsonSplitter(content, file.body()));
                case AVRO_CONTAINER -> all.avro(new Container(content, expansion), expansion);
                // Only their schemas, which are in a registry, tell where these records end.
                case WIRE_FORMAT -> messages.accept(all.alone(file.body()));
            }
        }
    }

    private void avro(Records records, Expansion expansion) throws IOException {
        long index = 0;
        for (Records.Next record = records.next(); record != null; record = records.next()) {
            expansion.addRecord(record.size());
            expansion.check();
            List<Message> inside = saved.in(record.event(), new Origin(file.transport(), index + 1, index++));
            inside.forEach(this::again);
            if (inside.isEmpty()) {
                messages.accept(alone(record.alone()));
            }
        }
    }

    private void text(JsonSplitter splitter) throws IOException {
        for (Message.Body next = splitter.next(); next != null; next = splitter.next()) {
            if (!(next instanceof Slice record)) {
                throw Limit.RECORD.exceeded();
            }
            Origin place = new Origin(file.transport(), splitter.line(), 0);
            List<Message> inside = saved.in(record, place);
            inside.forEach(this::again);
            if (inside.isEmpty()) {
                messages.accept(line(record, place));
            }
        }
    }

    /** A saved message's table is named only where the name of its subscription would have decided. */
    private void again(Message message) {
        boolean tombstone = message.body() instanceof Slice data && data.length() == 0;
        boolean namesItself = new KafkaAttributes(names).namesARecord(message) || StorageNotifications.isOne(message);
        messages.accept(tombstone || namesItself ? message : withTable(message));
    }

    private Message line(Slice line, Origin place) {
        KafkaRecord kcat = kcat(line, place);
        if (kcat == null) {
            // Naming a table would turn what may be Debezium's tombstone into a delete.
            boolean tombstone = line.length() > NO_VALUE.length()
                    && line.from(line.length() - NO_VALUE.length()).startsWith(NO_VALUE);
            return tombstone ? asItIs(line) : alone(line);
        }
        Slice key = kcat.key();
        Slice value = kcat.value();
        // An ordering key holds only a short JSON object. With any other key the line goes whole, and is read as here.
        if (value == null
                || !isObject(value)
                || (key != null && (!isObject(key) || key.length() > LONGEST_KEY))
                || !(kcat.origin().transport() instanceof Transport.Kafka kafka)) {
            return asItIs(line);
        }
        Map<String, String> attributes = new HashMap<>(file.attributes());
        attributes.put(names.topic(), kafka.name());
        attributes.put(names.partition(), Integer.toString(kafka.partition()));
        attributes.put(names.offset(), Long.toString(kafka.offset()));
        if (kafka.timed()) {
            attributes.put(names.timestamp(), Long.toString(kafka.time().toEpochMilli()));
        }
        return withTable(new Message(value, attributes, key == null ? null : key.toBytes(), kafka));
    }

    private static @Nullable KafkaRecord kcat(Slice line, Origin place) {
        if (line.at(0) != '{') {
            return null;
        }
        try {
            return !line.isUtf8() ? KcatLine.ofBinary(line, place) : KcatLine.of(line, Outline.of(line), place);
        } catch (IOException | NumberFormatException | BadRecordException leftToTheReceiver) {
            return null;
        }
    }

    private static boolean isObject(Slice text) {
        return text.at(0) == '{' && text.isUtf8();
    }

    private Message alone(Message.Body record) {
        return withTable(asItIs(record));
    }

    private Message asItIs(Message.Body record) {
        return new Message(record, file.attributes(), null, file.transport());
    }

    /** The name of the file or topic, which the receiver would not know otherwise. */
    private static Message withTable(Message message) {
        Map<String, String> attributes = new HashMap<>(message.attributes());
        attributes.putIfAbsent(Message.TABLE_ATTRIBUTE, message.transport().defaultTable());
        return new Message(message.body(), attributes, message.key(), message.transport());
    }
}
