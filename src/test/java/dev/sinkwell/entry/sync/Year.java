package dev.sinkwell.entry.sync;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.servers.PostgreSqlServer;
import dev.sinkwell.servers.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/** An application that never stops writing, and what is done to its database in a year. */
final class Year implements AutoCloseable {
    private final Server server;
    private final String database;
    private final boolean postgreSql;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private final List<Future<Integer>> writers = new ArrayList<>();

    /** Writers hold it while they use a name that an incident may change. */
    private final ReadWriteLock names = new ReentrantReadWriteLock(true);

    private volatile String note = "note";
    private volatile boolean ended;

    Year(Server server, String database, int seed) {
        this.server = server;
        this.database = database;
        postgreSql = server instanceof PostgreSqlServer;
        server.create(database);
        run(
                "CREATE TABLE accounts (id int PRIMARY KEY, n int DEFAULT 7, note varchar(40), body text, twice int GENERATED ALWAYS AS (n * 2) STORED)",
                "CREATE TABLE queue (id int PRIMARY KEY, n int)",
                "CREATE TABLE tally (n int)",
                "CREATE TABLE archive (id int PRIMARY KEY, n int)",
                "CREATE TABLE sales (id int PRIMARY KEY, n int) PARTITION BY RANGE (id)"
                        + (postgreSql
                                ? "; CREATE TABLE low PARTITION OF sales FOR VALUES FROM (0) TO (50); CREATE TABLE high PARTITION OF sales DEFAULT"
                                : " (PARTITION low VALUES LESS THAN (50), PARTITION high VALUES LESS THAN MAXVALUE)"),
                "INSERT INTO archive VALUES "
                        + IntStream.range(0, 50_000)
                                .mapToObj(id -> "(" + id + ", 0)")
                                .collect(joining(",")));
        for (int writer = 0; writer < 2; writer++) {
            int own = writer;
            writers.add(threads.submit(() -> write(own, new Random(2L * seed + own))));
        }
    }

    /** In an order that the seed chooses. */
    List<Runnable> incidents(Random random) {
        List<Runnable> incidents = Lists.newArrayList(
                () -> run("ALTER TABLE accounts ADD added int DEFAULT 5", "TRUNCATE queue"),
                this::renameColumn,
                () -> run(
                        postgreSql
                                ? "ALTER TABLE queue ALTER n TYPE numeric(12, 2)"
                                : "ALTER TABLE queue MODIFY n decimal(12, 2)"),
                () -> run(
                        "CREATE TABLE later (id int PRIMARY KEY)",
                        "INSERT INTO later VALUES (1), (2)",
                        postgreSql ? "TRUNCATE low" : "ALTER TABLE sales TRUNCATE PARTITION low"),
                () -> {
                    run("DELETE FROM archive WHERE id % 2 = 0");
                    loseLog();
                });
        Collections.shuffle(incidents, random);
        return incidents;
    }

    private void renameColumn() {
        names.writeLock().lock();
        try {
            run("ALTER TABLE accounts RENAME COLUMN note TO remark");
            note = "remark";
        } finally {
            names.writeLock().unlock();
        }
    }

    private void loseLog() {
        if (postgreSql) {
            String own = " FROM pg_replication_slots WHERE database = current_database()";
            // The engine may take the slot between the two.
            Retries.within(Duration.ofSeconds(30))
                    .run(
                            IllegalStateException.class,
                            e -> true,
                            () -> run(
                                    "SELECT pg_terminate_backend(active_pid, 10000)" + own,
                                    "SELECT pg_drop_replication_slot(slot_name)" + own));
        } else {
            run("RESET BINARY LOGS AND GTIDS");
        }
    }

    /** Each writer has its own keys, and only one the keyless table, so that no statement fails but by sync's fault. Returns how many transactions it made. */
    private int write(int writer, Random random) throws SQLException, InterruptedException {
        int made = 0;
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            connection.setAutoCommit(false);
            for (; !ended; made++) {
                names.readLock().lock();
                try {
                    String table = List.of("accounts", "accounts", "queue", "sales", "tally")
                            .get(random.nextInt(5 - writer));
                    for (int i = random.nextInt(3); i >= 0; i--) {
                        statement.execute(change(table, 2 * random.nextInt(50) + writer, random));
                    }
                    Thread.sleep(random.nextInt(20));
                    connection.commit();
                } finally {
                    names.readLock().unlock();
                }
            }
        }
        return made;
    }

    private String change(String table, int id, Random random) {
        String n = random.nextInt(5) == 0 ? "NULL" : Integer.toString(random.nextInt(1000));
        if (table.equals("tally")) {
            return random.nextBoolean() ? "INSERT INTO tally VALUES (" + id + ")" : "DELETE FROM tally WHERE n = " + id;
        }
        String delete = "DELETE FROM " + table + " WHERE id = ";
        int other = id % 2 + (id / 2 + 1 + random.nextInt(49)) % 50 * 2;
        return switch (random.nextInt(5)) {
            case 0 -> delete + id;
            case 1 -> delete + other + "; UPDATE " + table + " SET id = " + other + " WHERE id = " + id;
            case 2 -> "UPDATE " + table + " SET n = " + n + " WHERE id = " + id;
            default ->
                delete + id + "; INSERT INTO " + table
                        + (table.equals("accounts")
                                ? " (id, n, " + note + ", body) VALUES (" + id + ", " + n + ", 'n" + n + "', '"
                                        + large(random) + "')"
                                : " VALUES (" + id + ", " + n + ")");
        };
    }

    /** PostgreSQL stores this much out of line. */
    private static String large(Random random) {
        byte[] bytes = new byte[2500];
        random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    private void run(String... statements) {
        server.run(database, statements);
    }

    /** Fails if a write has. */
    @Override
    public void close() throws ExecutionException {
        ended = true;
        threads.shutdown();
        for (Future<Integer> writer : writers) {
            assertThat(Uninterruptibles.getUninterruptibly(writer)).isGreaterThan(100);
        }
    }
}
