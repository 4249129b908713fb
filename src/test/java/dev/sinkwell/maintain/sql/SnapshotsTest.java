package dev.sinkwell.maintain.sql;

import static dev.sinkwell.events.Event.UNCHANGED;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.truncate;
import static dev.sinkwell.events.Event.update;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.ingest.PartitionIngest;
import dev.sinkwell.ingest.SkipLog;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.operate.erase.Erasing;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.operate.plan.BillEstimate;
import dev.sinkwell.operate.plan.DryRun;
import dev.sinkwell.operate.source.RepairPlace;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.Rig;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.sql.Templates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Keeps the GoogleSQL that Sinkwell sends in {@code src/test/resources/snapshots}, so that a review shows what changed.
 * ZetaSQL has analyzed and run each statement on its way there. {@code -Dsnapshots=update} writes them again.
 */
class SnapshotsTest {
    private static final Path SNAPSHOTS = Path.of("src/test/resources/snapshots");
    private static final String ONLY_LOCAL = "expire-rows.sql";

    /** No GoogleSQL. The step {@code sync} runs these on PostgreSQL and MySQL. */
    private static final String FOR_REAL_SOURCES = "source";

    private static final Map<String, String> SENT = new TreeMap<>();

    @BeforeAll
    static void runEachKindOfTable(@TempDir Path folder) {
        record(
                "current",
                "",
                folder,
                rig -> rig.mergeEach(insert(1, "{'id':1,'v':null}"), update(2, "{'id':1.5,'v':true}")));
        record("history", "history: changes, tombstone-age: 30d, cleanup: {after: 0s}", folder, rig -> {
            Event repeated = update(3, "{'id':1,'body':" + UNCHANGED + "}");
            rig.merge(truncate(1), insert(2, "{'id':1,'body':'a'}"), repeated, repeated);
            rig.merge(insert(4, "{'id':2}"));
        });
        record(
                "deletes",
                "",
                folder,
                Set.of("merge"),
                rig -> rig.mergeEach(insert(1, "{'id':1,'v':'a'}"), Event.delete(2, "{'id':1}")));
        record("soft-deletes", "deletes: soft", folder, rig -> {
            rig.merge(update(1, "{'id':1,'v':'a','body':" + UNCHANGED + "}"));
            rig.tables("deletes: soft, key: [v]");
            rig.maintain();
            rig.bigQuery.dropTable("cdc", "public_t");
            rig.maintain();
        });
        record(
                "partial-updates",
                "history: all",
                folder,
                rig -> rig.merge(
                        "{'table':'s.t','op_type':'U','pos':'1','primary_keys':['id'],'after':{'id':1,'v':'a'}}"));
        record("time-as-text", "", folder, Set.of("schema"), rig -> {
            String time = Event.field("t", Event.logical("int64", "time.MicroTime"));
            rig.mergeEach(
                    insert(1, "{'id':1,'t':1}").typed(time),
                    insert(2, "{'id':2,'t':-1}").typed(time));
        });
        record("incidents", "", folder, Set.of("probe", "snapshot", "merge"), rig -> {
            String settings = "history: all, deletes: soft, failovers: ['2026-02-01T00:00:00Z']";
            rig.tables(settings);
            rig.merge(
                    insert(901, "{'id':1}").at(1),
                    insert(902, "{'id':2}").at(1),
                    insert(903, "{'id':3}").at(1));
            Event last = Event.snapshot(100, "{'id':2}");
            rig.merge(Event.snapshot(100, "{'id':1}"), last.toString().replace("\"true\"", "\"last\""));
            rig.tables(settings + ", log: {partition: {expiration-days: 7}}");
            rig.maintain();
            rig.clock.advance(Duration.ofHours(1));
            rig.maintain();
            rig.tables(settings.replace("02-01", "01-01"));
            rig.maintain();
        });
        record("key-changes", "history: all, cleanup: {after: 0s}", folder, rig -> {
            rig.merge(insert(1, "{'id':1,'body':'a'}"), update(2, "{'id':1,'body':'b'}"));
            rig.clock.advance(Duration.ofDays(1));
            rig.merge(update(3, "{'id':2,'body':" + UNCHANGED + "}").before("{'id':1}"));
        });
        record("schema-changes", "history: all", folder, rig -> {
            List<Object> events = new Binlog()
                    .insert("{'id':1,'a':1,'b':2,'c':3}")
                    .insert("{'id':2,'x':1,'y':2}")
                    .ddl("ALTER TABLE t CHANGE a x int, DROP c")
                    .events();
            rig.merge(events.get(0), events.get(1));
            rig.merge(events.get(2));
            rig.merge(new Binlog("public", 900)
                    .ddl("ALTER TABLE t CHANGE b z int", "RENAME TABLE t TO u")
                    .events()
                    .toArray());
        });
        record(
                "schema-changes-tracked",
                "history: changes",
                folder,
                rig -> rig.merge(new Binlog()
                        .insert("{'id':1,'a':null}")
                        .ddl("ALTER TABLE t DROP a")
                        .events()
                        .toArray()));
        record("text-key", "key: [v]", folder, Set.of("probe"), rig -> {
            rig.merge(insert(1, "{'id':1,'v':'a'}"));
            rig.merge(update(2, "{'id':1,'v':'b'}"));
        });
        record("renames", "history: all, log: {partition: {expiration-days: 7}}", folder, Set.of("schema"), rig -> {
            List<Object> events = new Binlog()
                    .insert("{'id':1,'a':1}")
                    .delete("{'id':1}")
                    .ddl("ALTER TABLE t DROP a", "RENAME TABLE t TO u")
                    .events();
            rig.merge(events.get(0), events.get(2), events.get(3));
            rig.merge(events.get(1));
            assertThat(rig.rows("public_u", "id")).isEmpty();
            rig.tables("log: {partition: {expiration-days: 7}}");
            rig.maintain();
        });
        record(
                "partitioned",
                "deletes: soft, history: all, partition: {type: range, column: n}",
                folder,
                rig -> rig.merge(update(1, "{'id':1,'n':1,'v':'a','body':" + UNCHANGED + "}")));
        record("split", "partition: {column: day}", folder, Set.of("merge"), rig -> {
            rig.bigQuery.limitChangedPartitions(1);
            rig.merge(insert(1, "{'id':1,'day':'2026-03-01'}"), insert(2, "{'id':2,'day':'2026-03-02'}"));
        });
        record(
                "name-of-deletes",
                "",
                folder,
                Set.of("schema"),
                rig -> rig.merge(insert(1, "{'id':1}").in("t__deletes")));
        record("events-restamped", "", folder, Set.of("merge"), rig -> {
            rig.merge("{'id':'a'}");
            rig.tables("event-id: id");
            rig.maintain();
        });
        record("log-only", "current: false", folder, rig -> rig.merge(insert(1, "{'id':1,'v':'a'}")));
        record(
                "events",
                "event-id: id, event-time: at, cleanup: {after: 7d}",
                folder,
                rig -> rig.merge("{'id':'a','at':'2026-03-01T00:00:00Z'}"));
        record("records", "", folder, rig -> rig.merge("{'v':'a'}"));
        record("migration", "", folder, rig -> {
            rig.merge(update(1, "{'id':1,'n':'7','body':" + UNCHANGED + "}"));
            Migration migration = new Migration(
                    rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t");
            migration.start(new Migration.Changes(Map.of("n", ColumnType.INT64), Map.of(), List.of(), List.of()));
            rig.send(insert(2, "{'id':2,'n':'8'}"));
            migration.cutover(false);
        });
        record("erasure", "history: all", folder, Set.of("erase", "mask"), rig -> {
            Erasing erasing = new Erasing(rig);
            rig.merge(insert(1, "{'id':1,'v':'a','n':1}"), insert(2, "{'id':2,'v':'b','n':2}"));
            new Migration(
                            rig.warehouse(),
                            rig.sinkwell().settings(),
                            rig.sinkwell().maintenance(),
                            "public_t")
                    .start(new Migration.Changes(Map.of(), Map.of(), List.of(), List.of("n")));
            erasing.erase("{'id':1}");
            rig.tables("history: all, mask: [v]");
            erasing.run(erasing.mask()).found();
        });
        record("erasure-hashed", "hash: [id]", folder, Set.of("erase"), rig -> {
            rig.merge(insert(1, "{'id':1}"));
            new Erasing(rig).prepare("public_t", "{'id':1}");
        });
        record("exactly-once", "", folder, rig -> {
            List<String> committed = new ArrayList<>();
            try (PartitionIngest first =
                    rig.sinkwell().newIngest(List.of()).takeOver("db1.public.t", 0, 0, "", committed::add)) {
                first.acceptAll(List.of(rig.message(insert(1, "{'id':1}"))));
            }
            rig.sinkwell()
                    .newIngest(List.of())
                    .takeOver("db1.public.t", 0, 0, committed.get(0), unused -> {})
                    .close();
        });
        record(
                "doubts",
                "",
                folder,
                Set.of("doubt"),
                rig -> rig.merge(
                        Event.snapshot(10, "{'id':1}"),
                        Event.snapshot(10, "{'id':1}").in("t_1"),
                        update(20, "{'id':1}").in("t_1")));
        record("column-doubts", "", folder, Set.of("doubt"), rig -> {
            String id = Event.field("id", "int32");
            String optional = Event.field("c", "'type':'int32','optional':true,'default':1");
            rig.merge(
                    insert(1, "{'id':1,'a':[1]}").typed(id, Event.field("a", Event.array("int32"))),
                    insert(2, "{'id':2,'b':1}").typed(id, Event.field("b", "int32")),
                    insert(3, "{'id':3,'b':1,'c':1}").typed(id, Event.field("b", "int32"), optional));
        });
        record(
                "table-doubts",
                "",
                folder,
                Set.of("doubt"),
                rig -> rig.merge(new Binlog()
                        .ddl("RENAME TABLE unseen TO t")
                        .insert("{'id':1}")
                        .events()
                        .toArray()));
        record("shards", "table-name: public_t, history: all", folder, Set.of("schema", "merge"), rig -> {
            rig.merge(insert(1, "{'id':1}"), truncate(3));
            rig.merge(insert(2, "{'id':2}").in("other"));
        });
        record("tombstones", "history: all", folder, rig -> {
            String flattened = "{'topic':'db1.public.t','partition':0,'offset':1,'key':{'id':1},'payload':"
                    + "{'id':1,'__name':'db1','__db':'public','__table':'t'}}";
            rig.send(flattened);
            rig.merge(new Binlog()
                    .insert("{'id':2}")
                    .ddl("ALTER TABLE t ADD n int DEFAULT 5")
                    .snapshot("{'id':2,'n':5}")
                    .events()
                    .toArray());
            rig.clock.advance(Duration.ofHours(1));
            rig.maintain();
        });
        recordOperations(folder);
    }

    /** Only the statements of backups and of the operator's commands: the merges in between are as above. */
    private static void recordOperations(Path folder) {
        String backups = "backup: {snapshot: {dataset: saved}, export: {bucket: saved}}";
        record("backups", backups, folder, Set.of("backup"), rig -> {
            rig.bigQuery.createDataset("saved", "US");
            rig.merge(insert(1, "{'id':1,'doc':{'a':1}}"));
        });
        record("operations", "history: changes", folder, Set.of("status", "verify", "rebuild"), rig -> {
            Commands commands = new Commands(rig);
            rig.send(insert(1, "{'id':1,'v':'a'}"));
            commands.status();
            commands.rebuild();
            commands.status();
            commands.verify();
            rig.tables("history: all, log: {partition: {expiration-days: 7}}");
            rig.maintain();
            commands.verify();
        });
        record("skipped", "", folder, Set.of("status"), rig -> {
            rig.settle();
            rig.send("{'ts_ms':1}");
            SkipLog.recent(rig.warehouse());
        });
        record("operations-events", "", folder, Set.of("status", "verify"), rig -> {
            rig.merge("{'id':'a'}");
            new Commands(rig).verify();
            rig.tables("event-id: id");
            rig.maintain();
            new Commands(rig).verify();
            new Commands(rig).status();
        });
        record("expiry", "log: {partition: {expiration-days: 7}}", folder, Set.of("schema"), rig -> {
            rig.merge(insert(1, "{'id':1}"));
            rig.tables("");
            rig.maintain();
        });
    }

    /** {@code plan} spells as SQL what is otherwise made through the REST API. */
    @BeforeAll
    static void planATable(@TempDir Path folder) {
        try (Rig rig = new Rig(Backend.BIGQUERY, folder)) {
            rig.tables("current: false, log: {partition: {expiration-days: 30}}");
            DryRun plan = new DryRun(rig.sinkwell().settings(), List.of(), rig.clock);
            plan.accept(rig.message(insert(1, "{'id':1}")));
            SENT.put(
                    "plan",
                    plan.maintain(new BillEstimate(List.of())).get(0).sql().stream()
                            .filter(sql -> sql.startsWith("CREATE"))
                            .collect(joining("\n\n", "", "\n")));
        }
    }

    /** {@code doctor} sends these as dry runs, and prints the grant. The loopback can run neither that nor the last probe. */
    @BeforeAll
    static void runTheProbes() {
        List<String> probes = Stream.of("job", "table", "function", "dataset")
                .map(kind -> Templates.render(
                        "probe-" + kind,
                        Map.of("name", kind.equals("dataset") ? "`cdc`" : "`acme`.`cdc`.`" + kind + "`")))
                .toList();
        try (LoopbackBigQuery bigQuery = LoopbackBigQuery.start()) {
            bigQuery.createDataset("cdc", "EU");
            probes.subList(0, 3).forEach(bigQuery::query);
        }
        String grant = Templates.render(
                "grant", Map.of("role", "dataEditor", "dataset", "acme.cdc", "member", "user:you@example.com"));
        SENT.put("doctor", String.join("\n", probes) + "\n" + grant + "\n");
    }

    @BeforeAll
    static void recordARepair(@TempDir Path folder) {
        record("repair", "", folder, Set.of("verify"), rig -> {
            rig.merge(Event.insert(1, "{'id':1}"));
            Plans plans = new Plans(new Catalog(rig.warehouse()), rig.sinkwell().settings());
            RepairPlace.in(
                    rig.warehouse(), plans.read(Names.ofTable("public_t")).orElseThrow());
        });
    }

    /** These go to PostgreSQL and MySQL, on which the live step of CI runs them. */
    @BeforeAll
    static void renderWhatASourceIsSent() {
        SENT.put(
                "source",
                String.join(
                        "\n\n",
                        Templates.render("source-session", Map.of("mySql", false)),
                        Templates.render("source-session", Map.of("mySql", true)),
                        Templates.render("source-rows", Map.of("columns", "*", "table", "t", "empty", true)) + "\n"));
    }

    @Test
    void theSqlIsAsReviewed() throws IOException {
        for (Map.Entry<String, String> sent : SENT.entrySet()) {
            Path snapshot = Files.createDirectories(SNAPSHOTS).resolve(sent.getKey() + ".sql");
            if ("update".equals(System.getProperty("snapshots"))) {
                Files.writeString(snapshot, sent.getValue());
            }
            assertThat(snapshot).usingCharset(UTF_8).hasContent(sent.getValue());
        }
    }

    @Test
    void everyPieceOfEveryTemplateHasBeenRun() throws IOException {
        // A script that restores a backup is a text within the one that takes it.
        String all = String.join("\n", SENT.values()).replace("\\'", "'");
        try (Stream<Path> templates = Files.list(Path.of("src/main/resources/sql"))) {
            for (Path template : templates
                    .filter(file -> !file.endsWith(ONLY_LOCAL) && !file.endsWith(FOR_REAL_SOURCES))
                    .toList()) {
                List<String> pieces = Pattern.compile("(?s)\\{\\{.*?}}|\n")
                        .splitAsStream(Files.readString(template))
                        .map(String::strip)
                        .toList();
                assertThat(pieces)
                        .as(template.toString())
                        .filteredOn(piece -> !all.contains(piece))
                        .isEmpty();
            }
        }
    }

    private static void record(String name, String settings, Path folder, Consumer<Rig> scenario) {
        record(name, settings, folder, Set.of(), scenario);
    }

    /** Keeps the jobs of these tasks, or all jobs and views. Those that differ only in their numbers are kept once. */
    private static void record(String name, String settings, Path folder, Set<String> tasks, Consumer<Rig> scenario) {
        try (Rig rig = new Rig(Backend.BIGQUERY, folder)) {
            rig.tables(settings);
            Map<String, String> statements = new LinkedHashMap<>();
            scenario.accept(rig);
            rig.bigQuery.jobs().stream()
                    .map(job -> job.getConfiguration())
                    .filter(job ->
                            tasks.isEmpty() || tasks.contains(job.getLabels().get("sinkwell-task")))
                    .map(job -> job.getQuery().getQuery())
                    .forEach(sql -> statements.putIfAbsent(sql.replaceAll("\\d", ""), sql));
            for (String table : rig.warehouse().tableNames()) {
                var view = rig.bigQuery.table("cdc", table).getView();
                if (view != null && tasks.isEmpty()) {
                    statements.put(table, "-- view " + table + "\n" + view.getQuery());
                }
            }
            SENT.put(
                    name,
                    String.join(
                                    "\n\n-- ---------------------------------------------------------------------------\n\n",
                                    statements.values())
                            + "\n");
        }
    }
}
