package dev.sinkwell.message;

import static dev.sinkwell.message.AvroData.framed;
import static dev.sinkwell.message.AvroData.joined;
import static dev.sinkwell.message.AvroData.record;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Longs;
import com.sun.net.httpserver.HttpServer;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.format.Decoded;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaRegistryTest {
    private static final String ROW = record("Item", "id", "'long'");
    private static final String BASE = "/apis/ccompat/v7";
    private static final String ID_1 = "0000000001";
    private static final String ID_200 = "00000000c8";

    private final Map<String, String> replies = new ConcurrentHashMap<>();
    private final List<String> authorizations = new CopyOnWriteArrayList<>();
    private volatile int status = 200;
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(BASE, exchange -> {
            authorizations.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
            String reply = replies.get(exchange.getRequestURI().getPath().substring(BASE.length()));
            byte[] body = Decoded.bytes(requireNonNullElse(reply, "{'error_code':40403}"));
            exchange.sendResponseHeaders(reply == null ? 404 : status, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        register("/schemas/ids/1", ROW, "");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void fetchesASchemaOnceForMessagesSavedOneAfterAnother() throws IOException {
        byte[] file = joined(item(5), Decoded.bytes("\n"), item(6), item(7), Decoded.bytes("\r\n"));
        Decoded decoded = Decoded.of(decoder(), file);
        assertThat(decoded.causes).isEmpty();
        assertThat(decoded.ids()).containsExactly(5L, 6L, 7L);
        assertThat(authorizations).containsExactly("null");
    }

    @Test
    void findsASchemaByItsGuid() throws IOException {
        register("/schemas/guids/00000000-0000-0000-0000-0000000000ff", ROW, "");
        assertThat(Decoded.of(decoder(), framed("01" + "00".repeat(15) + "ff", ROW, "{'id':1}"))
                        .ids())
                .containsExactly(1L);
    }

    @Test
    void followsReferences() throws IOException {
        String item = "{'name':'Item','subject':'an item','version':3}";
        register("/subjects/an item/versions/3", ROW, "");
        register("/subjects/box/versions/1", record("Box", "item", "'Item'"), ",'references':[" + item + "]");
        register(
                "/schemas/ids/200",
                record("Order", "item", "'Item'", "box", "'Box'"),
                ",'references':[{'name':'Box','subject':'box','version':1}," + item + "]");
        byte[] message = framed(
                ID_200,
                record("Order", "item", ROW, "box", record("Box", "item", "'Item'")),
                "{'item':{'id':1},'box':{'item':{'id':2}}}");
        assertThat(Decoded.of(decoder(), message).row())
                .containsExactly(
                        "item STRUCT<id INT64> {'id':1}", "box STRUCT<item STRUCT<id INT64>> {'item':{'id':2}}");
    }

    @Test
    void sendsBasicOrBearerCredentials() throws IOException {
        Decoded.of(
                Decoded.decoder(Map.of(
                        "SINKWELL_SCHEMA_REGISTRY_URL",
                        url(""),
                        "SINKWELL_SCHEMA_REGISTRY_USER",
                        "me",
                        "SINKWELL_SCHEMA_REGISTRY_PASSWORD",
                        "p@ss\n")),
                item(1));
        Decoded.of(Decoded.decoder(Map.of("SINKWELL_SCHEMA_REGISTRY_URL", url("me:p%40ss@"))), item(1));
        Decoded.of(
                Decoded.decoder(
                        Map.of("SINKWELL_SCHEMA_REGISTRY_URL", url(""), "SINKWELL_SCHEMA_REGISTRY_TOKEN", "abc")),
                item(1));
        assertThat(authorizations).containsExactly("Basic bWU6cEBzcw==", "Basic bWU6cEBzcw==", "Bearer abc");
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 401, 429, 503})
    void anOutageMeansRetryAndShowsNoSecret(int failure) throws IOException {
        Decoder decoder = Decoded.decoder(Map.of("SINKWELL_SCHEMA_REGISTRY_URL", url("me:hush@")));
        status = failure;
        assertThatThrownBy(() -> Decoded.of(decoder, item(1)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("answered " + failure)
                .hasMessageNotContaining("hush");
        status = 200;
        assertThat(Decoded.of(decoder, item(1)).ids()).containsExactly(1L);
    }

    @Test
    void aReplyThatIsNoSchemaMeansRetryAlsoInsideAKcatLine() {
        replies.put("/schemas/ids/1", "<html>");
        assertThatThrownBy(() -> Decoded.of(decoder(), kcat("t", null, item(1))))
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void anUnknownIdAnotherSchemaTypeOrNoRegistryIsADeadLetter() throws IOException {
        byte[] unknown = framed(ID_200, ROW, "{'id':1}");
        assertThat(Decoded.of(decoder(), unknown).refusal()).contains("no schema", "/schemas/ids/200");
        assertThat(Decoded.of(item(1)).refusal()).contains("schema-registry.url");
        register("/schemas/ids/200", "struct Item {}", ",'schemaType':'THRIFT'");
        assertThat(Decoded.of(decoder(), unknown).refusal()).contains("THRIFT");
    }

    @Test
    void aRecordThatIsNotOfItsSchemaIsADeadLetter() throws IOException {
        Decoded decoded = Decoded.of(
                decoder(), framed(ID_1, record("R", "id", "'long'", "more", "'string'"), "{'id':1,'more':'abc'}"));
        assertThat(decoded.changes).isEmpty();
        assertThat(decoded.refusal()).contains("4 bytes follow");
    }

    @Test
    void readsADebeziumEventAndItsKeyFromTheBytesInAKcatLine() throws IOException {
        String value = record("Value", "id", "'long'", "tags", "{'type':'array','items':'string'}");
        String envelope = record(
                "Envelope",
                "before",
                "['null'," + value + "]",
                "after",
                "['null','Value']",
                "source",
                record("Source", "table", "'string'", "lsn", "['null','long']"),
                "op",
                "'string'");
        register("/schemas/ids/200", envelope, "");
        byte[] event = framed(
                ID_200,
                envelope,
                "{'before':null,'after':{'Value':{'id':1000,'tags':['__debezium_unavailable_value']}},'source':{'table':'items','lsn':{'long':9}},'op':'u'}");
        Decoded decoded = Decoded.of(decoder(), kcat("pg.public.items", item(1000), event));
        assertThat(decoded.row()).containsExactly("id INT64 1000", "tags ARRAY<STRING> unchanged");
        assertThat(decoded.only().key().get("id")).isEqualTo(1000L);
        assertThat(decoded.only().position()).isEqualTo(Position.of(9, 1, 9));
    }

    @Test
    void anAvroKeyWithNoValueIsADeleteUnlessItIsDebeziums() throws IOException {
        assertThat(Decoded.of(decoder(), kcat("items", item(3), null)).only().op())
                .isEqualTo(Op.DELETE);
        String key = record("pg.public.items.Key", "id", "'long'");
        register("/schemas/ids/200", key, "");
        assertThat(Decoded.of(decoder(), kcat("items", framed(ID_200, key, "{'id':3}"), null))
                        .only()
                        .tentative())
                .isTrue();
    }

    @Test
    void eightBytesAreAnAvroKeyOnlyIfTheirSchemaIsTheTopicsKey() throws IOException {
        byte[] both = item(10_000);
        replies.put("/schemas/ids/1/versions", "[{'subject':'items-key','version':1}]");
        assertThat(Decoded.of(decoder(), kcat("items", both, null)).ids()).containsExactly(10_000L);
        for (byte[] key : List.of(both, Longs.toByteArray(1L << 24), Longs.toByteArray(5_000_000_000L))) {
            assertThat(Decoded.of(decoder(), kcat("orders", key, null))
                            .only()
                            .key()
                            .get(Change.UNNAMED))
                    .isEqualTo(key);
        }
    }

    @Test
    void bytesThatAToolReplacedAreADeadLetter() throws IOException {
        byte[] mangled = new String(kcat("items", null, item(1000)), UTF_8).getBytes(UTF_8);
        assertThat(Decoded.of(decoder(), mangled).refusal()).contains("altered");
    }

    private static byte[] item(long id) throws IOException {
        return framed(ID_1, ROW, "{'id':" + id + "}");
    }

    /** As kcat does, escapes control characters and copies every other byte. */
    private static byte[] kcat(String topic, byte[] key, byte[] value) {
        Function<byte[], String> spelled = bytes -> Json.write(bytes == null ? null : new String(bytes, ISO_8859_1));
        return Decoded.json("{'topic':'%s','partition':0,'offset':1,'key':%s,'payload':%s}\n")
                .formatted(topic, spelled.apply(key), spelled.apply(value))
                .getBytes(ISO_8859_1);
    }

    private void register(String path, String schema, String more) {
        replies.put(path, "{'schema':" + Decoded.quoted(schema) + more + "}");
    }

    private String url(String userInfo) {
        return "http://" + userInfo + "127.0.0.1:" + server.getAddress().getPort() + BASE + "/";
    }

    private Decoder decoder() {
        return Decoded.decoder(Map.of("SINKWELL_SCHEMA_REGISTRY_URL", url("")));
    }
}
