package dev.sinkwell.message.schema;

import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of one message. They have no separators, so after a bad one, which throws, no other can be found. */
public interface Records {
    /**
     * One record.
     *
     * @param event null where the record is its encoding's null
     * @param alone the record as a message of its own, for a dead letter
     */
    record Next(@Nullable Event event, Message.Body alone, int size) {}

    /** Null at the end. */
    @Nullable
    Next next() throws IOException;
}
