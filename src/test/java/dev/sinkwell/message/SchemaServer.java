package dev.sinkwell.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpServer;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.remote.google.PubSubSchemas;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A schema registry and Pub/Sub's schema service, on loopback. Schemas are written with single quotes. */
final class SchemaServer implements BeforeEachCallback, AfterEachCallback {
    final List<String> requests = new CopyOnWriteArrayList<>();
    volatile int status = 200;

    private final Map<String, String> replies = new ConcurrentHashMap<>();
    private HttpServer server;

    @Override
    public void beforeEach(ExtensionContext test) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestURI().toString());
                String reply = replies.get(exchange.getRequestURI().getPath());
                exchange.sendResponseHeaders(reply == null ? 404 : status, 0);
                exchange.getResponseBody().write(requireNonNullElse(reply, "{}").getBytes(UTF_8));
            }
        });
        server.start();
    }

    @Override
    public void afterEach(ExtensionContext test) {
        server.stop(0);
    }

    static byte[] frame(int id) {
        return ByteBuffer.allocate(5).put((byte) 0).putInt(id).array();
    }

    /** Each reference is the name of an import, and of its subject. */
    void register(int id, String type, String schema, String... references) {
        register("/schemas/ids/" + id, type, schema, references);
    }

    void subject(String name, String type, String schema, String... references) {
        register("/subjects/" + name + "/versions/1", type, schema, references);
    }

    void register(String path, String type, String schema, String... references) {
        List<?> all = Stream.of(references)
                .map(name -> Map.of("name", name, "subject", name, "version", 1))
                .toList();
        replies.put(path, Json.write(Map.of("schemaType", type, "schema", Decoded.json(schema), "references", all)));
    }

    /** Makes it the newest revision of a topic's schema. */
    void commit(String name, String revision, String type, String definition) {
        String reply = Json.write(Map.of("revisionId", revision, "type", type, "definition", Decoded.json(definition)));
        replies.put("/v1/" + name, reply);
        replies.put("/v1/" + name + "@" + revision, reply);
    }

    /** For {@code Rig.restart}. */
    String settings() {
        return "schema-registry: {url: '" + url() + "'}, pubsub: {endpoint: '" + url() + "'}";
    }

    Decoder decoder() {
        Settings settings = Settings.read(
                Settings.Flags.NONE, Map.of("SINKWELL_SCHEMA_REGISTRY_URL", url(), "SINKWELL_PUBSUB_ENDPOINT", url()));
        return new Decoder(settings, new PubSubSchemas(settings.pubSub()));
    }

    Decoded read(byte[]... file) {
        return Decoded.of(decoder(), AvroData.joined(file));
    }

    /** A Kafka record of the topic {@code items}. */
    static Message record(long offset, byte[] key, byte[] value) {
        return new Message(
                Slice.of(value), Map.of(), key, new Transport.Kafka("items", 0, offset, Decoded.FILE.time()));
    }

    /** A message of a topic with a schema, for the table {@code items}. */
    static Message published(int id, String schema, String revision, String encoding, byte[] data) {
        return new Message(
                Slice.of(data),
                Map.of(
                        "googclient_schemaname",
                        schema,
                        "googclient_schemarevisionid",
                        revision,
                        "googclient_schemaencoding",
                        encoding),
                null,
                new Transport.PubSub(
                        "items", Integer.toString(id), Decoded.FILE.time().plusSeconds(id), true));
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }
}
