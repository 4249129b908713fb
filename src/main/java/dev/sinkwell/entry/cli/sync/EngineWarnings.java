package dev.sinkwell.entry.cli.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sinkwell.entry.cli.messaging.ClientWarnings;
import java.io.PrintStream;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Debezium's log quotes rows and settings, and sync reports its failures itself. Only its word of a value that it lost is kept. */
final class EngineWarnings {
    /** Held, because a logger that is collected forgets its level. */
    private static final List<Logger> SILENCED = Stream.of("io.debezium", "org.apache.kafka", "com.github.shyiko")
            .map(Logger::getLogger)
            .toList();

    private static final Logger CONVERSIONS = Logger.getLogger("io.debezium.relational.TableSchemaBuilder");

    private EngineWarnings() {}

    static void forward() {
        ClientWarnings.forward();
        // Debezium's parser for MySQL was made by an older ANTLR, which runs well and says so on standard error.
        System.setErr(new PrintStream(System.err, true, UTF_8) {
            @Override
            public PrintStream printf(String format, Object... values) {
                return format.startsWith("ANTLR ") ? this : super.printf(format, values);
            }
        });
        SILENCED.forEach(logger -> logger.setLevel(Level.OFF));
        CONVERSIONS.setLevel(Level.WARNING);
        CONVERSIONS.setFilter(entry -> {
            entry.setThrown(null);
            return true;
        });
    }
}
