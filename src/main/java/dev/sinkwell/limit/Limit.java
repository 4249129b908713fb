package dev.sinkwell.limit;

import java.util.Locale;

/** The limits on input. Each lies above real use, and within a heap of 256 MB; docs/storage.md explains them. */
public enum Limit {
    MESSAGE(32 << 20, "a request, or a block of Avro, is larger than %s bytes; send smaller ones"),
    ATTRIBUTES(256 << 10, "the message's attributes have more than %s characters; send fewer"),
    EXPANSION(
            400,
            "the data expands to more than %s times its size, so the rest was not read; send it uncompressed,"
                    + " or in smaller parts"),
    RECORD(20 << 20, "a record is larger than %s bytes; send smaller ones"),
    WEIGHT(48 << 20, "the record or its schema would take more than %s bytes of memory; send fewer values in one"),
    NESTING(500, "the record or its schema is nested more than %s deep; send it flatter"),
    /** BigQuery allows 10,000, members of structs included, and the other tables need some of their own. */
    COLUMNS(9_900, "there would be more than %s columns; nest fields whose names vary in one object, without a schema"),
    /** The time that Avro's parser takes grows with the square of this. */
    RECORD_TYPES(2_000, "the Avro schema defines more than %s record types; leave out those that are not used"),
    NAME(2_048, "a name, id or ordering key is longer than %s characters; shorten it"),
    DIGITS(2_000, "a number has more than %s digits; send it as text"),
    EXPONENT(1_000_000_000, "a number's exponent is beyond %s; send it as text");

    private final int most;
    private final String problem;

    Limit(int most, String problem) {
        this.most = most;
        this.problem = problem;
    }

    public int most() {
        return most;
    }

    public void check(long amount) {
        if (amount > most) {
            throw exceeded();
        }
    }

    public BadRecordException exceeded() {
        return new BadRecordException(
                BadRecordException.Reason.TOO_LARGE, problem.replace("%s", String.format(Locale.ROOT, "%,d", most)));
    }
}
