package dev.sinkwell.packaged;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the native executable through each library that needs reflection, a resource or native code. */
class NativeIT {
    private static final String SCHEMA = Event.json(
            "{'type':'record','name':'Order','fields':["
                    + "{'name':'id','type':'long'},{'name':'country','type':'string'},{'name':'note','type':['null','string'],'default':null}]}");
    private static final String SETTINGS = """
            sinkwell:
              tables:
                changes:
                  key: [id]
                  history: changes
                  cleanup: {after: 7d}
                  enrich:
                    - {file: 'gs://reference/countries.csv', match: {country: code}, add: {name: country_name}}
                  compute:
                    label: row.country.lowerAscii() + '-' + string(row.id * 2)
                    due: string(timestamp('2026-03-01T23:00:00Z') + duration('90m'))
                    hour: timestamp('2026-03-01T23:00:00Z').getHours('Asia/Tokyo')
                  filter: row.country.matches('^[A-Z]{2}$') && [row.id].all(n, n > 0)
                  hash: [note]
            """;

    @TempDir
    Path folder;

    private final LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
    private final Map<String, String> environment = new HashMap<>(Pushes.environmentFor(bigQuery));

    @AfterEach
    void stop() {
        bigQuery.close();
    }

    @Test
    void transformsAndMergesJsonAndAvro() throws Exception {
        bigQuery.putObject("reference", "countries.csv", "code,name\nIS,Ísland\n".getBytes(UTF_8));
        Files.writeString(folder.resolve("sinkwell.yaml"), SETTINGS);
        environment.put("CDC_HASH_SECRET", "not much of a secret");
        List<byte[]> messages = List.of(
                json(1).getBytes(UTF_8),
                gzipped(json(2)),
                ("\ufeff" + json(3)).getBytes(Charset.forName("UTF-32LE")),
                container("snappy", 4),
                container("deflate", 5),
                framed(6),
                json(-1).getBytes(UTF_8));

        try (CannedServer registry = new CannedServer(Map.of("/schemas/ids/7", Json.write(Map.of("schema", SCHEMA))))) {
            environment.put("SINKWELL_SCHEMA_REGISTRY_URL", "http://" + registry.address());
            try (Launched service = Executable.launch(folder, environment)) {
                for (int i = 0; i < messages.size(); i++) {
                    assertThat(push(service, "m" + i, messages.get(i))).contains("\"appended\":1");
                }
                assertThat(service.post("/maintain", Map.of(), "").body()).contains("\"ok\":true", "\"inserted\":6");
            }
        }

        assertThat(bigQuery.rows("cdc", "changes"))
                .allSatisfy(row -> {
                    assertThat(row)
                            .containsEntry("country_name", "Ísland")
                            .containsEntry("due", "2026-03-02T00:30:00Z")
                            .containsEntry("hour", 8L);
                    assertThat((String) row.get("note")).matches("[0-9a-f]{64}");
                })
                .extracting(row -> row.get("label"))
                .containsExactlyInAnyOrder("is-2", "is-4", "is-6", "is-8", "is-10", "is-12");
        assertThat(bigQuery.query("SELECT id FROM cdc.changes__history")).hasSize(6);
    }

    @Test
    void readsProtobufAndTheJsonOfTopicsWithASchema() throws Exception {
        String order =
                "syntax = \"proto3\"; import \"google/type/date.proto\"; message Order { int64 id = 1; google.type.Date day = 2; }";
        Map<String, String> answers = Map.of(
                "/schemas/ids/7", Json.write(Map.of("schemaType", "PROTOBUF", "schema", order)),
                "/v1/projects/acme/schemas/proto", Json.write(Map.of("type", "PROTOCOL_BUFFER", "definition", order)),
                "/v1/projects/acme/schemas/avro", Json.write(Map.of("type", "AVRO", "definition", SCHEMA)));
        Map<String, String> published =
                Map.of("proto", "{'id':2}", "avro", "{'id':3,'country':'IS','note':{'string':'a'}}");

        try (CannedServer schemas = new CannedServer(answers)) {
            environment.put("SINKWELL_SCHEMA_REGISTRY_URL", "http://" + schemas.address());
            environment.put("SINKWELL_PUBSUB_ENDPOINT", "http://" + schemas.address());
            try (Launched service = Executable.launch(folder, environment)) {
                assertThat(push(service, "1", HexFormat.of().parseHex("0000000007000801120708ea0f10031801")))
                        .contains("\"appended\":1");
                for (Map.Entry<String, String> message : published.entrySet()) {
                    Map<String, String> unwrapped = Map.of(
                            "x-goog-pubsub-message-id",
                            message.getKey(),
                            "googclient_schemaname",
                            "projects/acme/schemas/" + message.getKey(),
                            "googclient_schemaencoding",
                            "JSON");
                    assertThat(service.post("/pubsub", unwrapped, Event.json(message.getValue()))
                                    .body())
                            .contains("\"appended\":1");
                }
            }
        }

        assertThat(bigQuery.query("SELECT id FROM cdc.changes__changes WHERE day = DATE '2026-03-01'"))
                .hasSize(1);
    }

