package dev.sinkwell.operate.source;

import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.verify.Findings;
import dev.sinkwell.operate.verify.Verification;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Rig;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** DuckDB plays the source here. The live step has the real databases. */
class SourceComparisonTest {
    @TempDir
    Path folder;

    private Rig rig;
    private String url;
    private Connection source;
    private int waits;

    @BeforeEach
    void start() throws SQLException {
        rig = new Rig(Backend.DUCKDB, folder.resolve("warehouse"));
        url = "jdbc:duckdb:" + folder.resolve("source.duckdb");
        source = DriverManager.getConnection(url);
        source("CREATE SCHEMA public; CREATE TABLE public.t (id INT, v TEXT)");
    }

    @AfterEach
    void stop() throws SQLException {
        source.close();
        rig.close();
        assertThat(folder).isDirectoryNotContaining("glob:**.keys");
    }

    @Test
    void equalTablesNeedNoWait() {
        rig.merge(row(1, 1, "a"));
        rig.send(row(2, 2, "not merged yet"));
        source("INSERT INTO public.t VALUES (2, 'not merged yet'), (1, 'a')");

        assertThat(compare()).isEqualTo(new Findings("public_t", List.of(), List.of(), null));
        assertThat(waits).isZero();
    }

    @Test
    void namesEachKindOfFault() {
        rig.merge(row(1, 1, "a"), row(2, 2, "b"), row(3, 3, ""), row(4, 5, "e"));
        source("INSERT INTO public.t VALUES (1, 'a'), (3, NULL), (4, 'd'), (5, 'e'), (5, 'e')");

        assertThat(faults(compare()))
                .containsExactly(
                        "1 differs-from-source [{'id':3,'_cdc_columns':['v']}]",
                        "1 only-in-source [{'id':4}]",
                        "1 only-in-warehouse [{'id':2}]",
                        "1 repeated-in-source [{'id':5}]");
    }

    @Test
    void countsEveryFaultOfATableThatExceedsTheMemoryAndNamesTheFirst() {
        rig.merge(IntStream.range(0, 300).mapToObj(id -> row(id + 1, id, "a")).toArray());
        source("INSERT INTO public.t SELECT range, 'a' FROM range(1, 1000)");

        List<Findings.Fault> faults = compare().faults();

        assertThat(faults).extracting(Findings.Fault::count).containsExactly(700L, 1L);
        assertThat(faults.get(0).examples()).hasSize(20).startsWith(Map.of("id", 300L), Map.of("id", 301L));
    }

    @Test
    void changesThatArriveDuringTheWaitAreNoFaultAndNorAreNewOnes() {
        rig.merge(row(1, 1, "old"), row(2, 2, "gone"));
        source("INSERT INTO public.t VALUES (1, 'new'), (3, 'born')");

        Findings findings = compare(() -> {
            rig.send(row(3, 1, "new"), delete(4, "{'id':2}"), row(5, 3, "born"));
            source("UPDATE public.t SET v = 'newer'; INSERT INTO public.t VALUES (4, 'late')");
        });

        assertThat(findings).isEqualTo(new Findings("public_t", List.of(), List.of(), null));
        assertThat(waits).isOne();
    }

    @Test
    void aRowThatKeepsChangingOnBothSidesIsLeftUndecided() {
        rig.merge(row(1, 1, "first"));
        source("INSERT INTO public.t VALUES (1, 'ahead')");

        Findings findings = compare(() -> {
            rig.send(row(1 + waits, 1, "behind " + waits));
            source("UPDATE public.t SET v = v || '+'");
        });

        assertThat(findings.isOk()).isTrue();
        assertThat(findings.skipped()).containsExactly("the keys that changed between every two passes (1)");
    }

    @Test
    void aRowThatChangesOnlyInTheSourceIsAFault() {
        rig.merge(row(1, 1, "stalled"));
        source("INSERT INTO public.t VALUES (1, 'ahead')");

        assertThat(faults(compare(() -> source("UPDATE public.t SET v = v || '+'"))))
                .hasSize(1);
    }

    @Test
    void aRowThatMovesToAWrongValueIsAFaultAtTheThirdPass() {
        rig.merge(row(1, 1, "old"));
        source("INSERT INTO public.t VALUES (1, 'right')");

        assertThat(faults(compare(() -> rig.send(row(2, 1, "wrong"))))).hasSize(1);
        assertThat(waits).isEqualTo(2);
    }

