package dev.sinkwell.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.sinkwell.config.Settings;
import dev.sinkwell.events.Event;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The settings and ways in that the first byte of a fuzzer's input chooses among. */
final class Variants {
    static final int COUNT = 4;

    private static final List<String> TABLES = List.of(
            "",
            "key: [id], order-by: at",
            "event-id: id, event-time: at",
            "key: [id], types: {id: INT64, n: NUMERIC, f: FLOAT64, s: STRING, at: TIMESTAMP, j: JSON, b: BYTES,"
                    + " a: 'ARRAY<STRING>'}");
    private static final List<Settings> SETTINGS = settings();

    private Variants() {}

    static MemoryIngest ingest(int choice) {
        return new MemoryIngest(SETTINGS.get(choice & (COUNT - 1)));
    }

    private static List<Settings> settings() {
        try {
            String registry = startRegistry();
            // A mutated attribute may name a topic's schema.
            Map<String, String> variables =
                    Map.of("SINKWELL_SCHEMA_REGISTRY_URL", registry, "SINKWELL_PUBSUB_ENDPOINT", registry);
            Path file = Files.createTempFile("sinkwell", ".yaml");
            List<Settings> all = new ArrayList<>();
            for (String table : TABLES) {
                Files.writeString(file, "sinkwell: {defaults: {" + table + "}}");
                all.add(Settings.read(new Settings.Flags(file, null), variables));
            }
            Files.delete(file);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A registry on loopback, whose ids are the places of the seeds' schemas, from 1. It ends with the process. */
    private static String startRegistry() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        Map<String, byte[]> replies = new HashMap<>();
        for (Seeds.Avro seed : Seeds.AVRO) {
            replies.put(
                    "/schemas/ids/" + (replies.size() + 1),
                    Json.write(Map.of("schema", Event.json(seed.schema()))).getBytes(UTF_8));
        }
        Seeds.OTHER_SCHEMAS.forEach((type, schema) -> replies.put(
                "/schemas/ids/" + (replies.size() + 1),
                Json.write(Map.of("schemaType", type, "schema", Event.json(schema)))
                        .getBytes(UTF_8)));
        server.createContext("/", exchange -> {
            byte[] reply = replies.getOrDefault(exchange.getRequestURI().getPath(), new byte[0]);
            exchange.sendResponseHeaders(reply.length == 0 ? 404 : 200, reply.length == 0 ? -1 : reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        // The server's thread is a daemon only if the one that starts it is.
        Thread starter = new Thread(server::start);
        starter.setDaemon(true);
        starter.start();
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }
}
