package dev.sinkwell.message.connect;

import com.fasterxml.jackson.core.JsonParser;
import dev.sinkwell.message.json.Outline;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.MemoryEstimate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens {@code {"schema": ..., "payload": ...}}. The schema is most of each event and seldom changes, so a known one is
 * recognised by its bytes and not parsed again.
 */
public final class SchemaWrappers {
    private static final Slice SCHEMA_FIRST = Slice.of("{\"schema\":");
    private static final Slice PAYLOAD_NEXT = Slice.of(",\"payload\":");
    private static final int MOST_SCHEMAS = 2048;
    private static final int HEAVIEST_TOGETHER = 32 << 20;

    /** A payload with its schema. */
    public record Opened(ConnectSchema schema, @Nullable Slice payload) {}

    private record Known(Slice bytes, ConnectSchema schema, long memory, boolean oneLine) {}

    private volatile List<Known> known = List.of();

    /** For a record written as Connect writes it, with a schema seen before; otherwise null. The payload is not checked. */
    public @Nullable Opened openKnown(Slice record) {
        Known schema = record.at(record.length() - 1) == '}' ? schemaBeforePayload(record) : null;
        if (schema == null) {
            return null;
        }
        int payload = SCHEMA_FIRST.length() + schema.bytes().length() + PAYLOAD_NEXT.length();
        return new Opened(schema.schema(), record.first(record.length() - 1).from(payload));
    }

    /** How many bytes at the start of the text are such a schema with its name, on one line. Zero if none are. */
    public int knownLength(Slice text) {
        Known schema = schemaBeforePayload(text);
        return schema == null || !schema.oneLine()
                ? 0
                : SCHEMA_FIRST.length() + schema.bytes().length();
    }

    private @Nullable Known schemaBeforePayload(Slice text) {
        if (!text.startsWith(SCHEMA_FIRST)) {
            return null;
        }
        Slice rest = text.from(SCHEMA_FIRST.length());
        for (Known schema : known) {
            // Schemas often begin alike, so it is quicker to see first whether this one would end in the right place.
            int end = schema.bytes().length();
            if (rest.at(end) == ',' && rest.from(end).startsWith(PAYLOAD_NEXT) && rest.startsWith(schema.bytes())) {
                return schema;
            }
        }
        return null;
    }

    /** Null unless the outline is a wrapper's. */
    public @Nullable Opened open(Outline outline) throws IOException {
        Object schema = outline.get("schema");
        Object payload = outline.get("payload");
        if (!outline.names().equals(Set.of("schema", "payload"))
                || !(schema == null || schema instanceof Slice)
                || !(payload == null || payload instanceof Slice)) {
            return null;
        }
        return new Opened(schema == null ? ConnectSchema.NONE : compiled((Slice) schema), (Slice) payload);
    }

    private ConnectSchema compiled(Slice bytes) throws IOException {
        Known found = find(bytes);
        if (found != null) {
            return found.schema();
        }
        try (JsonParser parser = bytes.parser()) {
            MemoryEstimate memory = new MemoryEstimate();
            ConnectSchema schema = new ConnectSchema(Json.readObject(parser, memory));
            boolean oneLine = IntStream.range(0, bytes.length()).noneMatch(i -> bytes.at(i) == '\n');
            remember(new Known(bytes.copy(), schema, (long) memory.bytes() + bytes.length(), oneLine));
            return schema;
        }
    }

    /** Keeps the newest schemas, within a count and a size. A race may drop one, which is then compiled again. */
    private void remember(Known schema) {
        List<Known> kept = new ArrayList<>(List.of(schema));
        long size = schema.memory();
        for (Known older : known) {
            size += older.memory();
            if (kept.size() < MOST_SCHEMAS && size < HEAVIEST_TOGETHER) {
                kept.add(older);
            }
        }
        known = kept;
    }

    private @Nullable Known find(Slice startingWithSchema) {
        for (Known schema : known) {
            if (startingWithSchema.startsWith(schema.bytes())) {
                return schema;
            }
        }
        return null;
    }
}
