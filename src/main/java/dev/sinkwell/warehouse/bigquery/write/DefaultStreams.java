package dev.sinkwell.warehouse.bigquery.write;

import com.google.protobuf.ByteString;
import dev.sinkwell.value.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** At least once: a request whose fate is unknown, or that is confirmed late, is sent again with a new stamp. */
final class DefaultStreams implements RowStream {
    /** A small part of an append's time, in which a busy table gets several rows. */
    private static final Duration GATHERING_TIME = Duration.ofMillis(6);

    private final Connections connections;
    private final Clock clock;

    DefaultStreams(Connections connections, Clock clock) {
        this.connections = connections;
        this.clock = clock;
    }

    @Override
    public Optional<Duration> gatheringTime() {
        return Optional.of(GATHERING_TIME);
    }

    @Override
    public void send(AppendTarget target, List<ByteString> rows) {
        Instant stamp = Times.now(clock);
        connections.append(target, "_default", Connections.NO_OFFSET, RowEncoder.stamped(rows, stamp));
        if (Appends.isLate(stamp, clock)) {
            throw new AppendException(target.table(), new TimeoutException("the append was confirmed too late"));
        }
    }
}
