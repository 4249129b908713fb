package dev.sinkwell.message.schema;

import java.util.Optional;

/** Where the schemas of Pub/Sub's topics are. */
@FunctionalInterface
public interface SchemaService {
    /** One revision of a schema. {@code type} is {@code AVRO} or {@code PROTOCOL_BUFFER}. */
    record Revision(String id, String type, String definition) {}

    /**
     * The revision that the name gives after an {@code @}, or else the newest; nothing if there is none. A service that cannot
     * be asked is an {@code UncheckedIOException}.
     */
    Optional<Revision> get(String name);
}
