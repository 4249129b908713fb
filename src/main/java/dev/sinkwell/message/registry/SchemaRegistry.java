package dev.sinkwell.message.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.avro.AvroSchema;
import dev.sinkwell.message.jsonschema.JsonSchema;
import dev.sinkwell.message.protobuf.ProtobufSchema;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.message.schema.SchemaCache;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A client of Confluent's Schema Registry API, which Apicurio serves too. What the registry does not have is a bad
 * record; any other failure is an {@code UncheckedIOException}, so that the message is tried again.
 */
public final class SchemaRegistry {
    private static final String AVRO = "AVRO";
    private static final String PROTOBUF = "PROTOBUF";
    private static final String JSON = "JSON";

    private static final int MOST_REFERENCES = 200;
    private static final int LARGEST_REPLY = 16 << 20;
    private static final int TIMEOUT_MILLIS = 10_000;

    private final SourceSettings.Registry settings;

    /** By id or GUID. */
    private final SchemaCache<RecordSchema> schemas = new SchemaCache<>();

    private final Cache<Integer, List<String>> subjects =
            Caches.builder().maximumSize(SchemaCache.MOST_SCHEMAS).build();

    /** Topics that come later register the same schema, so subjects that do not fit are soon asked for again. */
    private final Cache<Integer, List<String>> recentSubjects = SchemaCache.brief();

    SchemaRegistry(SourceSettings.Registry settings) {
        this.settings = settings;
    }

    RecordSchema schema(int id) {
        return schemas.get(id, () -> fetch("/schemas/ids/" + Integer.toUnsignedString(id)));
    }

    RecordSchema schema(UUID guid) {
        return schemas.get(guid, () -> fetch("/schemas/guids/" + guid));
    }

    private RecordSchema fetch(String path) {
        try {
            List<SchemaText> texts = new ArrayList<>();
            String type = collect("", path, new HashSet<>(), texts);
            return switch (type) {
                case AVRO -> AvroSchema.parse(texts);
                case PROTOBUF -> ProtobufSchema.parse(texts);
                case JSON -> JsonSchema.parse(texts);
                default ->
                    throw Refusals.unsupported(
                            "the record's schema is " + Json.write(type) + "; send Avro, Protobuf or JSON Schema");
            };
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** False where the schema is registered only for values, or for the keys of other topics. */
    boolean mayBeKeyOf(int id, String topic) {
        List<String> known = subjects.getIfPresent(id);
        if (known == null || (!fits(known, topic) && recentSubjects.getIfPresent(id) == null)) {
            known = subjectsOf(id);
            subjects.put(id, known);
            recentSubjects.put(id, known);
        }
        return fits(known, topic);
    }

    /** A mirrored topic has a prefix, and a subject may also be named after its record. */
    private static boolean fits(List<String> subjects, String topic) {
        return subjects.isEmpty()
                || subjects.stream()
                        .anyMatch(subject -> subject.endsWith("-key")
                                ? topic.isEmpty()
                                        || topic.endsWith(subject.substring(0, subject.length() - "-key".length()))
                                : !subject.endsWith("-value"));
    }

    /** Empty where the registry does not say. */
    private List<String> subjectsOf(int id) {
        try {
            HttpURLConnection connection =
                    connect(settings, "/schemas/ids/" + Integer.toUnsignedString(id) + "/versions");
            try {
                if (connection.getResponseCode() >= 500) {
                    throw new IOException("it answered " + connection.getResponseCode());
                }
                if (connection.getResponseCode() != 200) {
                    return List.of();
                }
                try (JsonParser parser =
                        Json.FACTORY.createParser(connection.getInputStream().readNBytes(LARGEST_REPLY))) {
                    List<?> versions =
                            parser.nextToken() != null && Json.read(parser) instanceof List<?> all ? all : List.of();
                    return versions.stream()
                            .map(item ->
                                    String.valueOf(item instanceof Map<?, ?> version ? version.get("subject") : item))
                            .toList();
                }
            } finally {
                connection.disconnect();
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private UncheckedIOException unreachable(IOException e) {
        return new UncheckedIOException(
                "could not ask the schema registry " + settings.url() + ": " + Log.describe(e), e);
    }

    /** Adds the schema's text after those of the schemas that it refers to, and returns its type. */
    private String collect(String name, String path, Set<List<String>> seen, List<SchemaText> texts)
            throws IOException {
        if (seen.size() >= MOST_REFERENCES) {
            throw Refusals.unsupported(
                    "the schema refers to more than " + MOST_REFERENCES + " others; register it whole");
        }
        Map<String, Object> reply = get(path);
        if (!(reply.get("schema") instanceof String text)) {
            throw new IOException("its reply holds no schema; check schema-registry.url");
        }
        String type = reply.get("schemaType") instanceof String given ? given : AVRO;
        for (Object item : reply.get("references") instanceof List<?> references ? references : List.of()) {
            if (item instanceof Map<?, ?> reference) {
                String known = String.valueOf(reference.get("name"));
                String at = "/subjects/" + escaped(reference.get("subject")) + "/versions/"
                        + escaped(reference.get("version")) + "?deleted=true";
                if (!(type.equals(PROTOBUF) && ProtobufSchema.isBuiltIn(known)) && seen.add(List.of(known, at))) {
                    collect(known, at, seen, texts);
                }
            }
        }
        texts.add(new SchemaText(name, text));
        Limit.WEIGHT.check(
                texts.stream().mapToLong(each -> each.text().length()).sum());
        return type;
    }

    public record Status(int code, boolean isRegistry) {}

    /** Asks for the kinds of schema, which any account of any registry may. */
    public static Status status(SourceSettings.Registry settings) throws IOException {
        HttpURLConnection connection = connect(settings, "/schemas/types");
        try {
            int status = connection.getResponseCode();
            byte[] body = status == 200 ? connection.getInputStream().readNBytes(LARGEST_REPLY) : new byte[0];
            String types = new String(body, UTF_8);
            return new Status(
                    status, Stream.of(AVRO, PROTOBUF, JSON).map(Json::write).anyMatch(types::contains));
        } finally {
            connection.disconnect();
        }
    }

    private static HttpURLConnection connect(SourceSettings.Registry settings, String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(settings.url() + path).toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        // A redirect could take the credentials elsewhere.
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (settings.authorization() != null) {
            connection.setRequestProperty("Authorization", settings.authorization());
        }
        return connection;
    }

    private Map<String, Object> get(String path) throws IOException {
        HttpURLConnection connection = connect(settings, path);
        try {
            check(connection.getResponseCode(), path);
            try (InputStream body = connection.getInputStream()) {
                return Json.readObject(new String(body.readNBytes(LARGEST_REPLY), UTF_8));
            }
        } catch (JsonProcessingException e) {
            throw new IOException("its reply is not JSON; check schema-registry.url", e);
        } finally {
            connection.disconnect();
        }
    }

    private void check(int status, String path) throws IOException {
        switch (status) {
            case 200 -> {}
            case 404 ->
                throw Refusals.unreadable("the schema registry has no schema at " + settings.url() + path
                        + "; set schema-registry.url to the producer's registry (Apicurio's ends in /apis/ccompat/v7)");
            case 401, 403 ->
                throw new IOException("it answered " + status
                        + "; check schema-registry.user and schema-registry.password, or schema-registry.token");
            default -> throw new IOException("it answered " + status);
        }
    }

    private static String escaped(@Nullable Object segment) {
        return URLEncoder.encode(String.valueOf(segment), UTF_8).replace("+", "%20");
    }
}
