package dev.sinkwell.change;

import java.util.Locale;

/** Why a record is acknowledged without a row being stored. */
public enum SkipReason {
    /** A record without a value that deletes nothing. */
    TOMBSTONE,
    /** Also a watermark or a resolved timestamp. */
    HEARTBEAT,
    /** The beginning or end of a transaction. */
    TRANSACTION,
    SCHEMA_CHANGE,
    /** What a producer says of its own work, such as a snapshot's progress. */
    NOTIFICATION,
    /** A logical decoding message. */
    MESSAGE,
    /** A batch of no records. */
    EMPTY,
    EXCLUDED_TABLE,
    FILTERED,
    /** A change of an erased key, from before the erasure. */
    ERASED,
    /** An event of Cloud Storage that brings no object to load. */
    STORAGE_EVENT;

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }
}
