package dev.sinkwell.fuzz;

import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.ingest.SkipLog;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.telemetry.Counts;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.bigquery.write.EncodingWarehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** The whole way from a message to encoded rows, which keeps nothing but the tables' definitions and the first refusal. */
final class MemoryIngest {
    static final Instant TIME = Instant.parse("2026-03-01T00:00:00Z");
    static final Transport FILE = new Transport.File("events.jsonl", "hash", 0, TIME);

    private final Ingest ingest;
    private String refusal = "";

    MemoryIngest(Settings settings) {
        EncodingWarehouse warehouse = new EncodingWarehouse();
        Clock clock = Clock.fixed(TIME, ZoneOffset.UTC);
        ingest = new Ingest(
                settings,
                new Destinations(settings, new Transforms(settings), List.of()),
                new LogWriter(warehouse, new DependencyHealth(), Clock.systemUTC()),
                all -> all.stream().map(this::store).toList(),
                new SkipLog(warehouse, clock),
                clock);
    }

    static Settings settings(Map<String, String> variables) {
        return Settings.read(Settings.Flags.NONE, variables);
    }

    /** Returns only if each record got a verdict. */
    Counts accept(Message message) {
        return ingest.accept(message);
    }

    /** The reason and the message of the first dead letter, or empty. */
    String refusal() {
        return refusal;
    }

    private String store(DeadLetter letter) {
        try (InputStream bytes = letter.bytes().open()) {
            bytes.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (refusal.isEmpty()) {
            refusal = letter.cause().reason().code() + ": " + letter.cause().getMessage();
        }
        return "memory";
    }
}
