package dev.sinkwell.change;

/** How a connector came by a change, which says what its position and its times prove. The codes are stored. */
public enum Phase {
    /** From the source's log, at a position that follows the order of commits. */
    STREAMED("s"),
    /** PostgreSQL's first transaction after a fresh start, which may lie below the snapshot before it. */
    FIRST_TRANSACTION("w"),
    /** A row of a snapshot that looks as if it was taken at a fresh start. */
    SNAPSHOT("r"),
    /** The last row of its table in such a snapshot. */
    TABLE_END("e"),
    /** The last row of all. */
    SNAPSHOT_END("z"),
    /** The last row of a table that sync has read whole, and whose other rows it has appended. */
    WHOLE_END("x"),
    /** The same where the rows were published, so that some may still be on their way. */
    PUBLISHED_END("p"),
    /** A row of a blocking or incremental snapshot, which may be filtered. */
    SIGNALLED("g"),
    /** Streamed, but its source time must stand in for the time of its reading. */
    UNTIMED("u");

    private final String code;

    Phase(String code) {
        this.code = code;
    }

    public static Phase of(String code) {
        for (Phase phase : values()) {
            if (phase.code.equals(code)) {
                return phase;
            }
        }
        throw new IllegalArgumentException("no phase has the code " + code);
    }

    public String code() {
        return code;
    }

    public boolean isFreshSnapshot() {
        return this == SNAPSHOT || endsTable();
    }

    public boolean endsTable() {
        return this == TABLE_END || this == SNAPSHOT_END || this == WHOLE_END || this == PUBLISHED_END;
    }

    /** Whether, on one log, changes are read in the order of their positions. */
    public boolean isInOrder() {
        return this != FIRST_TRANSACTION && this != SIGNALLED;
    }
}
