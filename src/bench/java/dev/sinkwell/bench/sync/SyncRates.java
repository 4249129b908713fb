package dev.sinkwell.bench.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.sinkwell.bench.Choices;
import dev.sinkwell.bench.Goal;
import dev.sinkwell.bench.Machine;
import dev.sinkwell.bench.Scoreboard;
import dev.sinkwell.entry.cli.Main;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.servers.PostgreSqlServer;
import dev.sinkwell.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A snapshot, a backlog and a run with nothing new, each from the process's launch to its end, in a heap of 512 MB. */
public final class SyncRates {
    private static final String DATABASE = "shop";

    private final Choices choices;
    private final Scoreboard scores;
    private final int rows;

    public SyncRates(Choices choices, Scoreboard scores) {
        this.choices = choices;
        this.scores = scores;
        rows = switch (choices.length()) {
            case SHORT -> 100_000;
            case FULL -> 1_000_000;
            case LONG -> 10_000_000;
        };
    }

    public void measure() throws IOException, InterruptedException {
        try (PostgreSqlServer server = new PostgreSqlServer("logical")) {
            server.create(DATABASE);
            server.run(
                    DATABASE,
                    "CREATE TABLE orders (id bigint PRIMARY KEY, customer int, status text, total numeric(12, 2), paid boolean,"
                            + " placed timestamptz, reference uuid, note text)",
                    "INSERT INTO orders SELECT n, n % 5000, 'new', n / 100.0, false, now(), gen_random_uuid(), md5(n::text)"
                            + " FROM generate_series(1, " + rows + ") AS n",
                    "VACUUM ANALYZE orders",
                    "CREATE PUBLICATION bare FOR TABLE orders");
            compare(Goal.SYNC_SNAPSHOT, server, "initial_only");

            server.run(
                    DATABASE,
                    "SELECT pg_create_logical_replication_slot(name, 'pgoutput') FROM unnest('{json,objects}'::name[]) AS name",
                    "DO $$ BEGIN FOR low IN 1.." + rows + " BY 100 LOOP UPDATE orders SET status = 'paid', paid = true"
                            + " WHERE id BETWEEN low AND low + 99; COMMIT; END LOOP; END $$",
                    "VACUUM orders");
            compare(Goal.SYNC_STREAM, server, "no_data");

            sync(server, 0);
            scores.add(Goal.SYNC_IDLE_SECONDS, "one table", sync(server, 0), Map.of());
        }
    }

    private void compare(Goal goal, PostgreSqlServer server, String snapshotMode)
            throws IOException, InterruptedException {
        double json = bare(server, "json", snapshotMode);
        double objects = bare(server, "objects", snapshotMode);
        double own = sync(server, rows, "--no-maintain");
        scores.add(
                goal,
                rows + " rows",
                json / own,
                Map.of(
                        "rows_per_second", rows / own,
                        "engine_rows_per_second", rows / json,
                        "unserialized_engine_rows_per_second", rows / objects,
                        "over_unserialized_engine", objects / own));
    }

    private double sync(PostgreSqlServer server, int expected, String... options)
            throws IOException, InterruptedException {
        List<String> words = Lists.newArrayList(
                Main.class.getName(),
                "sync",
                "--json",
                "--source",
                server.url(DATABASE),
                "--warehouse",
                choices.work().resolve("sync").toString());
        words.addAll(List.of(options));
        return seconds(words, "{\"received\":" + expected + ",\"appended\":" + expected + ",");
    }

    /** It has Debezium's defaults, but for the wait between two polls, which is sync's. */
    private double bare(PostgreSqlServer server, String format, String snapshotMode)
            throws IOException, InterruptedException {
        return seconds(
                List.of(
                        BareEngine.class.getName(),
                        format,
                        Integer.toString(rows),
                        "name=bare",
                        "topic.prefix=bare",
                        "connector.class=io.debezium.connector.postgresql.PostgresConnector",
                        "offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                        "plugin.name=pgoutput",
                        "publication.name=bare",
                        "slot.name=" + format,
                        "snapshot.mode=" + snapshotMode,
                        "poll.interval.ms=50",
                        "database.hostname=127.0.0.1",
                        "database.port=" + server.port,
                        "database.dbname=" + DATABASE,
                        "database.user=app",
                        "database.password=" + Server.PASSWORD),
                "");
    }

    private double seconds(List<String> arguments, String expected) throws IOException, InterruptedException {
        List<String> words = Lists.newArrayList(
                Machine.JAVA, "-XX:+UseSerialGC", "-Xmx512m", "-cp", System.getProperty("java.class.path"));
        // As the packaged command has it. Otherwise no level reaches Debezium's loggers, which then format every row.
        words.add("-Djava.util.logging.manager=org.jboss.logmanager.LogManager");
        if (choices.profiles()) {
            words.add("-XX:StartFlightRecording=settings=profile,filename="
                    + choices.work().resolve("sync-" + System.nanoTime() + ".jfr"));
        }
        words.addAll(arguments);
        Path log = choices.work().resolve("sync.log");
        ProcessBuilder process =
                new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
        process.environment().put(Address.PASSWORD_VARIABLE, Server.PASSWORD);
        long start = System.nanoTime();
        int status = process.start().waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(status).as(Files.readString(log)).isZero();
        assertThat(log).content().contains(expected);
        return seconds;
    }
}
