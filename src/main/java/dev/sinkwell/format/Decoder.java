package dev.sinkwell.format;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Origin;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.config.Settings;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.MessageReader;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.message.schema.SchemaService;
import dev.sinkwell.table.schema.TableChange;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** The way into this stage: has {@link MessageReader} split a message, and turns each of its records into changes. */
public final class Decoder {
    /** Is told of each source record exactly once. */
    public interface Listener {
        void decoded(RawRecord record, List<Change> changes);

        default void skipped(RawRecord record, SkipReason reason) {
            decoded(record, List.of());
        }

        /** A statement that bears on the rows of some tables. It has none of its own. */
        default void altered(RawRecord record, List<TableChange> changes) {
            skipped(record, SkipReason.SCHEMA_CHANGE);
        }

        void rejected(RawRecord record, BadRecordException cause);
    }

    private final MessageReader messages;

    public Decoder(Settings settings, SchemaService topicSchemas) {
        messages = new MessageReader(settings.source(), topicSchemas, Formats.names());
    }

    /** Refuses a {@code format} that there is not, also for a command that decodes nothing. */
    public static void check(Settings settings) {
        settings.source().format(Formats::names);
    }

    /** A schema registry or service that cannot be asked is an {@code UncheckedIOException}: the message must come again. */
    public void decode(Message message, Listener listener) throws IOException {
        decode(message, listener, notification -> listener.skipped(whole(notification), SkipReason.STORAGE_EVENT));
    }

    /** The same, with each Cloud Storage notification that is saved in a file handed to {@code notifications}. */
    public void decode(Message message, Listener listener, Consumer<Message> notifications) throws IOException {
        messages.read(message, new RecordDecoder(listener, notifications));
    }

    private static RawRecord whole(Message saved) {
        return new RawRecord(new Origin(saved.transport(), 1, 0), saved.body(), 0, saved);
    }
}
