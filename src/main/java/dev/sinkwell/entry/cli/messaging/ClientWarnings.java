package dev.sinkwell.entry.cli.messaging;

import dev.sinkwell.limit.Caches;
import dev.sinkwell.telemetry.Log;
import java.time.Duration;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;

/** Passes the warnings of the Kafka and Pub/Sub clients to our log, each at most once a minute. */
public final class ClientWarnings extends Handler {
    /** It says at INFO that an offset is out of range, which means that records expired unread. Loggers are held weakly. */
    private static final Logger FETCHES =
            Logger.getLogger("org.apache.kafka.clients.consumer.internals.FetchCollector");

    private final Map<String, Boolean> said = Caches.builder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofMinutes(1))
            .<String, Boolean>build()
            .asMap();

    private ClientWarnings() {}

    public static void forward() {
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
        root.addHandler(new ClientWarnings());
        // Below this level, Kafka's client lists its properties.
        root.setLevel(Level.WARNING);
        FETCHES.setLevel(Level.INFO);
    }

    @Override
    public void publish(LogRecord entry) {
        String message = String.valueOf(new SimpleFormatter().formatMessage(entry));
        if (said.putIfAbsent(message.replaceAll("(?<![\\w-])\\d+", ""), true) == null) {
            Throwable cause = entry.getThrown();
            Log.warn(
                    cause == null ? message : message + ": " + Log.describe(cause),
                    Map.of("logger", String.valueOf(entry.getLoggerName())));
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
