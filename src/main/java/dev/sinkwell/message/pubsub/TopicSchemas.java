package dev.sinkwell.message.pubsub;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.Transport;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.avro.AvroSchema;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.protobuf.ProtobufSchema;
import dev.sinkwell.message.schema.BinarySchema;
import dev.sinkwell.message.schema.SchemaCache;
import dev.sinkwell.message.schema.SchemaService;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.value.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the messages of topics that have a schema in Pub/Sub, which names it in attributes of its own. */
public final class TopicSchemas {
    private static final String PREFIX = "googclient_schema";
    private static final String NAME = PREFIX + "name";
    private static final String REVISION = PREFIX + "revisionid";
    private static final String ENCODING = PREFIX + "encoding";

    private static final String DELETED = "_deleted-schema_";
    private static final String DELETED_REVISION = "_deleted-schema-revision_";
    private static final String PROTOBUF = "PROTOCOL_BUFFER";
    private static final String CORRECT_IT = "; replay a copy of the record in plain JSON";

    /** The name becomes a path in a call that has our credentials. */
    private static final Pattern PATH =
            Pattern.compile("projects/[a-z0-9][a-z0-9.:-]{0,99}/schemas/[A-Za-z][\\w.~+%-]{2,254}(@[\\w-]{1,64})?");

    private final SchemaService service;
    private final SchemaCache<BinarySchema> schemas = new SchemaCache<>();
    private final Cache<String, Optional<SchemaService.Revision>> newest = SchemaCache.brief();

    public TopicSchemas(SchemaService service) {
        this.service = service;
    }

    public static boolean hasOne(Message message) {
        return message.transport() instanceof Transport.PubSub
                && message.attributes().containsKey(NAME);
    }

    /** The same message, to be read by what its data looks like. */
    public static Message without(Message message) {
        Map<String, String> attributes = new HashMap<>(message.attributes());
        return attributes.keySet().removeIf(name -> name.startsWith(PREFIX))
                ? new Message(message.body(), attributes, message.key(), message.transport())
                : message;
    }

    /** The one record of such a message. */
    public @Nullable Event read(Message message, Slice data) {
        String name = message.attributes().getOrDefault(NAME, "");
        String revision = message.attributes().getOrDefault(REVISION, "");
        if (name.equals(DELETED)) {
            throw Refusals.unreadable("the topic's schema has been deleted" + CORRECT_IT);
        }
        if (revision.isEmpty()) {
            return read(message, data, schema(name, newest(name).orElseThrow(() -> missing(name))));
        }
        try {
            if (revision.equals(DELETED_REVISION)) {
                throw Refusals.unreadable("the message's revision of " + name + " has been deleted" + CORRECT_IT);
            }
            String path = name + "@" + revision;
            return read(
                    message, data, schemas.get(path, () -> compiled(fetch(path).orElseThrow(() -> missing(path)))));
        } catch (BadRecordException e) {
            // Protobuf's revisions can read each other's data, and the newest may have a field that a publisher sent
            // early.
            SchemaService.Revision other = newest(name)
                    .filter(found ->
                            found.type().equals(PROTOBUF) && !found.id().equals(revision))
                    .orElseThrow(() -> e);
            return read(message, data, schema(name, other));
        }
    }

    private static @Nullable Event read(Message message, Slice data, BinarySchema schema) {
        String encoding = message.attributes().getOrDefault(ENCODING, "");
        return switch (encoding) {
            case "BINARY" -> schema.only(data);
            case "JSON" -> schema.only(schema.fromJson(data));
            default ->
                throw Refusals.unsupported("the attribute " + ENCODING + " is " + Json.write(encoding)
                        + ", not BINARY or JSON" + CORRECT_IT);
        };
    }

    private BinarySchema schema(String name, SchemaService.Revision revision) {
        return schemas.get(name + "@" + revision.id(), () -> compiled(revision));
    }

    private Optional<SchemaService.Revision> newest(String name) {
        Optional<SchemaService.Revision> found = newest.getIfPresent(name);
        if (found == null) {
            found = fetch(name);
            newest.put(name, found);
        }
        return found;
    }

    private Optional<SchemaService.Revision> fetch(String path) {
        if (!PATH.matcher(path).matches()) {
            throw Refusals.unreadable("the attributes name the schema " + Json.write(path)
                    + ", which is not projects/PROJECT/schemas/NAME@REVISION" + CORRECT_IT);
        }
        return service.get(path);
    }

    private static BinarySchema compiled(SchemaService.Revision revision) {
        List<SchemaText> texts = List.of(new SchemaText("", revision.definition()));
        return switch (revision.type()) {
            case "AVRO" -> AvroSchema.parse(texts);
            case PROTOBUF -> ProtobufSchema.firstMessage(texts);
            default ->
                throw Refusals.unsupported(
                        "the topic's schema is " + Json.write(revision.type()) + "; use Avro or Protobuf");
        };
    }

    private static BadRecordException missing(String path) {
        return Refusals.unreadable(
                "Pub/Sub has no schema " + path + "; check pubsub.endpoint, or" + CORRECT_IT.substring(1));
    }
}