    @Test
    void opensAStreamOfItsOwnForExactlyOnceDelivery() throws Exception {
        environment.put("SINKWELL_DELIVERY", "exactly-once");
        try (Launched service = Executable.launch(folder, environment)) {
            assertThat(push(service, "1", json(1).getBytes(UTF_8))).contains("\"appended\":1");
        }

        assertThat(bigQuery.appends()).singleElement().matches(append -> append.hasOffset(), "has an offset");
        assertThat(bigQuery.rows("cdc", "changes__changes")).hasSize(1);
    }

    @Test
    void storesWhatItCannotReadAsADeadLetter() throws Exception {
        try (Launched service = Executable.launch(folder, environment)) {
            assertThat(push(service, "1", "{broken".getBytes(UTF_8))).contains("\"dead_letters\":1");
        }

        assertThat(bigQuery.objects("letters").values())
                .anySatisfy(object -> assertThat(new String(object, UTF_8)).contains("{broken"));
    }

    @Test
    void reportsARefusedAppendInItsHealthAndEndsAtSigterm() throws Exception {
        String event = Event.insert(1, "{'id':1}").value();
        try (Launched service = Executable.launch(folder, environment)) {
            bigQuery.faults().failAppends(1, io.grpc.Status.Code.PERMISSION_DENIED);
            assertThat(service.post("/pubsub", Map.of(), Pushes.wrapped("1", event))
                            .statusCode())
                    .isEqualTo(503);
            assertThat(service.get("/q/health").body()).contains("DOWN", "PERMISSION_DENIED");

            assertThat(push(service, "1", event.getBytes(UTF_8))).contains("\"appended\":1");
            assertThat(service.get("/q/health").statusCode()).isEqualTo(200);

            service.terminate();
            assertThat(service.status()).isIn(0, 143);
            assertThat(service.output().lines()).isNotEmpty().allMatch(line -> line.startsWith("{\"severity\":"));
        }
    }

    @Test
    void loadsAndQueriesFromTheCommandLine() throws Exception {
        Files.writeString(folder.resolve("orders.json"), json(1));

        assertThat(run(0, "load", "orders.json", "--key", "id", "--json")).contains("\"appended\":1");
        assertThat(run(0, "query", "--json", "SELECT country, CAST(NULL AS STRING) AS nothing FROM cdc.orders"))
                .isEqualTo(Event.json("{'country':'IS','nothing':null}\n"));
        assertThat(run(1, "query", "SELECT * FROM cdc.absent")).contains("absent");
    }

    @Test
    void namesTheLineOfAWrongSetting() throws Exception {
        Files.writeString(folder.resolve("wrong.yaml"), "sinkwell:\n  defaults:\n    history: some\n");

        assertThat(run(2, "serve", "--config", "wrong.yaml")).hasLineCount(1).contains("wrong.yaml", "3", "history");
    }

    @Test
    void givesItsVersionAndTheHelpOfEveryCommand() throws Exception {
        assertThat(run(0, "--version")).matches("sinkwell \\d+\\.\\d+\\.\\d+\\S*\n");

        List<String> commands = Pattern.compile("(?m)^  ([a-z][a-z-]+)  ")
                .matcher(run(0, "--help"))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(commands).contains("serve", "maintain");
        for (String command : commands) {
            assertThat(run(0, command, "--help")).contains("Usage: sinkwell " + command);
        }
    }

    private String run(int status, String... arguments) throws Exception {
        try (Launched command = Executable.launch(folder, environment, arguments)) {
            int actual = command.status();
            assertThat(actual).as(command.output()).isEqualTo(status);
            return command.output();
        }
    }

    private static String push(Launched service, String id, byte[] data) throws Exception {
        HttpResponse<String> answer = service.post("/pubsub", Map.of(), Pushes.wrapped(id, data));
        assertThat(answer.statusCode()).as(service.output()).isEqualTo(200);
        return answer.body();
    }

    private static String json(long id) {
        return Event.json("{'id':" + id + ",'country':'IS','note':'private'}");
    }

    private static GenericRecord avro(long id) {
        return new GenericRecordBuilder(new Schema.Parser().parse(SCHEMA))
                .set("id", id)
                .set("country", "IS")
                .set("note", "private")
                .build();
    }

    private static byte[] gzipped(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static byte[] container(String codec, long id) throws IOException {
        GenericRecord record = avro(id);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(CodecFactory.fromString(codec))
                    .create(record.getSchema(), bytes)
                    .append(record);
        }
        return bytes.toByteArray();
    }

    private static byte[] framed(long id) throws IOException {
        GenericRecord record = avro(id);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(new byte[] {0, 0, 0, 0, 7});
        new GenericDatumWriter<>(record.getSchema())
                .write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }
}
