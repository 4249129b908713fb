package dev.sinkwell.operate.replay;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.message.pubsub.StorageNotifications;
import dev.sinkwell.message.pubsub.TopicSchemas;
import dev.sinkwell.telemetry.Counts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes in a user's corrected copy in a dead letter's place. The letter stays as it is unless all of the copy is stored. */
public final class Correction {
    private final DeadLetters letters;
    private final Decoder decoder;
    private final Function<DeadLetterStore, Ingest> ingests;

    public Correction(Settings settings, DeadLetters letters, Function<DeadLetterStore, Ingest> ingests) {
        this.letters = letters;
        this.decoder = Ingest.decoder(settings);
        this.ingests = ingests;
    }

    public Counts replay(String id, Message.Body copy) {
        DeadLetter letter = letters.find(id).letter();
        // The copy is read as a file is, since the topic's schema may be what is missing.
        Message message = TopicSchemas.without(letter.messageOf(content(letter, copy)));
        if (StorageNotifications.isOne(message)) {
            throw new SettingsException(
                    id + " is a Cloud Storage notification; replay it as it is, or upload the corrected object");
        }
        Counts counts = ingests.apply(refused -> Collections.nCopies(refused.size(), id))
                .accept(message);
        if (counts.deadLetters() == 0) {
            letters.remove(id);
        }
        return counts;
    }

    /** No record would pass for a tombstone, and a second would take the identity of the letter's neighbour. */
    private Message.Body content(DeadLetter letter, Message.Body copy) {
        Found found = new Found();
        Transport file = new Transport.File("the corrected copy", "", 0, Instant.EPOCH);
        try {
            decoder.decode(new Message(copy, Map.of(), null, file), found);
        } catch (IOException e) {
            throw new UncheckedIOException("could not read the corrected copy: " + e, e);
        }
        if (found.last == null || (found.count > 1 && !letter.isWholeMessage())) {
            throw new SettingsException("the corrected copy holds " + found.count + " records; it needs "
                    + (letter.isWholeMessage() ? "at least one" : "exactly one"));
        }
        // A saved message keeps its wrapper, which holds its identity.
        return letter.isWholeMessage() || found.last.enclosed() != null ? copy : found.last.bytes();
    }

    private static final class Found implements Decoder.Listener {
        long count;

        @Nullable
        RawRecord last;

        @Override
        public void decoded(RawRecord record, List<Change> changes) {
            count++;
            last = record;
        }

        @Override
        public void rejected(RawRecord record, BadRecordException cause) {
            decoded(record, List.of());
        }
    }
}
