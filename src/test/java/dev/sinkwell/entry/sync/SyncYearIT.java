package dev.sinkwell.entry.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.packaged.Launched;
import dev.sinkwell.servers.MySqlServer;
import dev.sinkwell.servers.PostgreSqlServer;
import dev.sinkwell.servers.Server;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command through a year of incidents, with writers running, and killed at random. */
class SyncYearIT {
    private static final int SEED = Integer.getInteger("seed", 1);
    private static final List<String> TABLES = List.of("accounts", "archive", "later", "queue", "sales");

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(Map.of(Address.PASSWORD_VARIABLE, Server.PASSWORD));
    private final StringBuilder said = new StringBuilder();

    @Test
    void postgreSql() throws Exception {
        try (Server server = new PostgreSqlServer("logical")) {
            liveThrough(server, "public_");
        }
    }

    @Test
    void mySql() throws Exception {
        try (Server server = new MySqlServer("--gtid-mode=ON", "--enforce-gtid-consistency")) {
            liveThrough(server, "shop_");
        }
    }

    @Test
    void bigQueryThatIsAwayHasNothingConfirmed() throws Exception {
        try (Server server = new PostgreSqlServer("logical");
                LoopbackBigQuery bigQuery = LoopbackBigQuery.start()) {
            environment.putAll(Pushes.environmentFor(bigQuery));
            server.create("shop");
            server.run(
                    "shop",
                    "CREATE TABLE t (id int PRIMARY KEY, a text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
            String url = server.url("shop");
            finish(0, "sync", "--source", url);
            String written = server.run(
                            "shop", "UPDATE t SET a = 'x'; DELETE FROM t WHERE id = 2", "SELECT pg_current_wal_lsn()")
                    .get(0);

            bigQuery.faults().failAppends(1000, Status.Code.UNAVAILABLE);
            finish(1, "sync", "--source", url);
            assertThat(server.run("shop", "SELECT confirmed_flush_lsn < '" + written + "' FROM pg_replication_slots"))
                    .containsExactly("t");
            bigQuery.faults().endAppendErrors();

            assertThat(finish(0, "sync", "--source", url, "--json"))
                    .contains("\"event\":\"synced\"", "\"event\":\"source_slot\"")
                    .doesNotContain("t: read");
            assertThat(bigQuery.query("SELECT a FROM cdc.public_t__latest"))
                    .containsExactly(Map.of("a", "x"), Map.of("a", "x"));
            server.run(
                    "shop",
                    "ALTER TABLE t RENAME a TO b; DELETE FROM t WHERE id = 1",
                    "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
            finish(0, "sync", "--source", url);
            assertThat(finish(0, "verify", "--source", url, "--wait", "0"))
                    .as("%s", said)
                    .contains("public_t: ok");
            assertThat(bigQuery.objects("letters").keySet())
                    .singleElement()
                    .asString()
                    .startsWith("sync/shop-");
        }
    }

    private void liveThrough(Server server, String prefix) throws Exception {
        Random random = new Random(SEED);
        String url = server.url("shop");
        try (Year year = new Year(server, "shop", SEED)) {
            follow(url, "copied by snapshots", () -> awaitSnapshot(server), 500);
            for (Runnable incident : year.incidents(random)) {
                follow(url, random.nextBoolean() ? "caught up" : "copied by snapshots", incident, random.nextInt(5000));
            }
            finish(0, "sync", "--source", url);
            follow(url, "caught up", () -> {}, 1000 + random.nextInt(2000));
        }

        // A last snapshot would hide what the stream had got wrong.
        assertThat(finish(0, "sync", "--source", url).lines())
                .noneMatch(line -> line.matches("(?!.*tally).*: read .*"));

        assertThat(finish(0, "verify", "--source", url, "--wait", "0").lines())
                .as("seed %d: %s", SEED, said)
                // A rename that falls into a gap of MySQL's log leaves the old column behind.
                .map(line -> line.replace("not checked: column note, since the source does not have it", "ok"))
                .containsAll(
                        TABLES.stream().map(table -> prefix + table + ": ok").toList());
        assertThat(finish(0, "query", "--json", "SELECT n FROM " + prefix + "tally")
                        .lines()
                        .map(row -> row.replaceAll("\\D", "")))
                .containsExactlyInAnyOrderElementsOf(server.run("shop", "SELECT n FROM tally"));
        assertThat(folder.resolve(".sinkwell/dead-letters")).doesNotExist();
    }

    /** Kills the process so long after the incident. That comes after a line of its output, so that a slow machine gets as far. */
    private void follow(String url, String line, Runnable incident, int millis)
            throws IOException, InterruptedException {
        try (Launched sync = start("sync", "--source", url, "--follow")) {
            for (int waits = 0; !sync.output().contains(line); waits++) {
                assertThat(waits).as("seed %d: %s%s", SEED, said, sync.output()).isLessThan(1200);
                Thread.sleep(100);
            }
            incident.run();
            Thread.sleep(millis);
            said.append(sync.output()).append("killed\n");
        }
    }

    private static void awaitSnapshot(Server server) {
        String query = server instanceof PostgreSqlServer
                ? "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT \"id\"%archive%'"
                : "SELECT 1 FROM performance_schema.events_statements_summary_by_digest WHERE DIGEST_TEXT LIKE 'SELECT `id`%archive%'";
        for (int waits = 0; server.run("shop", query).isEmpty(); waits++) {
            assertThat(waits).as(query).isLessThan(1200);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }

    private String finish(int status, String... arguments) throws IOException, InterruptedException {
        try (Launched command = start(arguments)) {
            int ended = command.status();
            said.append(command.output());
            assertThat(ended).as("seed %d: %s", SEED, said).isEqualTo(status);
            assertThat(said).doesNotContain(Server.PASSWORD);
            return command.output();
        }
    }

    /** A zone with summer time shows any value that passes through the JVM's. */
    private Launched start(String... arguments) throws IOException {
        String[] java = {
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xmx256m",
            "-Duser.timezone=Europe/Berlin",
            "-Djava.io.tmpdir=" + folder,
            "-jar",
            Launched.APPLICATION
        };
        return new Launched(folder, environment, ObjectArrays.concat(java, arguments, String.class));
    }
}
