package dev.sinkwell.ingest;

import dev.sinkwell.change.Origin;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.offset.PartitionLog;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.remote.google.PubSubSchemas;
import dev.sinkwell.telemetry.Counts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The way in for every message. It is safe to call from several threads. */
public final class Ingest {
    private final StoredBatches storedBatches;
    private final Decoder decoder;
    private final Destinations destinations;
    private final LogWriter logs;
    private final Topics topics;
    private final DeadLetterStore letters;
    private final SkipLog skips;
    private final MemoryBudget memory;
    private final Clock clock;

    public Ingest(
            Settings settings,
            Destinations destinations,
            LogWriter logs,
            DeadLetterStore letters,
            SkipLog skips,
            Clock clock) {
        this.skips = skips;
        this.storedBatches = new StoredBatches(settings);
        this.decoder = decoder(settings);
        this.destinations = destinations;
        this.logs = logs;
        this.topics = new Topics(logs.warehouse(), settings, new SettledTombstones(destinations, logs));
        this.letters = letters;
        this.memory = new MemoryBudget(settings.delivery().memory());
        this.clock = clock;
    }

    /** Reads messages as ingest does, for a caller that stores nothing of them. */
    public static Decoder decoder(Settings settings) {
        return new Decoder(settings, new PubSubSchemas(settings.pubSub()));
    }

    /**
     * Returns once each record is appended, skipped or stored as a dead letter, and the message may be acknowledged.
     * Otherwise it throws, having stored what it could: taking the message again is harmless.
     */
    public Counts accept(Message message) {
        return accept(message, soFar -> {});
    }

    /** The same, telling {@code progress} of the counts so far after each portion of a long message. */
    public Counts accept(Message message, Consumer<Counts> progress) {
        return store(List.of(message), logs, memory.newShare(), progress)
                .get(0)
                .result()
                .orThrow();
    }

    /** Stores a message for a request that holds memory already, and logs what became of it. */
    public IngestResult acceptWithin(MemoryBudget.Share request, Message message) {
        return logged(store(List.of(message), logs, request.another(), soFar -> {}))
                .get(0);
    }

    /** Stores messages together, and logs what became of them. Each gets a result of its own. */
    public List<IngestResult> acceptAll(List<Message> messages) {
        return acceptAll(messages, logs);
    }

    /** Sets aside a message whose data cannot even be got at. Line 0 tells replay so. */
    public IngestResult reject(Message message, BadRecordException cause) {
        RecordCounter counter = new RecordCounter(message.transport());
        Batch batch = newBatch(logs, memory.newShare());
        rejectWhole(message, 0, cause, batch.listenerFor(message, counter, () -> {}));
        batch.finish();
        return logged(List.of(counter)).get(0);
    }

    /**
     * Becomes a Kafka partition's only writer, and resumes from what the logs hold.
     *
     * @param offset the committed one, and {@code metadata} what was committed with it
     * @param announce commits new metadata with the offset that is committed already, and throws if it cannot
     */
    public PartitionIngest takeOver(
            String topic, int partition, long offset, String metadata, Consumer<String> announce) {
        PartitionLog log = new PartitionLog(
                logs.warehouse(),
                new Transport.Kafka(topic, partition, offset, clock.instant()),
                metadata,
                announce,
                clock);
        LogWriter writer = logs.through(log);
        return new PartitionIngest(log, messages -> acceptAll(messages, writer));
    }

    /** For a way in that holds messages before it hands them over. */
    public MemoryBudget memory() {
        return memory;
    }

    private List<IngestResult> acceptAll(List<Message> messages, LogWriter writer) {
        return logged(store(messages, writer, memory.newShare(), soFar -> {}));
    }

    private List<IngestResult> logged(List<RecordCounter> counters) {
        IngestEvents.log(counters, clock.instant());
        return counters.stream().map(RecordCounter::result).toList();
    }

    private List<RecordCounter> store(
            List<Message> messages, LogWriter writer, MemoryBudget.Share share, Consumer<Counts> progress) {
        try (share) {
            Batch batch = newBatch(writer, share);
            List<RecordCounter> counters = new ArrayList<>();
            for (Message message : messages) {
                RecordCounter counter = new RecordCounter(message.transport());
                counters.add(counter);
                Runnable portionWritten = () -> progress.accept(counter.result().counts());
                // The decoder's buffers outlast a portion, so they have a share of their own.
                try (MemoryBudget.Share decoding = share.another()) {
                    decoding.covering(() -> {
                        read(message, 0, batch, counter, portionWritten);
                        return null;
                    });
                } catch (RuntimeException e) {
                    counter.fail(e);
                }
            }
            batch.finish();
            counters.forEach(RecordCounter::close);
            counters.stream()
                    .filter(counter -> counter.result().isStored())
                    .forEach(counter -> counter.skips().forEach(skips::add));
            skips.storeIfDue();
            return counters;
        }
    }

    private Batch newBatch(LogWriter writer, MemoryBudget.Share share) {
        // Early tombstones may be of any partition, so they do not go through one's own writer.
        Consumer<List<Message>> storeEarly = early -> store(early, logs, share.another(), soFar -> {})
                .forEach(counter -> counter.result().orThrow());
        return new Batch(
                destinations, writer, new TombstoneRouter(topics, destinations, logs, storeEarly), letters, share);
    }

    /** {@code depth} is the number of files that the message lies within, or was reached through. */
    private void read(Message message, int depth, Batch batch, RecordCounter counter, Runnable portionWritten) {
        Message content;
        try {
            content = storedBatches.resolve(message, depth);
        } catch (BadRecordException e) {
            rejectWhole(message, 1, e, batch.listenerFor(message, counter, portionWritten));
            return;
        }
        if (content == null) {
            counter.skipped(SkipReason.STORAGE_EVENT);
            return;
        }
        try {
            decoder.decode(
                    content,
                    batch.listenerFor(content, counter, portionWritten),
                    notification -> read(notification, depth + 1, batch, counter, portionWritten));
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "could not read " + content.transport().name() + ": " + e, e);
        }
    }

    private static void rejectWhole(Message message, long line, BadRecordException cause, Decoder.Listener listener) {
        listener.rejected(new RawRecord(new Origin(message.transport(), line, 0), message.body(), 0), cause);
    }
}
