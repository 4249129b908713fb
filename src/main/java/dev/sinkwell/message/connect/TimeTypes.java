package dev.sinkwell.message.connect;

import com.fasterxml.jackson.core.JsonToken;
import dev.sinkwell.message.json.ValueReader;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.read.Scalars;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Dates and times, as counts since 1970 or midnight, or as ISO 8601 text.  */
public final class TimeTypes {
    private static final String DEBEZIUM = "io.debezium.time.";
    private static final String CONNECT = "org.apache.kafka.connect.data.";

    /** What a name stands for, and the unit of its counts. */
    public record Named(Kind kind, ChronoUnit unit) {}

    private TimeTypes() {}

    /** Null where the name is none of Connect's or Debezium's for a time. */
    public static @Nullable Named named(String name) {
        return switch (name) {
            case DEBEZIUM + "Date", CONNECT + "Date", DEBEZIUM + "IsoDate" -> new Named(Kind.DATE, ChronoUnit.DAYS);
            case DEBEZIUM + "Time", CONNECT + "Time" -> new Named(Kind.TIME, ChronoUnit.MILLIS);
            case DEBEZIUM + "MicroTime", DEBEZIUM + "IsoTime" -> new Named(Kind.TIME, ChronoUnit.MICROS);
            case DEBEZIUM + "NanoTime" -> new Named(Kind.TIME, ChronoUnit.NANOS);
            case DEBEZIUM + "Timestamp", CONNECT + "Timestamp" -> new Named(Kind.DATETIME, ChronoUnit.MILLIS);
            case DEBEZIUM + "MicroTimestamp", DEBEZIUM + "IsoTimestamp" -> new Named(Kind.DATETIME, ChronoUnit.MICROS);
            case DEBEZIUM + "NanoTimestamp" -> new Named(Kind.DATETIME, ChronoUnit.NANOS);
            case DEBEZIUM + "ZonedTimestamp" -> new Named(Kind.TIMESTAMP, ChronoUnit.MILLIS);
            default -> null;
        };
    }

    static ConnectTypes.@Nullable Type of(String name) {
        Named time = named(name);
        return time == null ? null : type(time.kind(), time.unit());
    }

    private static ConnectTypes.Type type(Kind kind, ChronoUnit unit) {
        return new ConnectTypes.Type(kind, parser -> {
            if (Json.isLong(parser)) {
                return Scalars.time(kind, parser.getLongValue(), unit);
            }
            return parser.currentToken() == JsonToken.VALUE_STRING
                    ? Scalars.time(kind, parser.getText())
                    : ValueReader.unfit(parser, "not a " + kind);
        });
    }
}
