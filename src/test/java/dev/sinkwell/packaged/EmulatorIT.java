package dev.sinkwell.packaged;

import static dev.sinkwell.events.Event.array;
import static dev.sinkwell.events.Event.decimal;
import static dev.sinkwell.events.Event.field;
import static dev.sinkwell.events.Event.logical;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.client.http.javanet.NetHttpTransport;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.QueryRequest;
import dev.sinkwell.events.Event;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged application against bqemulator, which {@code .ci/steps/emulator} starts. See docs/contributing/testing.md. */
class EmulatorIT {
    private static final String PROJECT = "acme";
    private static final String[] FIELDS = {
        field("id", "int32"),
        field("flag", "boolean"),
        field("ratio", "double"),
        field("label", "string"),
        field("raw", "bytes"),
        field("price", decimal(10, 2)),
        field("born", logical("int32", "time.Date")),
        field("seen", logical("string", "time.ZonedTimestamp")),
        field("doc", logical("string", "data.Json")),
        field("sizes", array("int32"))
    };
    private static final String COLUMNS = "id, flag, ratio, label, raw, price, born, seen, doc, sizes";
    private static final String SENT =
            "'flag':true,'ratio':1.5,'label':'größe','raw':'AP8=','price':'MDk=','born':20000,"
                    + "'seen':'2026-03-01T03:02:03.000004+02:00','doc':'[1]','sizes':[1,2]}";
    private static final String STORED = "'flag':true,'ratio':1.5,'label':'größe','raw':'AP8=','price':'123.45',"
            + "'born':'2024-10-04','seen':'2026-03-01T01:02:03.000004Z','doc':[1],'sizes':[1,2]}";
    private static final Pattern FAILED_MERGE =
            Pattern.compile("Schema with name \\w+ does not exist! \\(job (sinkwell_merge_[\\w-]+)\\)");

    private final String rest = requireNonNull(System.getProperty("emulator.rest"), "run .ci/steps/emulator");
    private final Bigquery emulator = new Bigquery.Builder(
                    new NetHttpTransport(), GsonFactory.getDefaultInstance(), null)
            .setRootUrl(rest)
            .setApplicationName("test")
            .build();
    private final String dataset = "cdc" + UUID.randomUUID().toString().replace("-", "");

    @TempDir
    Path folder;

    @Test
    void changesOfManyTypesReachTheLogTheViewAndTheTableInBothModesOfDelivery() throws Exception {
        mergeByHand(load(
                "at-least-once",
                List.of(),
                Event.update(4, "{'id':1," + SENT),
                Event.insert(1, labelled(1, "old")),
                Event.insert(2, labelled(2, "doomed")),
                Event.insert(3, labelled(3, "old"))));
        assertThat(query("SELECT id, label FROM %s.public_t ORDER BY id"))
                .isEqualTo(rows("{'id':1,'label':'größe'}", "{'id':2,'label':'doomed'}", "{'id':3,'label':'old'}"));

        deleteView();
        load(
                "exactly-once",
                List.of("--no-maintain"),
                Event.delete(6, "{'id':2}"),
                Event.update(5, labelled(2, "late")),
                Event.update(7, "{'id':3," + SENT));
        assertThat(query(
                        "SELECT COUNT(*) AS logged FROM %s.public_t__changes",
                        "SELECT " + COLUMNS + " FROM %s.public_t__changes WHERE flag ORDER BY id",
                        "SELECT " + COLUMNS + " FROM %s.public_t__latest ORDER BY id"))
                .isEqualTo(rows("{'logged':7}", whole(1), whole(3), whole(1), whole(3)));

        deleteView();
        try (Launched maintain = launch("at-least-once", List.of("maintain"))) {
            maintain.status();
            assertThat(maintain.output()).as("only once it has merged").contains("public_t__latest is a table");
        }
        assertThat(query(
                        "SELECT " + COLUMNS + " FROM %s.public_t ORDER BY id",
                        "SELECT id FROM %s._cdc_tombstones_public_t"))
                .isEqualTo(rows(whole(1), whole(3), "{'id':2}"));
    }

    /** The emulator describes a view without its query, and so Sinkwell would take it for a user's table. */
    private void deleteView() throws IOException {
        emulator.tables().delete(PROJECT, dataset, "public_t__latest").execute();
    }

    /** Returns the command's output. */
    private String load(String delivery, List<String> options, Event... events) throws Exception {
        Path file = Files.write(
                folder.resolve(delivery + ".jsonl"),
                Stream.of(events).map(event -> event.typed(FIELDS).toString()).toList());
        List<String> arguments = new ArrayList<>(List.of("load", file.toString()));
        arguments.addAll(options);
        try (Launched load = launch(delivery, arguments)) {
            load.status();
            assertThat(load.output()).contains(events.length + " appended, 0 skipped, 0 set aside");
            return load.output();
        }
    }

    /** The emulator makes no temporary table in a job with a default dataset, so this runs the failed script without one. */
    private void mergeByHand(String output) throws IOException {
        Matcher failed = FAILED_MERGE.matcher(output);
        assertThat(failed.find()).as(output).isTrue();
        String script = emulator.jobs()
                .get(PROJECT, failed.group(1))
                .execute()
                .getConfiguration()
                .getQuery()
                .getQuery();
        for (String sql : List.of(script, "DROP TABLE _cdc_batch")) {
            assertThat(emulator.jobs()
                            .query(PROJECT, new QueryRequest().setQuery(sql).setUseLegacySql(false))
                            .execute()
                            .getErrors())
                    .isNullOrEmpty();
        }
    }

    private List<String> query(String... statements) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("query", "--json"));
        Stream.of(statements).forEach(sql -> arguments.add(sql.replace("%s", dataset)));
        try (Launched query = launch("at-least-once", arguments)) {
            int status = query.status();
            assertThat(status).as(query.output()).isZero();
            return query.output().lines().toList();
        }
    }

    private Launched launch(String delivery, List<String> arguments) throws IOException {
        return new Launched(
                folder,
                Map.of(
                        "SINKWELL_WAREHOUSE", "bigquery",
                        "SINKWELL_DELIVERY", delivery,
                        "SINKWELL_BIGQUERY_PROJECT", PROJECT,
                        "SINKWELL_BIGQUERY_DATASET", dataset,
                        "SINKWELL_BIGQUERY_ENDPOINT", rest,
                        "SINKWELL_BIGQUERY_WRITE_ENDPOINT", System.getProperty("emulator.write"),
                        "SINKWELL_DEAD_LETTERS_FOLDER", "letters"),
                Stream.concat(Stream.of("-jar", Launched.APPLICATION), arguments.stream())
                        .toArray(String[]::new));
    }

    /** Debezium sends every column. Rows that came with fewer would change the mapping, which the emulator refuses. */
    private static String labelled(int id, String label) {
        return "{'id':" + id + ",'flag':null,'ratio':null,'label':'" + label
                + "','raw':null,'price':null,'born':null,'seen':null,'doc':null,'sizes':null}";
    }

    private static String whole(int id) {
        return "{'id':" + id + "," + STORED;
    }

    private static List<String> rows(String... singleQuoted) {
        return Stream.of(singleQuoted).map(Event::json).toList();
    }
}