    @Test
    void followsTransformsAndSoftDeletes() {
        rig.tables(
                "deletes: soft, filter: \"row.v != 'draft'\", rename: {id: number}, mask: [pin], exclude-columns: [secret], compute: {twice: row.id * 2}");
        rig.merge(
                insert(1, "{'id':1,'v':'a','pin':1234,'secret':'s'}"),
                insert(2, "{'id':2,'v':'draft','pin':1,'secret':'s'}"),
                insert(3, "{'id':3,'v':'c','pin':1,'secret':'s'}"),
                delete(4, "{'id':3}"));
        source("ALTER TABLE public.t ADD pin INT; ALTER TABLE public.t ADD secret TEXT;"
                + " INSERT INTO public.t VALUES (1, 'a', 1234, 's'), (2, 'draft', 1, 's')");

        assertThat(compare())
                .isEqualTo(new Findings(
                        "public_t", List.of(), List.of("column twice, since it is computed or looked up"), null));

        source("UPDATE public.t SET v = 'a', pin = NULL");
        assertThat(faults(compare()))
                .containsExactly(
                        "1 differs-from-source [{'number':1,'_cdc_columns':['pin']}]",
                        "1 only-in-source [{'number':2}]");
    }

    @Test
    void matchesRowsByAHashedKey() throws IOException {
        Path file = Files.writeString(folder.resolve("hash.yaml"), "sinkwell: {defaults: {hash: [id, v]}}");
        Settings settings = Settings.read(
                new Settings.Flags(file, folder.resolve("hashed").toString()), Map.of("CDC_HASH_SECRET", "pepper"));
        try (Sinkwell hashing = new Sinkwell(settings, Clock.systemUTC())) {
            hashing.newIngest(List.of()).accept(rig.message(row(1, 1, "a"), row(2, 2, "b")));
            hashing.maintenance().run(Mode.DUE, Instant.MAX);
            source("INSERT INTO public.t VALUES (1, 'a'), (2, 'changed')");

            assertThat(faults(compare(hashing, () -> {})))
                    .singleElement()
                    .asString()
                    .matches("1 differs-from-source .*'id':'[0-9a-f]{64}'.*");
        }
    }

    @Test
    void comparesValuesNotTheirFormattingOnBothWarehouses() {
        source(
                "DROP TABLE public.t; CREATE TABLE public.t (id INT, price DECIMAL(9,2), day DATE, seen TIMESTAMPTZ, doc JSON, tags TEXT[], never DATE);"
                        + " INSERT INTO public.t VALUES (1, 1.50, '2026-03-01', '2026-03-01 13:00:00.5+01', '{\"b\": 1.0, \"a\": 2}', [], '12345-01-01')");
        Event event = insert(
                1,
                "{'id':1,'price':'1.5','day':20513,'seen':'2026-03-01T12:00:00.500Z','doc':{'a':2,'b':1},'tags':null,'never':null}");
        String types = "types: {price: BIGNUMERIC, day: DATE, tags: ARRAY<STRING>}";
        try (Rig bigQuery = new Rig(Backend.BIGQUERY, folder.resolve("bigquery"))) {
            for (Rig each : List.of(rig, bigQuery)) {
                each.tables(types);
                each.merge(event);
                Findings findings = compare(each.sinkwell(), () -> {});
                assertThat(faults(findings)).isEmpty();
                assertThat(findings.error()).isNull();
                assertThat(findings.skipped()).singleElement().asString().contains("the values of never");
            }
            source(
                    "UPDATE public.t SET price = 1.51, day = day + 1, seen = '2026-03-01 12:00:00.500001Z', doc = '{\"a\":2,\"b\":\"1\"}', tags = ['x'], never = '2026-01-01'");
            assertThat(faults(compare(bigQuery.sinkwell(), () -> {})))
                    .containsExactly(
                            "1 differs-from-source [{'id':1,'_cdc_columns':['price','day','seen','doc','tags','never']}]");
        }
    }

    @Test
    void readsAColumnThatChangedItsTypeFromBothOfItsColumns() {
        rig.mergeEach(insert(1, "{'id':1,'v':7}"), row(2, 2, "seven"));
        source("INSERT INTO public.t VALUES (1, '7'), (2, 'seven')");

        assertThat(compare()).isEqualTo(new Findings("public_t", List.of(), List.of(), null));
    }

    @Test
    void saysWhichColumnsItLeavesOut() {
        rig.merge(insert(1, "{'id':1,'day':20513,'dropped':1,'span':5}"));
        rig.send(insert(2, "{'id':1,'day':20513,'span':5,'fresh':1}"));
        source(
                "ALTER TABLE public.t ADD day DATE; ALTER TABLE public.t ADD span INTERVAL; ALTER TABLE public.t ADD fresh INT;"
                        + " INSERT INTO public.t VALUES (1, 'a', '2026-03-01', '1 day', 1)");

        assertThat(compare())
                .isEqualTo(new Findings(
                        "public_t",
                        List.of(),
                        List.of(
                                "column v, since no change has brought it to the warehouse",
                                "column day, since its date is stored as INT64; declare its type under types",
                                "column span, since values of type interval are not compared",
                                "column dropped, since the source does not have it",
                                "column fresh, since it waits for the next maintenance run"),
                        null));
    }

    @Test
    void failsWhereThereIsNothingToCompare() {
        assertThatThrownBy(this::compare).hasMessageContaining("no tables");

        rig.send(row(1, 1, "a").keyless());
        assertThat(compare().error()).isEqualTo("no table could be compared with the source");

        rig.tables("key: [id]");
        rig.maintain();
        source("DROP TABLE public.t");
        assertThat(compare().error()).startsWith("could not read public.t from the source: ");
    }

