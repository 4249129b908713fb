package dev.sinkwell.entry.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.PATH;

import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.servers.MySqlServer;
import dev.sinkwell.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MySqlSyncIT {
    private static MySqlServer server;
    private Replica shop;

    /** Before version 9.6, MySQL left out of its binlog what a foreign key did. */
    @BeforeAll
    static void start() throws IOException {
        server = new MySqlServer("--innodb-native-foreign-keys", "--binlog-ignore-db=ignored");
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void create(@TempDir Path folder) {
        shop = new Replica(server, folder);
    }

    private void tables(String... names) {
        for (String name : names) {
            shop.source(
                    "CREATE TABLE " + name + " (id int PRIMARY KEY, a varchar(20), b varchar(20))",
                    "INSERT INTO " + name
                            + " VALUES (1, 'a1', 'b1'), (2, 'a2', 'b2'), (3, 'a3', 'b3'), (4, 'a4', 'b4')");
        }
    }

    @Test
    void commentsBecomeDescriptionsAndFollowTheStatements() {
        shop.source(
                "CREATE TABLE t (id int PRIMARY KEY COMMENT 'Key', a int COMMENT 'it''s A') COMMENT 'T'",
                "INSERT INTO t VALUES (1, 1)");
        shop.sync();
        assertThat(shop.descriptions("t")).containsExactly("a|it's A", "id|Key", "|T");

        shop.source("ALTER TABLE t MODIFY id int NOT NULL, CHANGE a x int COMMENT 'X', COMMENT 'T2'");
        shop.sync();
        assertThat(shop.descriptions("t")).containsExactly("x|X", "|T2");
    }

    @Test
    void everyCommonTypeIsExactInASnapshotAndInTheStream() {
        String table = """
                CREATE TABLE %s (
                  id int unsigned AUTO_INCREMENT PRIMARY KEY, yes boolean, one bit(1), tiny tinyint unsigned, big bigint unsigned,
                  single float, wide real, price decimal(12, 4), padded char(4), note text, latin varchar(9) CHARACTER SET latin1,
                  mood enum('calm', 'cross'), flags set('a', 'b'), fixed binary(4), bytes blob, born year, day date, clock time(6),
                  civil datetime(6), seconds datetime, instant timestamp(3) NULL, doc json, fallback int DEFAULT 7,
                  twice decimal(13, 4) AS (price * 2) VIRTUAL)""";
        String rows = """
                INSERT INTO %s VALUES
                  (NULL, 2, 1, 255, 18446744073709551615, 1.2345678, 0.1234567890123, -1.5, 'ab ', '😀', 'é', 'cross', 'b,a', x'01', x'00ff',
                    2026, '1999-12-31', '23:59:59.999999', '2026-03-29 02:30:00.000001', '2026-03-01 12:00:00', '2026-03-01 12:00:00.5',
                    '{"b": 1.0, "a": [null]}', NULL, DEFAULT),
                  (NULL, 0, 0, 0, 0, 0, 1e-300, 0, '', '', '', 'calm', '', x'', x'', 1901, '0070-01-01', '00:00:00', '9999-12-31 23:59:59',
                    NULL, NULL, '[]', DEFAULT, DEFAULT)""";
        shop.source(table.formatted("t"), rows.formatted("t"));
        shop.syncToEqual("t");
        shop.source(rows.formatted("t"), table.formatted("later"), rows.formatted("later"));
        shop.sync();
        shop.source(rows.formatted("later"));

        assertThat(shop.syncToEqual("t", "later")).doesNotContain(": read");
        assertThat(shop.query("SELECT DISTINCT single FROM {t} WHERE yes = 2")).containsExactly("1.2345678");
    }

    @Test
    void followsChangesOfColumnsKeysAndNames() {
        tables(
                "added",
                "renamed",
                "retyped",
                "dropped",
                "rekeyed",
                "old_name",
                "remade",
                "emptied",
                "swapped",
                "staged");
        shop.sync();
        shop.source(
                "ALTER TABLE added ADD c int DEFAULT 7, ADD d timestamp DEFAULT CURRENT_TIMESTAMP; INSERT INTO added (id) VALUES (10)",
                "ALTER TABLE renamed RENAME COLUMN a TO c, RENAME COLUMN id TO number; UPDATE renamed SET c = 'y' WHERE number = 2",
                "UPDATE retyped SET a = id; ALTER TABLE retyped MODIFY a int; UPDATE retyped SET id = id + 10",
                "ALTER TABLE dropped DROP a; UPDATE dropped SET b = 'x' WHERE id = 1",
                "ALTER TABLE rekeyed DROP PRIMARY KEY, ADD PRIMARY KEY (a); DELETE FROM rekeyed WHERE id = 1",
                "RENAME TABLE old_name TO new_name; DELETE FROM new_name WHERE id = 1",
                "DROP TABLE remade; CREATE TABLE remade (id int PRIMARY KEY, b text); INSERT INTO remade VALUES (2, 'x')",
                "TRUNCATE emptied; INSERT INTO emptied VALUES (50, 'x', 'y')",
                "DELETE FROM staged WHERE id = 1; RENAME TABLE swapped TO tmp, staged TO swapped, tmp TO staged");

        shop.sync();
        Run verify = shop.withSource("verify", "--wait", "0");

        assertThat(verify.status()).as("%s", verify).isZero();
        assertThat(verify.out().lines().filter(line -> !line.endsWith(": ok")))
                .containsExactly(
                        shop.name("dropped") + ": not checked: column a, since the source does not have it",
                        shop.name("old_name") + ": not checked: its source, since the database has no table "
                                + shop.database + ".old_name",
                        shop.name("remade") + ": not checked: column a, since the source does not have it");
        assertThat(shop.columns("renamed")).containsExactly("b", "c", "number");
    }

    @Test
    void aPurgedBinlogIsFollowedByASnapshotThatRemovesVanishedRows() {
        tables("t", "emptied");
        shop.sync();
        shop.source("DELETE FROM t WHERE id > 1; DELETE FROM emptied", "FLUSH BINARY LOGS");
        shop.source("PURGE BINARY LOGS TO '"
                + shop.source("SHOW BINARY LOG STATUS").get(0).replaceAll("\\|.*", "") + "'");

        assertThat(shop.syncToEqual("t", "emptied")).contains("has been purged, so changes may have been missed");

        shop.source(
                "UPDATE t SET a = 'unseen'", "RESET BINARY LOGS AND GTIDS", "INSERT INTO emptied VALUES (1, 'x', 'y')");
        assertThat(shop.syncToEqual("t", "emptied")).contains("changes may have been missed");
    }

    @Test
    void readsAgainWhatTheBinlogDoesNotShow() {
        tables("parent");
        shop.source(
                "CREATE TABLE child (id int PRIMARY KEY, parent int, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO child VALUES (1, 1), (2, 2); CREATE TABLE keyless (n int); INSERT INTO keyless VALUES (1), (1), (2)",
                "CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2; INSERT INTO parts VALUES (1), (2)");
        shop.sync();
        shop.source(
                "DELETE FROM parent WHERE id = 1; DELETE FROM keyless WHERE n = 2; ALTER TABLE parts TRUNCATE PARTITION p0");

        assertThat(shop.syncToEqual("parent", "child", "parts")).contains("a foreign key's action");
        assertThat(shop.query("SELECT n FROM {keyless}")).containsExactly("1", "1");
    }

    @Test
    void aSnapshotGivesWayToAStatement() throws Exception {
        tables("t", "u");
        shop.sync();
        shop.settings("sync: {properties: {snapshot.delay.ms: 2000}}");
        try (Connection blocker = shop.connect();
                Statement statement = blocker.createStatement()) {
            CompletableFuture<String> sync =
                    CompletableFuture.supplyAsync(() -> shop.sync("--resnapshot", "t", "--resnapshot", "u"));
            shop.await("SELECT 1 FROM performance_schema.events_statements_history WHERE SQL_TEXT LIKE '%other.STATE%'"
                    + " AND SQL_TEXT NOT LIKE '%history%'");
            // The snapshot has read t and holds its lock when it comes to wait behind this statement.
            blocker.setAutoCommit(false);
            statement.execute("SELECT * FROM u");
            CompletableFuture<List<String>> alter =
                    CompletableFuture.supplyAsync(() -> shop.source("ALTER TABLE u ADD c int"));
            shop.await("SELECT 1 FROM performance_schema.events_statements_summary_global_by_event_name"
                    + " WHERE EVENT_NAME = 'statement/sql/kill' AND COUNT_STAR > 0");
            blocker.commit();
            alter.get();

            assertThat(sync.get()).contains("gives way");
        }
        shop.syncToEqual("t", "u");
    }

    @Test
    void refusesADatabaseThatTheBinlogLeavesOut() {
        server.create("ignored");

        Run run = shop.run("sync", "--source", shop.url().replace(shop.database, "ignored"));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("--binlog-ignore-db");
    }

    @Test
    void theStateHoldsNoAccount() throws IOException {
        tables("t");
        shop.sync();
        shop.source(
                "CREATE USER someone IDENTIFIED BY 'x'; ALTER USER someone IDENTIFIED BY 'y'; SET PASSWORD FOR someone = 'z'");
        shop.sync();

        try (Stream<Path> files = Files.list(shop.warehouse.resolve("sync"))) {
            assertThat(files)
                    .singleElement(PATH)
                    .content()
                    .contains("CREATE TABLE")
                    .doesNotContain("someone", Server.PASSWORD);
        }
    }

    @Test
    void eachFailedCheckGivesItsFix() {
        shop.source("CREATE USER reader@'127.0.0.1' IDENTIFIED BY '" + Server.PASSWORD + "'; GRANT SELECT ON "
                + shop.database + ".* TO reader@'127.0.0.1'; SET GLOBAL binlog_row_image = 'MINIMAL'");
        try {
            Run run = shop.run("sync", "--source", shop.url().replace("user=app", "user=reader"));

            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err())
                    .contains("SET PERSIST binlog_row_image = 'FULL'", "on Cloud SQL")
                    .contains("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO `reader`@`127.0.0.1`");
        } finally {
            shop.source("SET GLOBAL binlog_row_image = 'FULL'");
        }
        tables("t");
        shop.source("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO reader@'127.0.0.1'");
        assertThat(shop.run("sync", "--source", shop.url().replace("user=app", "user=reader"))
                        .status())
                .isZero();
    }
}
