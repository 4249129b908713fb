package dev.sinkwell.change;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code _cdc_order_token}: {@code epoch.position.transport[.mark]}, which sorts bytewise as the changes
 * happened. This is a stored format that the SQL templates read; docs/contributing/stored-formats.md specifies it.
 */
public final class OrderToken {
    /** Ends the token of a tombstone among rows that a position or a time orders. The SQL ranks it by its transport. */
    public static final String TOMBSTONE_MARK = ".t";

    private static final String FIRST_EPOCH = Sortable.numbers(0) + ".";

    private final Transport transport;
    private final String transportOrder;
    private final List<Instant> failovers;
    private final Instant secondLayoutFrom;

    /**
     * Writes the tokens of the changes that one message carried. A change from before {@code secondLayoutFrom} gets a token of
     * the first layout, because the table may hold it, or its neighbours, under those.
     */
    public OrderToken(Transport transport, List<Instant> failovers, Instant secondLayoutFrom) {
        this.transport = transport;
        this.transportOrder = transport.order();
        this.failovers = failovers;
        this.secondLayoutFrom = secondLayoutFrom;
    }

    public String of(Change change) {
        Origin origin = change.origin();
        Instant sourceTime = change.sourceTime();
        Instant time = requireNonNullElse(sourceTime, transport.time());
        boolean firstLayout = time.isBefore(secondLayoutFrom);
        Position position = change.position();
        if (firstLayout && position != null) {
            position = requireNonNullElse(position.first(), position);
        }
        String place = position != null ? position.text() : sourceTime == null ? ":" : ":" + Sortable.value(sourceTime);
        String part = origin.part() == 0 ? "" : ":" + Sortable.numbers(origin.part());
        return epoch(time) + place + "." + (firstLayout ? transportOrder : arrival(position, sourceTime)) + ":"
                + Sortable.letter(origin.index())
                + origin.index()
                + part
                + (position == null ? "" : position.snapshotMark());
    }

    private String arrival(@Nullable Position position, @Nullable Instant sourceTime) {
        if (transport instanceof Transport.Kafka kafka) {
            return position == null && sourceTime == null ? kafka.orderAcrossPartitions() : transportOrder;
        }
        return position == null || position.tieBreak().isEmpty()
                ? transportOrder
                : "e" + position.tieBreak() + ":" + transportOrder;
    }

    private String epoch(Instant time) {
        int epoch = 0;
        for (int i = 0; i < failovers.size(); i++) {
            epoch += failovers.get(i).isBefore(time) ? 1 : 0;
        }
        return epoch == 0 ? FIRST_EPOCH : Sortable.numbers(epoch) + ".";
    }
}