    @Test
    void expectsWhatIsStoredForInfinityANullItemAndATimeBeyondADay() {
        source("DROP TABLE public.t; CREATE TABLE public.t (id INT, tags TEXT[]);"
                + " INSERT INTO public.t VALUES (1, ['a', NULL, 'b'])");
        rig.merge(insert(1, "{'id':1,'tags':['a',null,'b']}").typed(Event.field("tags", Event.array("string"))));

        assertThat(compare()).isEqualTo(new Findings("public_t", List.of(), List.of(), null));
        assertThat(SourceType.DATE.parse("infinity")).hasToString("9999-12-31");
        assertThat(SourceType.TIME.parse("-40:00:00.500")).isEqualTo("-40:00:00.5");
        assertThat(new CanonicalText(SourceType.DECIMAL, false, ColumnType.NUMERIC)
                        .of(SourceType.DECIMAL.parse("-Infinity")))
                .isEqualTo("-" + "9".repeat(29) + "." + "9".repeat(9));
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void aRepairOutranksAllThatIsStoredAndNothingThatFollows(Backend backend) {
        try (Rig own = new Rig(backend, folder.resolve("own"))) {
            own.merge(row(1, 1, "wrong"), row(2, 2, "gone"), row(3, 3, "c"), delete(9, "{'id':3}"));
            source("INSERT INTO public.t VALUES (1, 'right'), (3, 'back')");

            Findings findings = repair(own.sinkwell());
            own.merge(row(1, 1, "wrong"), row(2, 2, "gone"));

            assertThat(findings.isOk()).as("%s", findings).isTrue();
            assertThat(findings.repaired()).hasSize(3);
            assertThat(own.current("id", "v")).containsExactly("1|right", "3|back");
            own.merge(row(10, 1, "later"), row(11, 2, "later"), delete(12, "{'id':3}"));
            assertThat(own.current("id", "v")).containsExactly("1|later", "2|later");
        }
    }

    @Test
    void aRepairStoresHiddenAndComputedColumnsAsIngestionDoes() {
        rig.tables("hash: [id], mask: [v], exclude-columns: [secret], compute: {twice: row.n * 2}");
        rig.merge(insert(1, "{'id':1,'v':'a','n':1,'secret':'s'}"), insert(2, "{'id':2,'v':'b','n':2,'secret':'s'}"));
        source("ALTER TABLE public.t ADD n INT; ALTER TABLE public.t ADD secret TEXT;"
                + " INSERT INTO public.t VALUES (1, 'clear', 5, 's'), (3, 'clear', 6, 's')");

        assertThat(repair(rig.sinkwell()).repaired()).hasSize(3);

        assertThat(compare().isOk()).isTrue();
        assertThat(rig.latest("n", "twice")).containsExactly("5|10", "6|12");
        assertThat(rig.log("v")).doesNotContain("clear");
        assertThat(rig.columns("public_t__changes")).noneMatch(column -> column.contains("secret"));
    }

    @Test
    void rowsWithoutAPositionAreNotRepaired() {
        rig.tables("key: [id]");
        rig.merge("{'id':1,'v':'wrong'}");
        source("CREATE TABLE public_t AS SELECT 1 AS id, 'right' AS v");

        assertThat(repair(rig.sinkwell()).error()).contains("cannot be repaired", "no position");
        assertThat(rig.latest("v")).containsExactly("wrong");
    }

    private static Event row(long lsn, int id, String value) {
        return insert(lsn, "{'id':" + id + ",'v':'" + value + "'}");
    }

    private void source(String sql) {
        try (Statement statement = source.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Findings compare() {
        return compare(() -> {});
    }

    private Findings compare(Runnable meanwhile) {
        return compare(rig.sinkwell(), meanwhile);
    }

    private Findings repair(Sinkwell sinkwell) {
        return compare(sinkwell, () -> {}, SourceComparison.Faults.REPAIR);
    }

    private Findings compare(Sinkwell sinkwell, Runnable meanwhile) {
        return compare(sinkwell, meanwhile, SourceComparison.Faults.REPORT);
    }

    private Findings compare(Sinkwell sinkwell, Runnable meanwhile, SourceComparison.Faults faults) {
        TableChoice tables = TableChoice.of(sinkwell.warehouse(), sinkwell.settings(), List.of());
        Runnable pause = () -> {
            waits++;
            meanwhile.run();
        };
        SourceComparison comparison = new SourceComparison(
                sinkwell.warehouse(), new Address(url, null), pause, new KeyFile.Space(folder, 50_000));
        return new Verification(tables, List.of(comparison.run(tables, faults)))
                .run()
                .get(0);
    }

    private static List<String> faults(Findings findings) {
        return findings.faults().stream()
                .map(fault -> fault.count() + " " + fault.kind() + " "
                        + Json.write(fault.examples()).replace('"', '\''))
                .toList();
    }
}
