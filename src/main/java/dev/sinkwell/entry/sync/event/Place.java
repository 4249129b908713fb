package dev.sinkwell.entry.sync.event;

import dev.sinkwell.change.Phase;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where sync puts an event that has no place in the source's log. {@code phase} is null unless it is a snapshot's row. */
public record Place(long epoch, Instant time, @Nullable Phase phase, long rowNumber) {
    /** Below all rows of the epoch. */
    public static Place startOf(long epoch, Instant time) {
        return new Place(epoch, time, null, 0);
    }
}
