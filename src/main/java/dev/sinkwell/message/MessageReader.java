package dev.sinkwell.message;

import dev.sinkwell.change.SkipReason;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.config.read.Key;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.connect.SchemaWrappers;
import dev.sinkwell.message.kafka.HeaderReader;
import dev.sinkwell.message.kafka.KafkaAttributes;
import dev.sinkwell.message.kafka.RecordKeys;
import dev.sinkwell.message.model.Expansion;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.model.SourceRecord;
import dev.sinkwell.message.pubsub.TopicSchemas;
import dev.sinkwell.message.pubsub.Undelivered;
import dev.sinkwell.message.registry.WireFormat;
import dev.sinkwell.message.schema.SchemaService;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;

/** The way into this stage: reads a message record by record, without holding more than one, or one block of Avro. */
public final class MessageReader {
    /** Is told of each record exactly once. */
    public interface Listener {
        /** Returns about how much memory it has made of the values. Asking for the next may throw a {@link BadRecordException}. */
        int read(RawRecord record, Iterator<SourceRecord> values);

        void skipped(RawRecord record, SkipReason reason);

        void rejected(RawRecord record, BadRecordException cause);

        /** A Cloud Storage notification that is saved in a file. */
        void notified(Message notification);
    }

    private final OpenMessage.Readers readers;

    /** {@code formats} are the names by which a setting or a message may say what its records are. */
    public MessageReader(SourceSettings settings, SchemaService topicSchemas, List<String> formats) {
        SchemaWrappers wrappers = new SchemaWrappers();
        WireFormat wire = new WireFormat(settings.registry());
        RecordKeys keys = new RecordKeys(wrappers, wire);
        HeaderReader headers = new HeaderReader(keys);
        readers = new OpenMessage.Readers(
                settings.format(() -> formats),
                Key.oneOf(Message.FORMAT_ATTRIBUTE, formats),
                new KafkaAttributes(settings.kafkaAttributes()),
                wrappers,
                wire,
                new TopicSchemas(topicSchemas),
                keys,
                headers,
                new RecordReader(wrappers, wire, keys, headers));
    }

    /** A schema registry or service that cannot be asked is an {@code UncheckedIOException}: the message must come again. */
    public void read(Message message, Listener listener) throws IOException {
        Expansion expansion = new Expansion();
        try (InputStream body = message.body().open()) {
            if (message.body() instanceof Slice inMemory) {
                expansion.addRead(inMemory.length());
            }
            new OpenMessage(readers, Undelivered.original(message), listener, expansion)
                    .readAll(message.body() instanceof Slice ? body : expansion.reading(body));
        }
    }
}
