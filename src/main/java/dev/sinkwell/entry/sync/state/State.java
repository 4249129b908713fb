package dev.sinkwell.entry.sync.state;

import dev.sinkwell.value.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** All that one source's sync remembers. It is stored as JSON under these names. */
public final class State {
    static final int FORMAT = 1;

    public int format = FORMAT;

    /** The name of the slot, the publication and the lease. */
    public String reader = "";

    public String address = "";
    public String identity = "";

    /** Leads every position, so that what is sent later outranks what was sent earlier, whatever became of the log. */
    public long epoch;

    /** Up to where the log's changes are stored. Empty before a fresh start has found its place. */
    public Map<String, Object> position = Map.of();

    /** MySQL's statements up to the position, as Debezium records them. */
    public List<String> schemaHistory = List.of();

    /** Whether the log's next changes may be older than a snapshot, or than a value that was fetched by its key. */
    public boolean overlaps;

    /** Whether the log lacks the statements that were made since {@link #tables} was read. */
    public boolean missedStatements;

    /** Statements about the tables, as events, that may not have been sent. */
    public List<String> unsent = List.of();

    public List<TrackedTable> tables = List.of();

    /** The clock keeps it above the epochs of a state that was lost, and above the positions of another connector. */
    public long nextEpoch() {
        epoch = Math.max(epoch + 1, Times.micros(Instant.now()));
        return epoch;
    }
}
