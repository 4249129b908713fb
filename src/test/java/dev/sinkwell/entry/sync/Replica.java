package dev.sinkwell.entry.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.servers.MySqlServer;
import dev.sinkwell.servers.Server;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A new database, and a local warehouse that the command line syncs from it. */
final class Replica {
    private static final AtomicInteger MADE = new AtomicInteger();

    final String database = "shop" + MADE.incrementAndGet();
    final Path warehouse;
    private final Server server;
    private final Path settings;

    Replica(Server server, Path folder) {
        this.server = server;
        warehouse = folder.resolve("warehouse");
        settings = folder.resolve("sinkwell.yaml");
        server.create(database);
        settings("");
    }

    /** The members of {@code sinkwell:}, in YAML's flow style. */
    void settings(String members) {
        try {
            Files.writeString(settings, "sinkwell: {" + members + "}");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> source(String... statements) {
        return server.run(database, statements);
    }

    Connection connect() throws SQLException {
        return server.connect(database);
    }

    String url() {
        return server.url(database) + "&password=" + Server.PASSWORD;
    }

    Run run(String... arguments) {
        Run run = Run.on(
                warehouse,
                ObjectArrays.concat(arguments, new String[] {"--config", settings.toString()}, String.class));
        assertThat(run.out() + run.err()).doesNotContain(Server.PASSWORD);
        return run;
    }

    Run withSource(String... arguments) {
        return run(ObjectArrays.concat(arguments, new String[] {"--source", url()}, String.class));
    }

    /** It must work. Returns what it said on standard error. */
    String sync(String... options) {
        Run run = withSource(ObjectArrays.concat("sync", options));
        assertThat(run.status()).as("%s", run).isZero();
        return run.err();
    }

    /** Syncs, after which {@code verify --source} must find these tables equal, with every column compared. */
    String syncToEqual(String... tables) {
        String said = sync();
        Run verify = withSource("verify", "--wait", "0");
        assertThat(verify.status()).as("%s after %s", verify, said).isZero();
        assertThat(verify.out().lines())
                .as("after %s", said)
                .containsAll(
                        Stream.of(tables).map(table -> name(table) + ": ok").toList());
        return said;
    }

    String name(String table) {
        return (server instanceof MySqlServer ? database : "public") + "_" + table;
    }

    /** Sorted, with | between the columns. A table's name in braces stands for its name in the warehouse. */
    List<String> query(String sql) {
        Run run = run("query", "--json", sql.replaceAll("\\{(\\w+)}", name("$1")));
        assertThat(run.status()).as("%s", run).isZero();
        return run.out().lines().map(Replica::values).sorted().toList();
    }

    List<String> columns(String table) {
        return query("SELECT column_name FROM information_schema.columns WHERE table_name = '{" + table
                + "}' AND NOT starts_with(column_name, '_cdc_')");
    }

    /** Each as its column and its text. The table's own has no column. */
    List<String> descriptions(String table) {
        String described = " WHERE table_name = '{" + table + "}' AND comment <> ''";
        return query("SELECT column_name, comment FROM duckdb_columns()" + described
                + " UNION ALL SELECT '', comment FROM duckdb_tables()" + described);
    }

    private static String values(String json) {
        try {
            return Json.readObject(json).values().stream().map(String::valueOf).collect(joining("|"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once the source gives the query a row. */
    void await(String query) {
        for (int waits = 0; source(query).isEmpty(); waits++) {
            assertThat(waits).as(query).isLessThan(1200);
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
        }
    }
}
