package dev.sinkwell.entry.pull;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.pubsub.v1.SubscriptionAdminClient;
import com.google.cloud.pubsub.v1.SubscriptionAdminSettings;
import com.google.cloud.pubsub.v1.TopicAdminClient;
import com.google.cloud.pubsub.v1.TopicAdminSettings;
import com.google.pubsub.v1.PushConfig;
import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.Changes;
import dev.sinkwell.entry.Processes;
import dev.sinkwell.events.Patience;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.packaged.Launched;
import dev.sinkwell.remote.google.PubSubNames;
import dev.sinkwell.servers.PostgreSqlServer;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Run by {@code .ci/steps/pubsub}, which starts pstest. */
class PubSubIT {
    private static final String ADDRESS = requireNonNull(System.getProperty("pubsub.address"), "run .ci/steps/pubsub");
    private static final String LOG = "public_t__changes";

    private final Changes changes = new Changes();
    private Processes processes;

    @TempDir
    Path folder;

    @BeforeEach
    void start() {
        processes = new Processes(folder);
        processes.environment.put("SINKWELL_PUBSUB_ENDPOINT", "http://" + ADDRESS);
    }

    @AfterEach
    void stop() throws IOException {
        processes.close();
    }

    @Test
    void whatIsPublishedReachesTheTablesThroughAnOutageAKillAndAStop() throws Exception {
        create("changes", "others");
        Files.writeString(folder.resolve("notes.jsonl"), "{\"n\":1}\nbroken\n{\"n\":2}\n");
        assertThat(processes.run("publish", "--topic", "others", "--table", "memos", "--json", "notes.jsonl"))
                .isEqualToIgnoringNewLines("{\"published\":3,\"topic\":\"projects/acme/topics/others\"}");
        publish(300);

        processes.bigQuery.faults().failAppends(3, Status.Code.PERMISSION_DENIED);
        Launched first = processes.start("pull", "--json");
        awaitChanges(300);
        Patience.until(
                "the other subscription is read",
                () -> Set.copyOf(processes.rows("memos__changes", "n")).size() == 2);
        Patience.until(
                "the bad line is set aside",
                () -> !processes.bigQuery.objects("letters").isEmpty());
        assertThat(first.output()).contains("\"event\":\"ingest_failed\"");

        // Killed with an append on its way, so that Pub/Sub must deliver again when the deadline has passed.
        processes.bigQuery.faults().beforeAppend(first::close);
        publish(300);
        assertThat(first.status()).isEqualTo(137);
        Launched second = processes.start("pull", "--json");
        awaitChanges(600);
        Processes.stop(second);

        assertThat(second.output().lines()).allMatch(line -> line.startsWith("{\"severity\":"));
        processes.run("maintain");
        assertThat(processes.rows("public_t", "id", "v")).containsExactlyInAnyOrderElementsOf(changes.table());
        assertThat(processes.rows("memos", "n")).containsExactlyInAnyOrder("1", "2");
        assertThat(processes.bigQuery.objects("letters")).hasSize(1);
    }

    @Test
    void whatSyncPublishesReachesTheTables() throws Exception {
        create("synced");
        try (PostgreSqlServer server = new PostgreSqlServer("logical")) {
            server.create("shop");
            server.run("shop", "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
            processes.environment.put(Address.PASSWORD_VARIABLE, PostgreSqlServer.PASSWORD);
            String[] sync = {"sync", "--source", server.url("shop"), "--topic", "synced"};
            assertThat(processes.run(sync)).contains("Published 2 records to projects/acme/topics/synced");
            server.run("shop", "DELETE FROM t WHERE id = 1");
            processes.run(sync);
        }
        assertThat(processes.rows(LOG, "id")).isEmpty();

        Launched pull = processes.start("pull", "--json");
        awaitChanges(3);
        Processes.stop(pull);
        processes.run("maintain");

        assertThat(processes.rows("public_t", "id", "v")).containsExactly("2|b");
    }

    @Test
    void aMissingSubscriptionOrTopicIsOneClearLine() throws Exception {
        processes.environment.put("SINKWELL_PULL_SUBSCRIPTIONS", "missing");
        Launched pull = processes.start("pull");
        assertThat(pull.status()).isEqualTo(1);
        assertThat(pull.output())
                .contains("could not pull projects/acme/subscriptions/missing (NOT_FOUND")
                .doesNotContain("\tat ");

        Files.writeString(folder.resolve("row.json"), "{}");
        Launched publish = processes.start("publish", "--topic", "missing", "row.json");
        assertThat(publish.status()).isEqualTo(1);
        assertThat(publish.output()).hasLineCount(1).contains("create it, or correct its name");
    }

    private void publish(int count) throws Exception {
        Files.write(
                folder.resolve("dump.jsonl"),
                Stream.generate(() -> changes.next().event().toString())
                        .limit(count)
                        .toList());
        assertThat(processes.run("publish", "--topic", "changes", "dump.jsonl"))
                .startsWith("Published " + count + " messages");
    }

    private void awaitChanges(int count) throws Exception {
        Patience.until(
                "the log has " + count + " changes",
                () -> Set.copyOf(processes.rows(LOG, "_cdc_record_id")).size() == count);
    }

    /** Topics, each with a subscription of the same name that the workers pull. */
    private void create(String... names) throws IOException {
        processes.environment.put("SINKWELL_PULL_SUBSCRIPTIONS", String.join(",", names));
        Connection connection = new Connection(
                Settings.read(Settings.Flags.NONE, processes.environment).pubSub());
        try (TopicAdminClient topics = TopicAdminClient.create(TopicAdminSettings.newBuilder()
                        .setTransportChannelProvider(connection.channels())
                        .setCredentialsProvider(connection.credentials())
                        .build());
                SubscriptionAdminClient subscriptions =
                        SubscriptionAdminClient.create(SubscriptionAdminSettings.newBuilder()
                                .setTransportChannelProvider(connection.channels())
                                .setCredentialsProvider(connection.credentials())
                                .build())) {
            for (String name : names) {
                String topic = topics.createTopic(PubSubNames.full(connection.settings(), "topics", name))
                        .getName();
                subscriptions.createSubscription(
                        PubSubNames.full(connection.settings(), "subscriptions", name),
                        topic,
                        PushConfig.getDefaultInstance(),
                        10);
            }
        }
    }
}
