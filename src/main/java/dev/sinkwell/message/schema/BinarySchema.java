package dev.sinkwell.message.schema;

import com.fasterxml.jackson.core.JsonParser;
import dev.sinkwell.message.json.JsonErrors;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.MemoryEstimate;
import java.io.IOException;

/** The schema of a binary encoding that has a spelling in JSON too. */
public interface BinarySchema extends RecordSchema {
    /** The bytes of the record that the JSON spells. */
    Slice fromJson(Slice json);

    /** Holds JSON to the limits before a library reads it, which has none of its own. */
    static void weigh(Slice json) {
        MemoryEstimate memory = new MemoryEstimate();
        try (JsonParser parser = json.parser()) {
            if (json.isUtf8() && parser.hasCurrentToken()) {
                Json.read(parser, memory);
                memory.add(memory.bytes()); // it is held as a tree and as a record
                if (parser.nextToken() == null) {
                    return;
                }
            }
        } catch (IOException | NumberFormatException e) {
            throw JsonErrors.notJson(e);
        }
        throw JsonErrors.unreadable("not one JSON value");
    }
}
