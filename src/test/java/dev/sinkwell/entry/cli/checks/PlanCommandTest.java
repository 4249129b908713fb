package dev.sinkwell.entry.cli.checks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.services.bigquery.model.Table;
import dev.sinkwell.entry.cli.Run;
import dev.sinkwell.events.Event;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanCommandTest {
    private static final String SOURCE = "'source':{'connector':'postgresql','schema':'public','table':'t'%s}";

    @TempDir
    Path folder;

    @Test
    void itShowsTablesTypesKeyOrderAndGoogleSql() throws IOException {
        Run plan = plan("", "--key", "id", file(change(",'lsn':1", "{'id':1,'a b':0.5}")));

        assertThat(plan.status()).isZero();
        assertThat(plan.out())
                .contains("key:     id, as you named it", "order:   the source's position")
                .contains("makes:   public_t__changes, public_t, public_t__latest")
                .contains(
                        "CREATE TABLE `project`.`dataset`.`public_t__changes`",
                        "MERGE INTO `project`.`dataset`.`public_t`")
                .containsPattern("a.b +FLOAT64 +a b");
        assertThat(plan("", "--no-sql", file("{'id':1}")).out())
                .contains("INT64")
                .doesNotContain("CREATE");
    }

    @Test
    void itEstimatesTheBillFromTheTablesSizes() throws IOException {
        String changes = file(change(",'lsn':1", "{'id':1}"));
        assertThat(plan("", "--key", "id", "--no-sql", changes).out())
                .contains("merges:  at every tick, for about $2.68 a month");
        assertThat(plan("", "--key", "id", "--no-sql", "--size", "T=100gb", changes)
                        .out())
                .contains("merges:  every 11h 6m", "about 7.6TiB ($47.48) a month", "budget of 8TiB ($50.00)");
        assertThat(plan("", "--key", "id", "--json", "--size", "0.5 TiB", changes)
                        .out())
                .contains("raise maintenance.budget to 19TiB", "\"interval_seconds\":");
        assertThat(plan("", "--size", "orders=1GiB", changes).err()).contains("--size names orders", "[public_t]");
        assertThat(plan("", "--size", "100", changes).err()).contains("--size accepts a size such as 100GiB");
    }

    @Test
    void itWritesNothingLocallyNotEvenADeadLetter() throws IOException {
        Run plan = plan("", "--warehouse", folder.resolve("w").toString(), file("{'id':1}", "broken \u001b[2J"));

        assertThat(plan.status()).isEqualTo(3);
        assertThat(plan.out())
                .contains("1 record would be set aside as unreadable", "t.jsonl:2")
                .doesNotContain("\u001b");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.map(file -> file.getFileName().toString())).containsOnly("t.jsonl", "settings.yaml");
        }
    }

    @Test
    void itCallsNoServiceAndItsSqlMakesTheTablesThatALoadMakes() throws IOException {
        try (LoopbackBigQuery planned = LoopbackBigQuery.start();
                LoopbackBigQuery loaded = LoopbackBigQuery.start()) {
            String file = file(change(",'lsn':1", "{'id':1,'day':'2026-01-01','tags':['a']}"), "broken");

            Run plan = plan(cloud(planned), "--json", file);
            assertThat(planned.requests()).isEmpty();
            assertThat(planned.appends()).isEmpty();

            Map<String, Object> table =
                    Json.readObject(plan.out().lines().findFirst().orElseThrow());
            planned.createDataset("cdc", "US");
            assertThat((List<?>) table.get("sql"))
                    .anyMatch(sql -> sql.toString().contains("DELETE FROM `acme`.`cdc`.`public_t__changes`"))

                    // The loopback server takes layouts and views only through the API.
                    .allSatisfy(sql -> planned.query(sql.toString()
                            .replaceFirst("(?s)^CREATE VIEW (\\S+) AS(.*)", "CREATE TABLE $1 AS SELECT * FROM ($2)")
                            .replaceFirst("(?s)\\n\\)\\n(PARTITION|CLUSTER) BY .*", ")")));
            assertThat(table.get("sql").toString())
                    .contains(
                            "PARTITION BY DATE_TRUNC(`day`, MONTH)\nCLUSTER BY `id`",
                            "PARTITION BY TIMESTAMP_TRUNC(`_cdc_ingested_at`, DAY)\nCLUSTER BY `_cdc_ingested_at`, `id`\nOPTIONS (partition_expiration_days = 30.5)");
            assertThat(Run.of("load", "--config", settings(cloud(loaded)), file).status())
                    .isEqualTo(plan.status());
            assertThat((List<?>) table.get("objects"))
                    .hasSize(5)
                    .allSatisfy(name -> assertThat(columns(planned.table("cdc", name.toString())))
                            .isEqualTo(columns(loaded.table("cdc", name.toString()))));
        }
    }

    @Test
    void itSpellsIntegerRanges() throws IOException {
        String settings = "warehouse: bigquery, bigquery: {project: acme, dataset: cdc},"
                + " defaults: {key: [id], partition: {type: range, start: -5, end: 100, interval: 10}}";
        assertThat(plan(settings, "--json", file("{'id':1}")).out())
                .contains("PARTITION BY RANGE_BUCKET(`id`, GENERATE_ARRAY(-5, 100, 10))");
    }

    @Test
    void itWarnsOfNoKeyNoPositionAndACostlyLayout() throws IOException {
        assertThat(warnings("", change(",'lsn':1", "{'id':1}"))).contains("it has no key, so it has only its log");
        assertThat(warnings("", "{'id':1}")).contains("never replaces");
        assertThat(warnings("defaults: {key: [id]}", "{'id':1}", "{'id':1}")).contains("2 records with no position");
        assertThat(warnings("defaults: {log: {partition: {column: _cdc_source_ts}}}", "{'id':1}"))
                .contains("billed for old changes");
        assertThat(warnings("defaults: {key: [id], order-by: v}", "{'id':1,'v':1}"))
                .isEmpty();
    }

    @Test
    void itWarnsOfValuesThatWouldNotLandAsTheyAre() throws IOException {
        assertThat(warnings(
                        "defaults: {key: [id], types: {day: DATE}}",
                        change(
                                        ",'lsn':1",
                                        "{'id':1,'day':'soon','mixed':1,'none':null,'big':'__debezium_unavailable_value'}")
                                .replace("'op':'c'", "'op':'u'"),
                        change(",'lsn':2", "{'id':2,'mixed':'a'}")))
                .contains(
                        "_cdc_issues",
                        "soon",
                        "mixed has values of several types",
                        "none is only ever NULL",
                        "REPLICA IDENTITY");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'type':'int64','name':'org.apache.kafka.connect.data.Timestamp'|v: time.precision.mode=connect",
                "'type':'int64','name':'io.debezium.time.NanoTimestamp'|2262",
                "'type':'double','parameters':{'__debezium.source.column.type':'NUMERIC'}|decimal.handling.mode",
                "'type':'int64','parameters':{'__debezium.source.column.type':'BIGINT UNSIGNED'}|bigint.unsigned",
                "'type':'int64','optional':true,'default':0|replace.null.with.default"
            })
    void itNamesTheConnectorSettingThatLosesData(String schema, String advice) throws IOException {
        assertThat(warnings("defaults: {key: [v]}", withSchema(schema)))
                .contains(advice)
                .hasLineCount(1);
    }

    @Test
    void onlyEventsWithoutASchemaAreToldToSendOne() throws IOException {
        assertThat(warnings("defaults: {key: [v]}", change(",'lsn':1", "{'v':1}")))
                .contains("schemas.enable");
        assertThat(warnings("defaults: {key: [v]}", withSchema("'type':'int64'")))
                .isEmpty();
    }

    @Test
    void flattenedRowsThatCannotSayTheyAreDeletedAreToldSo() throws IOException {
        String row = "{'v':1,'__op':'c','__lsn':1%s}";
        assertThat(warnings("defaults: {key: [v]}", String.format(row, ""))).contains("handling.mode=rewrite");
        assertThat(warnings("defaults: {key: [v]}", String.format(row, ",'__deleted':'false'")))
                .isEmpty();
    }

    @Test
    void settingsThatDoNotFitTheFileAndAMissingFileAreWrongUsage() throws IOException {
        Run refused = plan("defaults: {cluster: [ratio]}", file("{'ratio':0.5}"));

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.out()).contains("error: t: ", "ratio is FLOAT64");
        assertThat(plan("", "missing.jsonl").status()).isEqualTo(2);
    }

    private static List<String> columns(Table table) {
        return table.getSchema().getFields().stream()
                .map(field -> field.getName() + " " + field.getType() + " " + "REPEATED".equals(field.getMode()))
                .toList();
    }

    private static String cloud(LoopbackBigQuery bigQuery) {
        return """
                warehouse: bigquery, dead-letters: {bucket: letters}, storage: {endpoint: "%1$s"},
                bigquery: {project: acme, dataset: cdc, endpoint: "%1$s", write-endpoint: "%2$s"},
                backup: {export: {bucket: copies}},
                defaults: {key: [id], history: all, cleanup: {after: 7d}, partition: {column: day, type: month},
                  log: {partition: {expiration-days: 30.5}}, types: {day: DATE, tags: ARRAY<STRING>}}
                """.formatted(bigQuery.restEndpoint(), bigQuery.writeEndpoint());
    }

    private static String change(String position, String after) {
        return "{'op':'c'," + SOURCE.formatted(position) + ",'after':" + after + "}";
    }

    private static String withSchema(String column) {
        return "{'schema':{'type':'struct','fields':[{'field':'after','type':'struct','fields':[{'field':'v'," + column
                + "}]}]},'payload':" + change(",'lsn':1", "{'v':1}") + "}";
    }

    private String warnings(String settings, String... records) throws IOException {
        Run plan = plan(settings, file(records));
        assertThat(plan.status()).as(plan.err()).isZero();
        return plan.out().lines().filter(line -> line.startsWith("warning: ")).collect(joining("\n"));
    }

    private String file(String... lines) throws IOException {
        return Files.write(
                        folder.resolve("t.jsonl"),
                        Stream.of(lines).map(Event::json).toList())
                .toString();
    }

    private String settings(String members) throws IOException {
        return Files.writeString(folder.resolve("settings.yaml"), "sinkwell: {" + members + "}")
                .toString();
    }

    private Run plan(String settings, String... args) throws IOException {
        return Run.of(Stream.concat(Stream.of("plan", "--config", settings(settings)), Stream.of(args))
                .toArray(String[]::new));
    }
}
