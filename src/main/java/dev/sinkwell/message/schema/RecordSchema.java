package dev.sinkwell.message.schema;

import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import org.jspecify.annotations.Nullable;

/** A schema, compiled to readers. Data that is not of it is a {@link BadRecordException}. */
public interface RecordSchema {
    /** A record, which is null where its encoding says so, and how many bytes it took. */
    record Read(@Nullable Event event, int length) {}

    /** The record with which the data begins. */
    Read first(Slice data);

    /** The data as one key. */
    RecordKey key(Slice data);

    /** About how much memory the schema holds. */
    int memory();

    /** The encoding's name, for errors. */
    String encoding();

    /** The data as one record. */
    default @Nullable Event only(Slice data) {
        Read record = first(data);
        requireEnd(data.from(record.length()));
        return record.event();
    }

    /** Bytes left over mean that the schema is not the writer's, and so that the values are wrong. */
    default void requireEnd(Slice rest) {
        if (withoutLineBreaks(rest).length() > 0) {
            throw mismatch(encoding(), rest.length() + " bytes follow the record");
        }
    }

    static Slice withoutLineBreaks(Slice rest) {
        int count = 0;
        while (rest.at(count) == '\n' || rest.at(count) == '\r') {
            count++;
        }
        return rest.from(count);
    }

    static BadRecordException mismatch(String encoding, String problem) {
        return Refusals.unreadable("the " + encoding + " data is damaged, or was not written with its schema: "
                + problem + "; send it again, unaltered and as bytes");
    }
}
