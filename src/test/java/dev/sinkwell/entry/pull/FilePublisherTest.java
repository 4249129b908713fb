package dev.sinkwell.entry.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.TopicName;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.RunningWorker;
import dev.sinkwell.events.Event;
import dev.sinkwell.events.Patience;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Rig;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilePublisherTest {
    private LoopbackPubSub pubSub;

    @BeforeEach
    void start() throws IOException {
        pubSub = new LoopbackPubSub();
    }

    @AfterEach
    void stop() {
        pubSub.close();
    }

    @Test
    void aKcatLineGoesAsDebeziumServerWouldSendItsEvent() {
        Event event = Event.insert(5, "{'id':1}");
        assertThat(publish(file("dump.jsonl", event.toString()))).isEqualTo(1);
        PubsubMessage message = pubSub.published().get(0);
        assertThat(message.getData().toStringUtf8()).isEqualTo(event.value());
        assertThat(message.getOrderingKey()).isEqualTo("{\"id\":0}");
        assertThat(message.getAttributesMap())
                .containsEntry("kafka.topic", "db1.public.t")
                .containsEntry("kafka.offset", "5");
    }

    @Test
    void filesMakeTheSameTablesThroughPubSubAsWhenLoaded(@TempDir Path folder) throws Exception {
        List<Message> files = List.of(
                file(
                        "dump.jsonl",
                        Event.insert(1, "{'id':1,'v':'a'}").toString(),
                        Event.insert(2, "{'id':2,'v':'b'}").toString(),
                        Event.delete(3, "{'id':1}").toString(),
                        kcat("db1.public.t", 4, "{'id':1}", "null"),
                        kcat("bare", 0, "'k1'", "{'id':'k1','v':'a'}"),
                        kcat("bare", 1, "'k2'", "{'id':'k2','v':'b'}"),
                        kcat("bare", 2, "'k1'", "null"),
                        kcat("keyed", 0, "{'id':1}", "{'id':1,'v':'a'}"),
                        kcat("keyed", 1, "{'id':1}", "{'id':1,'v':'b'}"),
                        kcat("long_key", 0, "{'id':'" + "x".repeat(1024) + "'}", "{'v':'b'}")),
                file("console.txt", "{'id':1}\t{'id':1,'v':'b'}", "{'id':2}\tnull"),
                file("plain.json", "[{'v':'b'},", "broken]"),
                file("saved.json", Pushes.wrapped("1", Event.json("{'id':1,'v':'b'}"))),
                file("rows.avro", container()));
        assertThat(publish(files.toArray(Message[]::new))).isEqualTo(16);

        try (Rig loaded = new Rig(Backend.DUCKDB, folder.resolve("loaded"));
                Rig pulled = new Rig(Backend.DUCKDB, folder.resolve("pulled"))) {
            Stream.of(loaded, pulled).forEach(rig -> rig.restart("tables: {bare: {key: [id]}}"));
            files.forEach(loaded::send);
            try (RunningWorker worker = new RunningWorker(
                    new PullWorker(pubSub.settings().pubSub(), pulled.sinkwell().newIngest(List.of())::acceptAll))) {
                pubSub.deliver(pubSub.published());
                Patience.until("all are acknowledged", () -> pubSub.acked.size() == 16);
                worker.stop();
            }
            for (Rig rig : List.of(loaded, pulled)) {
                List<TableReport> tables = rig.tryToMaintain(Mode.DUE).tables();
                assertThat(tables)
                        .extracting(TableReport::table)
                        .containsExactlyInAnyOrder(
                                "public_t", "bare", "keyed", "long_key", "console", "plain", "changes", "rows");
                assertThat(tables)
                        .allSatisfy(table ->
                                assertThat(rig.rows(table.table(), "v")).containsExactly("b"));
                assertThat(rig.letters()).hasSize(1);
            }
        }
    }

    @Test
    void requestsStayWithinTheLimitsAndRecordsWithoutAKeyInOrder() {
        List<String> lines = IntStream.range(0, 1500)
                .mapToObj(i -> Event.json("{'n':" + i + ",'v':'" + "x".repeat(i < 3 ? 4_000_000 : 0) + "'}"))
                .toList();
        assertThat(publish(file("rows.jsonl", Slice.of(String.join("\n", lines)))))
                .isEqualTo(1500);
        // When a full request is confirmed, Google's client also sends what has been added in that instant.
        assertThat(pubSub.requests)
                .extracting(request -> request.getMessagesCount())
                .startsWith(2, 1000)
                .hasSizeBetween(3, 4);
        assertThat(pubSub.published().stream()
                        .map(message -> message.getData().toStringUtf8())
                        .toList()
                        .equals(lines))
                .isTrue();
    }

    @Test
    void attributesThatPubSubRefusesFromAPublisherAreLeftOut() {
        publish(file(
                "saved.json",
                "{'subscription':'s','message':{'data':'e30=','messageId':'1',"
                        + "'attributes':{'googclient_x':'1','GoogleId':'2','':'3','goo':'4'}}}"));

        assertThat(pubSub.published().get(0).getAttributesMap())
                .containsKey("goo")
                .doesNotContainKeys("googclient_x", "GoogleId", "");
    }

    @Test
    void avroInTheWireFormatGoesWhole() {
        byte[] two = {0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 1, 4};
        assertThat(publish(file("rows.bin", Slice.of(two)))).isEqualTo(1);
        assertThat(pubSub.published().get(0).getData().toByteArray()).isEqualTo(two);
    }

    @Test
    void aFileThatCannotGoIsRefusedBeforeAnythingIsSent() {
        Message good = file("good.jsonl", "{}\n".repeat(1001));
        assertThatThrownBy(() -> publish(good, file("big.bin", Slice.of(new byte[10_000_000]))))
                .hasMessageContainingAll("nothing was published: big.bin", "10 MB");
        assertThatThrownBy(() -> publish(good, file("rows.parquet", "PAR1")))
                .hasMessageContainingAll("nothing was published: rows.parquet", "Parquet");
        assertThatThrownBy(() -> publish(good, file("x".repeat(1025), "{}")))
                .hasMessageContaining("an attribute is longer");
        assertThat(pubSub.requests).isEmpty();
    }

    @Test
    void aMissingTopicOrServerIsNamedAndNotWaitedForForEver() {
        List<Message> files = List.of(file("a.json", "{}"));
        try (FilePublisher publisher = publisher(pubSub.settings(), "typo")) {
            assertThatThrownBy(() -> publisher.publish(files))
                    .hasMessage("could not publish to projects/acme/topics/typo (NOT_FOUND: no such topic);"
                            + " create it, or correct its name");
        }
        pubSub.close();
        try (FilePublisher publisher = publisher(pubSub.settings("SINKWELL_BIGQUERY_RETRY_FOR", "0s"), "changes")) {
            assertThatThrownBy(() -> publisher.publish(files)).hasMessageStartingWith("could not publish");
        }
    }

    private long publish(Message... files) {
        try (FilePublisher publisher = publisher(pubSub.settings(), "changes")) {
            return publisher.publish(List.of(files));
        }
    }

    private static FilePublisher publisher(Settings settings, String topic) {
        return new FilePublisher(settings, topic, (name, project, options) -> {
            Publisher.Builder builder = Publisher.newBuilder(TopicName.of(project, name))
                    .setCredentialsProvider(NoCredentialsProvider.create());
            options.accept(builder);
            return builder.build();
        });
    }

    private static String kcat(String topic, int offset, String key, String value) {
        return "{'topic':'" + topic + "','partition':0,'offset':" + offset + ",'key':" + key + ",'payload':" + value
                + "}";
    }

    private static Slice container() throws IOException {
        Schema schema = new Schema.Parser()
                .parse(Event.json("{'type':'record','name':'r','fields':[{'name':'v','type':'string'}]}"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            file.create(schema, out)
                    .append(new GenericRecordBuilder(schema).set("v", "b").build());
        }
        return Slice.of(out.toByteArray());
    }

    private static Message file(String name, String... lines) {
        return file(name, Slice.of(Event.json(String.join("\n", lines))));
    }

    private static Message file(String name, Slice bytes) {
        return new Message(bytes, Map.of(), null, new Transport.File(name, name, 0, Instant.ofEpochMilli(Event.START)));
    }
}
