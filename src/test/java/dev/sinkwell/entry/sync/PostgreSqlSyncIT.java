package dev.sinkwell.entry.sync;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.entry.sync.event.Target;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.servers.PostgreSqlServer;
import dev.sinkwell.servers.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgreSqlSyncIT {
    private static final String LARGE = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 300) AS n)";
    private static final String DROP_SLOT =
            "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()";

    private static PostgreSqlServer server;
    private Replica shop;

    @BeforeAll
    static void start() throws IOException {
        server = new PostgreSqlServer("logical");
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
            shop.source("CREATE TABLE " + name + " (id int PRIMARY KEY, a text, b text); INSERT INTO " + name
                    + " SELECT n, 'a' || n, 'b' || n FROM generate_series(1, 9) AS n");
        }
    }

    @Test
    void commentsBecomeDescriptionsAndFollowTheCatalog() {
        shop.settings("tables: {t: {exclude-columns: [b]}}");
        tables("t");
        shop.source(
                "COMMENT ON TABLE t IS 'T'; COMMENT ON COLUMN t.id IS 'Key'; COMMENT ON COLUMN t.a IS 'it''s A'; COMMENT ON COLUMN t.b IS 'secret'");
        shop.sync();
        assertThat(shop.descriptions("t")).containsExactly("a|it's A", "id|Key", "|T");

        shop.run("query", "COMMENT ON TABLE public_t IS 'Mine'");
        shop.source(
                "COMMENT ON TABLE t IS 'T2'; COMMENT ON COLUMN t.id IS NULL; ALTER TABLE t RENAME a TO x; COMMENT ON COLUMN t.x IS 'X'");
        shop.sync();
        assertThat(shop.descriptions("t")).containsExactly("x|X", "|Mine");
        assertThat(requireNonNull(shop.warehouse.resolve("sync").toFile().listFiles()))
                .isNotEmpty()
                .allSatisfy(state -> assertThat(state).content().doesNotContain("secret"));
    }

    @Test
    void everyCommonTypeIsExactInASnapshotAndInTheStream() {
        String rows = """
                INSERT INTO t VALUES
                  (gen_random_uuid(), true, -7, 9223372036854775807, 1.1, 0.1, 1.50, 1e45, 'ab', 'cross', '10.0.0.1', '\\x00ff', '1999-12-31',
                    '23:59:59.999999', '2026-03-29 02:30:00.000001', '2026-03-01 12:00:00.5+05:30', '{"b": 1.0}', '{1,2}', '{1.50}',
                    '{2026-01-01}', '{"😀",""}', NULL, 5),
                  (gen_random_uuid(), false, 0, 0, 'NaN', '-Infinity', 0, 0, '', 'calm', '::1', '', 'infinity', '00:00', '-infinity',
                    'infinity', 'null', '{}', '{}', '{}', '{}', DEFAULT, NULL),
                  (gen_random_uuid(), NULL, NULL, NULL, 3.4e38, 1e-300, NULL, NULL, NULL, NULL, NULL, NULL, '0001-01-01', NULL, '1500-01-01',
                    '9999-12-31 23:59:59+00', '"text"', NULL, NULL, NULL, NULL, '', NULL);
                INSERT INTO other VALUES (DEFAULT, '1 day 02:00:00.5', '[1,5)', '1/A', 12.34, '01:02:03+02')""";
        shop.source("""
                CREATE TYPE mood AS ENUM ('calm', 'cross');
                CREATE DOMAIN positive AS int CHECK (VALUE > 0);
                CREATE TABLE t (
                  id uuid PRIMARY KEY, yes boolean, small smallint, big bigint, single real, wide double precision, free numeric,
                  huge numeric(60, 10), padded char(4), mood mood, host inet, bytes bytea, day date, clock time, civil timestamp,
                  instant timestamptz, doc jsonb, numbers int[], prices numeric(6, 2)[], days date[], words text[],
                  "Odd, ""name"".x" text DEFAULT 'none', count positive DEFAULT 1);
                CREATE TABLE other (id serial PRIMARY KEY, span interval, range int4range, unknown pg_lsn, cash money, zoned timetz)""", rows);
        shop.syncToEqual("t");
        shop.source(rows);

        assertThat(shop.syncToEqual("t")).doesNotContain("read");
        assertThat(shop.query("SELECT span, range, unknown, cash, zoned FROM {other}"))
                .hasSize(2)
                .containsOnly("P0Y0M1DT2H0M0.5S|[1,5)|1/A|12.34|23:02:03Z");
    }

    @Test
    void followsLargeValuesPartitionsGeneratedColumnsTruncatesAndNewTables() {
        tables("large", "emptied");
        shop.source("UPDATE large SET b = " + LARGE, """
                CREATE TABLE parts (id int, year int, note text, PRIMARY KEY (id, year)) PARTITION BY LIST (year);
                CREATE TABLE parts_1 PARTITION OF parts FOR VALUES IN (1);
                INSERT INTO parts VALUES (1, 1, 'a'), (2, 1, 'b');
                CREATE TABLE sums (
                  day date, at timestamp, n numeric(8, 2), PRIMARY KEY (day, at, clock),
                  twice numeric(9, 2) GENERATED ALWAYS AS (n * 2) STORED, free numeric GENERATED ALWAYS AS (n + 1) STORED,
                  next timestamp GENERATED ALWAYS AS (at + interval '1 day') STORED, both_ints int[] GENERATED ALWAYS AS (ARRAY[1, n::int]) STORED,
                  doc jsonb GENERATED ALWAYS AS (CASE WHEN n > 1 THEN '{"big": true}'::jsonb END) STORED,
                  label text GENERATED ALWAYS AS ('"' || n::text) STORED, clock time DEFAULT '10:00:00.000001');
                INSERT INTO sums VALUES ('2026-01-01', '2026-01-01 01:02:03.000004', 1.25), ('2026-01-02', '2026-01-01', 2)""");
        shop.syncToEqual("large", "parts", "sums");
        shop.source(
                "UPDATE large SET id = id + 100 WHERE id < 4; UPDATE large SET a = NULL",
                "CREATE TABLE parts_2 PARTITION OF parts FOR VALUES IN (2); UPDATE parts SET year = 2 WHERE id = 1",
                "UPDATE sums SET n = n + 5; DELETE FROM sums WHERE n = 7; INSERT INTO sums VALUES ('2026-01-03', '2026-01-01', NULL)",
                "TRUNCATE emptied; INSERT INTO emptied VALUES (50, 'x', 'y')");
        tables("later");

        assertThat(shop.syncToEqual("large", "parts", "sums", "emptied", "later")
                        .lines()
                        .filter(line -> line.contains(": read")))
                .containsExactly("public.later: read 9 rows, since it is new here");

        shop.source("DROP TABLE parts_1");
        assertThat(shop.syncToEqual("parts")).contains("public.parts: read 1 row");
        shop.source("CREATE TABLE parts_3 (LIKE parts); INSERT INTO parts_3 VALUES (3, 3, 'c');"
                + " ALTER TABLE parts ATTACH PARTITION parts_3 FOR VALUES IN (3)");
        shop.syncToEqual("parts");
        shop.source(
                "ALTER TABLE parts DETACH PARTITION parts_3",
                "UPDATE parts_3 SET note = 'unseen'",
                "ALTER TABLE parts ATTACH PARTITION parts_3 FOR VALUES IN (3)");
        shop.syncToEqual("parts");
    }

    @Test
    void aLargeValueFollowsAKeyThatChangedJustBeforeTheSnapshot() throws Exception {
        tables("first", "t");
        shop.source("UPDATE t SET b = " + LARGE);
        shop.settings("include-tables: [public.first]");
        shop.sync();
        shop.settings("");
        try (Connection writer = shop.connect();
                Statement statement = writer.createStatement()) {
            // The snapshot waits for this transaction, which began before the table was published.
            writer.setAutoCommit(false);
            statement.execute("UPDATE t SET a = 'unpublished'");
            CompletableFuture<String> sync = CompletableFuture.supplyAsync(() -> shop.syncToEqual("t"));
            shop.await(
                    "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%pg_partition_root%' AND pid <> pg_backend_pid()");
            statement.execute("UPDATE t SET id = -id");
            writer.commit();

            assertThat(sync.get()).contains("public.t: read 9 rows");
        }
    }

    @Test
    void aLargeValueFollowsAKeyThatChangesAgainBeforeItIsFetched() throws Exception {
        tables("t");
        shop.source(
                "UPDATE t SET b = " + LARGE, "SELECT pg_create_logical_replication_slot('markers', 'test_decoding')");
        shop.settings("sync: {properties: {snapshot.delay.ms: 2000, streaming.delay.ms: 2000}}");
        String markers =
                "SELECT 1 FROM pg_logical_slot_peek_changes('markers', NULL, NULL) WHERE data LIKE 'message%' HAVING count(*) >= ";
        CompletableFuture<String> first = CompletableFuture.supplyAsync(shop::sync);
        shop.await(markers + 1);
        shop.source("UPDATE t SET id = 101 WHERE id = 1");
        shop.await(markers + 2);
        shop.source("UPDATE t SET id = 201 WHERE id = 101");
        first.get();
        shop.settings("");

        assertThat(shop.syncToEqual("t")).doesNotContain(": read");
    }

    @Test
    void followsChangesOfColumnsKeysAndNames() {
        shop.settings("defaults: {history: changes}");
        tables(
                "added",
                "renamed",
                "swapped",
                "retyped",
                "dropped",
                "replaced",
                "rekeyed",
                "old_name",
                "remade",
                "there_and_back");
        shop.sync();
        shop.source(
                "ALTER TABLE added ADD c int DEFAULT 7, ADD d timestamptz DEFAULT clock_timestamp(); INSERT INTO added VALUES (10)",
                "UPDATE renamed SET a = 'x' WHERE id = 1; ALTER TABLE renamed RENAME a TO c; ALTER TABLE renamed RENAME id TO number",
                "UPDATE renamed SET c = 'y' WHERE number = 2; DELETE FROM renamed WHERE number = 3",
                "ALTER TABLE swapped RENAME a TO c; ALTER TABLE swapped RENAME b TO a; ALTER TABLE swapped RENAME c TO b",
                "UPDATE swapped SET a = 'x' WHERE id = 1",
                "ALTER TABLE retyped ALTER a TYPE int USING length(a), ALTER id TYPE bigint; INSERT INTO retyped VALUES (10, 1)",
                "ALTER TABLE dropped DROP a; UPDATE dropped SET b = 'x' WHERE id = 1",
                "ALTER TABLE replaced DROP a; ALTER TABLE replaced ADD a text; UPDATE replaced SET a = 'x' WHERE id = 1",
                "ALTER TABLE rekeyed DROP CONSTRAINT rekeyed_pkey, ADD c serial PRIMARY KEY; DELETE FROM rekeyed WHERE id = 1",
                "ALTER TABLE old_name RENAME TO new_name; DELETE FROM new_name WHERE id = 1",
                "DROP TABLE remade; CREATE TABLE remade (id int PRIMARY KEY, b text); INSERT INTO remade VALUES (2, 'x')",
                "ALTER TABLE there_and_back RENAME a TO c; UPDATE there_and_back SET c = 'x'; ALTER TABLE there_and_back RENAME c TO a");

        shop.sync();
        Run verify = shop.withSource("verify", "--wait", "0");

        assertThat(verify.status()).as("%s", verify).isZero();
        assertThat(verify.out().lines().filter(line -> !line.endsWith(": ok")))
                .containsExactly(
                        "public_dropped: not checked: column a, since the source does not have it",
                        "public_old_name: not checked: its source, since the database has no table public.old_name",
                        "public_remade: not checked: column a, since the source does not have it");
        assertThat(shop.columns("renamed")).containsExactly("b", "c", "number");
        assertThat(shop.query("SELECT c FROM {renamed}__history WHERE number = 2"))
                .containsExactly("a2", "y");
    }

    @Test
    void aLostSlotIsFollowedByASnapshotThatRemovesVanishedRows() {
        tables("t", "emptied");
        shop.sync();
        shop.source(DROP_SLOT, "DELETE FROM t WHERE id > 1; DELETE FROM emptied");

        assertThat(shop.syncToEqual("t", "emptied"))
                .contains("the replication slot is gone, so changes may have been missed");
    }

    @Test
    void anotherDatabaseInItsPlaceEmptiesNoTableUnasked() throws IOException {
        tables("t", "emptied");
        shop.sync();
        shop.source(DROP_SLOT, "DELETE FROM t WHERE id = 1; DELETE FROM emptied");
        server.restore(shop.database);

        Run run = shop.withSource("sync");

        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("another server or database", "--resnapshot public.emptied");
        assertThat(shop.query("SELECT (SELECT COUNT(*) FROM {t}) AS t, COUNT(*) FROM {emptied}"))
                .containsExactly("8|9");
        shop.sync("--resnapshot", "public.emptied");
        shop.syncToEqual("t", "emptied");
    }

    @Test
    void aTableThatCannotBePublishedIsCopiedAndStaysWritable() {
        shop.source("""
                CREATE TABLE keyless (n int, twice int GENERATED ALWAYS AS (n * 2) STORED);
                INSERT INTO keyless VALUES (1), (1), (2);
                CREATE TABLE nameless (id int PRIMARY KEY);
                ALTER TABLE nameless REPLICA IDENTITY NOTHING;
                INSERT INTO nameless VALUES (1), (2);
                CREATE TABLE deferred (id int PRIMARY KEY DEFERRABLE);
                ALTER TABLE deferred REPLICA IDENTITY FULL;
                INSERT INTO deferred VALUES (1), (2)""");
        assertThat(shop.syncToEqual("nameless"))
                .contains("public.keyless: it is copied by snapshots, since it has no primary key")
                .contains("public.nameless: it is copied by snapshots, since it has no replica identity");
        assertThat(shop.sync()).doesNotContain(": read");
        shop.source(
                "DELETE FROM keyless WHERE n = 2; UPDATE keyless SET n = 5; DELETE FROM nameless WHERE id = 1",
                "UPDATE deferred SET id = id + 1");

        shop.syncToEqual("nameless", "deferred");

        assertThat(shop.query("SELECT n, twice FROM {keyless}")).containsExactly("5|10", "5|10");

        shop.source("DELETE FROM keyless; INSERT INTO keyless VALUES (3); ALTER TABLE keyless ADD PRIMARY KEY (n)");
        shop.sync();
        assertThat(shop.query("SELECT n, twice FROM {keyless}")).containsExactly("3|6");
    }

    @Test
    void whatTheSettingsLeaveOutIsNotReadAndStaysHiddenAfterARename() {
        tables("t", "secret");
        shop.settings("exclude-tables: [public.secret], tables: {public.t: {exclude-columns: [a], mask: [b]}}");
        shop.sync();
        shop.source("ALTER TABLE t RENAME a TO c; ALTER TABLE t RENAME b TO d; UPDATE t SET c = 'a1', d = 'b1'");
        shop.sync();
        shop.source("INSERT INTO t VALUES (10, 'a1', 'b1')");
        shop.sync();

        assertThat(shop.source("SELECT tablename FROM pg_publication_tables")).containsExactly("t");
        assertThat(shop.query("SELECT * FROM {t}__changes"))
                .hasSizeGreaterThan(10)
                .noneMatch(row -> row.matches(".*\\|[ab]1(\\|.*)?"));
        assertThat(shop.query("SELECT COUNT(*) FROM {t}")).containsExactly("10");
    }

    @Test
    void repairsKeysThatDifferAndLaterChangesOutrankTheRepair() {
        tables("t");
        shop.sync();
        shop.source(
                "DO $$ DECLARE name text := (SELECT pubname FROM pg_publication); BEGIN"
                        + " EXECUTE format('ALTER PUBLICATION %I SET (publish = truncate)', name); END $$",
                "DELETE FROM t WHERE id = 1; UPDATE t SET a = NULL WHERE id = 2; INSERT INTO t VALUES (10, 'x', 'y')",
                "DO $$ DECLARE name text := (SELECT pubname FROM pg_publication); BEGIN"
                        + " EXECUTE format('ALTER PUBLICATION %I SET (publish = ''insert, update, delete, truncate'')', name); END $$");
        shop.sync();

        assertThat(shop.withSource("verify", "--wait", "0", "--repair").out())
                .contains(
                        "repaired 1 only-in-source", "repaired 1 only-in-warehouse", "repaired 1 differs-from-source");
        shop.syncToEqual("t");
        shop.source("INSERT INTO t VALUES (1); UPDATE t SET a = 'later' WHERE id = 2; DELETE FROM t WHERE id = 10");
        assertThat(shop.syncToEqual("t")).doesNotContain(": read");
    }

    @Test
    void confirmsWhatItHasStoredAndForgetsOnlyItsOwn() {
        tables("t");
        shop.source("CREATE PUBLICATION theirs", "SELECT pg_create_logical_replication_slot('theirs', 'pgoutput')");
        shop.sync();
        String written = shop.source(
                        "INSERT INTO t SELECT n, repeat('x', 1000) FROM generate_series(10, 2000) AS n",
                        "SELECT pg_current_wal_lsn()")
                .get(0);
        shop.settings("sync: {slot-warning: 1MiB}");

        assertThat(shop.sync()).contains("holds back");
        String slots = "FROM pg_replication_slots WHERE database = current_database()";
        assertThat(shop.source("SELECT confirmed_flush_lsn > '" + written + "' " + slots))
                .containsExactly("f", "t");
        shop.sync("--forget");
        assertThat(shop.source("SELECT slot_name " + slots + " UNION ALL SELECT pubname FROM pg_publication"))
                .containsExactly("theirs", "theirs");
        shop.source("DELETE FROM t WHERE id = 1");
        shop.syncToEqual("t");
    }

    @Test
    void aSnapshotGivesWayToAStatementAndASecondRunIsRefused() throws Exception {
        shop.source("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 3000)");
        try (Connection blocker = shop.connect();
                Statement statement = blocker.createStatement()) {
            shop.source("CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1)");
            shop.sync();
            blocker.setAutoCommit(false);
            shop.settings("sync: {properties: {snapshot.delay.ms: 2000}}");
            CompletableFuture<String> sync =
                    CompletableFuture.supplyAsync(() -> shop.sync("--resnapshot", "t", "--resnapshot", "u"));
            shop.await(
                    "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%pg_blocking_pids%' AND pid <> pg_backend_pid()");
            // The snapshot reads t, and keeps its lock while it waits for u.
            statement.execute("LOCK TABLE u");
            shop.await("SELECT 1 FROM pg_locks WHERE NOT granted");

            shop.source("SET lock_timeout = '30s'", "ALTER TABLE t ADD note text DEFAULT 'x'");

            assertThatThrownBy(this::openAnother).hasMessageContaining("another sync is reading " + shop.database);
            blocker.commit();
            assertThat(sync.get()).contains("gives way");
        }
        shop.syncToEqual("t", "u");
    }

    @Test
    void eachFailedCheckGivesItsFix(@TempDir Path folder) throws IOException {
        try (PostgreSqlServer unfit = new PostgreSqlServer("replica")) {
            Replica other = new Replica(unfit, folder);
            other.source("CREATE ROLE reader LOGIN PASSWORD '" + Server.PASSWORD + "'");
            String url = other.url().replace("user=app", "user=reader");

            for (String command : List.of("sync", "doctor")) {
                Run run = other.run(command, "--source", url);
                assertThat(run.status()).isNotZero();
                assertThat(run.out() + run.err())
                        .contains("ALTER SYSTEM SET wal_level = logical", "cloudsql.logical_decoding=on")
                        .contains("ALTER ROLE \"reader\" WITH REPLICATION", "GRANT CREATE ON DATABASE");
            }
        }
    }

    @Test
    void aTableThatTheUserMayNotReadFailsTheRunAndTheOthersGoOn() {
        tables("own", "closed");
        shop.source("CREATE ROLE limited LOGIN REPLICATION PASSWORD '" + Server.PASSWORD
                + "'; GRANT CREATE ON DATABASE " + shop.database + " TO limited; ALTER TABLE own OWNER TO limited");

        Run run = shop.run("sync", "--source", shop.url().replace("user=app", "user=limited"));

        assertThat(run.status()).isOne();
        assertThat(run.err())
                .contains("GRANT SELECT ON \"public\".\"closed\" TO \"limited\"", "public.own: read 9 rows");
    }

    @Test
    void refusesAPropertyThatWouldMakeTheTablesWrong() {
        shop.settings("sync: {properties: {skipped.operations: d}}");

        Run run = shop.withSource("sync");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("sinkwell.sync.properties has skipped.operations");
    }

    @Test
    void aColumnThatIsNoLongerExcludedIsReadForOlderRows() {
        tables("t");
        shop.settings("tables: {public.t: {exclude-columns: [a], filter: 'row.id > 0'}}");
        shop.sync();
        shop.settings("tables: {public.t: {filter: 'row.id > 0'}}");

        assertThat(shop.syncToEqual("t")).contains("its column a is no longer excluded");
    }

    @Test
    void whatIsPublishedGivesTheSameTables(@TempDir Path folder) throws Exception {
        tables("t", "emptied");
        shop.source("CREATE TABLE never (id int PRIMARY KEY)");
        Settings settings = Settings.read(new Settings.Flags(null, folder.toString()), Map.of());
        Path messages = Files.createDirectory(folder.resolve("messages"));
        List<byte[]> published = new ArrayList<>();
        Schedule schedule = new Schedule(
                () -> Sync.open(
                        Address.of(shop.url(), settings),
                        null,
                        settings,
                        new Target.Publishing(published::add),
                        new Progress(false)),
                List.of(),
                () -> new Report(List.of()));
        schedule.once();
        shop.source("DELETE FROM t WHERE id = 1; ALTER TABLE t RENAME a TO c");
        schedule.once();
        shop.source(DROP_SLOT, "DELETE FROM t WHERE id > 2; DELETE FROM emptied");
        assertThat(schedule.once().complete()).isTrue();
        for (int i = 0; i < published.size(); i++) {
            Files.write(messages.resolve((100 + i) + ".gz"), published.get(i));
        }

        assertThat(shop.run("load", messages.toString()).status()).isZero();

        assertThat(shop.withSource("verify", "--wait", "0").out().lines())
                .contains("public_emptied: ok", "public_t: ok");
    }

    private void openAnother() {
        Settings settings = Settings.read(new Settings.Flags(null, shop.warehouse.toString()), Map.of());
        Sync.open(
                        Address.of(shop.url(), settings),
                        null,
                        settings,
                        new Target.Publishing(batch -> {}),
                        new Progress(false))
                .close();
    }
}
