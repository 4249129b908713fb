package dev.sinkwell.entry.sync.state;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sinkwell.operate.capture.CatalogTable;
import java.util.Set;
import java.util.TreeSet;

/** A table as the catalog had it at the state's position, and what is still to be done for it. */
public final class TrackedTable {
    public CatalogTable table;

    /** Why it needs a snapshot, as a clause. Empty if it needs none. */
    public String due = "";

    /** Whether its rows in the warehouse may be another database's, so that a snapshot must not remove most of them unasked. */
    public boolean guarded;

    /** Whether a foreign key's action may have changed its rows. */
    public boolean cascaded;

    /** Of its rows at the last snapshot, where only that can tell that they have changed. */
    public String digest = "";

    /** The doubts that a snapshot was taken for. */
    public Set<String> doubts = new TreeSet<>();

    @JsonCreator
    public TrackedTable(@JsonProperty("table") CatalogTable table) {
        this.table = table;
    }

    /** The first reason is kept. */
    public void dueBecause(String reason) {
        due = due.isEmpty() ? reason : due;
    }

    public boolean needsSnapshot() {
        return !due.isEmpty();
    }
}
