package dev.sinkwell.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.Selection;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.events.Event;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.operate.replay.Replay;
import dev.sinkwell.telemetry.Counts;
import dev.sinkwell.value.Json;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A Sinkwell with a warehouse of its own. */
public final class Rig implements AutoCloseable {
    public final TestClock clock = new TestClock();
    public final LoopbackBigQuery bigQuery;

    private final Path folder;
    private final AtomicInteger messages = new AtomicInteger();
    private Sinkwell sinkwell;
    private Ingest ingest;

    public Rig(Backend backend, Path folder) {
        this.folder = folder;
        bigQuery = backend == Backend.BIGQUERY ? LoopbackBigQuery.start() : null;
        if (bigQuery != null) {
            bigQuery.setClock(clock);
        }
        restart("");
    }

    /** Starts again with these settings: the members of {@code sinkwell:}, in YAML's flow style. */
    public void restart(String settings) {
        if (sinkwell != null) {
            sinkwell.close();
        }
        sinkwell = another(settings);
        ingest = sinkwell.newIngest(List.of());
    }

    /** Starts again with these settings for every table. */
    public void tables(String settings) {
        restart("defaults: {" + settings + "}");
    }

    /** A second instance on the same warehouse, which the caller closes. */
    public Sinkwell another(String settings) {
        try {
            Path file = Files.writeString(
                    Files.createDirectories(folder).resolve("sinkwell.yaml"), "sinkwell: {" + settings + "}");
            Map<String, String> environment = new HashMap<>(
                    bigQuery == null
                            ? Map.of("SINKWELL_WAREHOUSE", folder.toString())
                            : Pushes.environmentFor(bigQuery));
            environment.put("CDC_HASH_SECRET", "a secret that only the tests use");
            return new Sinkwell(
                    Settings.read(new Settings.Flags(file, null), environment),
                    bigQuery == null ? Clock.systemUTC() : clock);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Sinkwell sinkwell() {
        return sinkwell;
    }

    public Warehouse warehouse() {
        return sinkwell.warehouse();
    }

    /** Sends one message. A text is a record with single quotes; those that name no table go to {@code public_t}. */
    public Counts send(Object... records) {
        return ingest.accept(message(records));
    }

    public Counts send(Message message) {
        return ingest.accept(message);
    }

    public Message message(Object... records) {
        clock.advance(Duration.ofSeconds(1));
        String lines = Stream.of(records)
                .map(record -> record instanceof String text ? Event.json(text) : record.toString())
                .collect(joining("\n"));
        Transport transport =
                new Transport.PubSub("changes", Integer.toString(messages.incrementAndGet()), clock.instant(), true);
        return new Message(Slice.of(lines), Map.of(Message.TABLE_ATTRIBUTE, "public_t"), null, transport);
    }

    /** A message that names no table, so that its record goes to its topic's. */
    public Message underItsTopic(String line) {
        Message message = message(line);
        return new Message(message.body(), Map.of(), null, message.transport());
    }

    /** Replays every dead letter, expects none to stay, and returns how many records went in. */
    public long replay() {
        Counts counts = Replay.run(
                new DeadLetters(sinkwell.settings()), Selection.ALL, store -> sinkwell.newIngest(List.of(), store));
        assertThat(letters()).isEmpty();
        return counts.appended();
    }

    /** Sends each record in a message of its own, with a merge after each that leaves it behind the overlap. */
    public void mergeEach(Object... records) {
        for (Object record : records) {
            merge(record);
        }
    }

    public TableReport merge(Object... records) {
        assertThat(send(records).deadLetters())
                .as("dead letters: %s", letters())
                .isZero();
        settle();
        return maintain();
    }

    /** Lets more time pass than the overlap. */
    public void settle() {
        clock.advance(Duration.ofMinutes(6));
    }

    /** Runs maintenance, which must work, and returns the first table's report. */
    public TableReport maintain() {
        return maintain(Mode.DUE);
    }

    public TableReport maintain(Mode mode) {
        Report report = tryToMaintain(mode);
        assertThat(report.tables()).extracting(TableReport::error).containsOnlyNulls();
        return report.tables().get(0);
    }

    public Report tryToMaintain(Mode mode) {
        clock.advance(Duration.ofSeconds(1));
        return sinkwell.maintenance().run(mode, Instant.MAX);
    }

    /** The rows as texts, sorted, with | between the named columns. */
    public List<String> rows(String table, String... columns) {
        Dialect sql = warehouse().dialect();
        return query("SELECT "
                + Stream.of(columns).map(column -> "r." + sql.column(column)).collect(joining(", ")) + " FROM "
                + sql.table(table) + " AS r");
    }

    public List<String> current(String... columns) {
        return rows("public_t", columns);
    }

    public List<String> latest(String... columns) {
        return rows("public_t__latest", columns);
    }

    public List<String> log(String... columns) {
        return rows("public_t__changes", columns);
    }

    /** Each version's columns and then its interval, in seconds from {@link Event#START}. */
    public List<String> history(String... columns) {
        Dialect sql = warehouse().dialect();
        String seconds = Stream.of("_cdc_valid_from", "_cdc_valid_to")
                .map(end -> "CAST((" + sql.micros(end) + " - " + Event.START * 1000 + ") / 1000000 AS INT64)")
                .collect(joining(", "));
        return query("SELECT " + Stream.of(columns).map(sql::column).collect(joining(", ")) + ", " + seconds + " FROM "
                + sql.table("public_t__history"));
    }

    public List<String> query(String sql) {
        List<String> rows = new ArrayList<>();
        warehouse()
                .run(
                        sql,
                        Job.unhurried("test"),
                        row -> rows.add(row.values().values().stream()
                                .map(value -> value == null ? "NULL" : Json.plain(value))
                                .collect(joining("|"))));
        Collections.sort(rows);
        return rows;
    }

    /** The table's source columns, as "name TYPE". */
    public List<String> columns(String table) {
        return warehouse().describe(table).orElseThrow().columns().stream()
                .filter(column -> !column.name().startsWith("_cdc_"))
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    public List<String> letters() {
        if (bigQuery != null) {
            return bigQuery.objects("letters").values().stream()
                    .map(bytes -> new String(bytes, UTF_8))
                    .toList();
        }
        try (Stream<Path> files = Files.walk(folder)) {
            List<String> letters = new ArrayList<>();
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".letter")).toList()) {
                letters.add(new String(Files.readAllBytes(file), UTF_8));
            }
            return letters;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The SQL of the jobs that BigQuery is sent while the work runs. */
    public List<String> jobsOf(Runnable work) {
        int before = bigQuery.jobs().size();
        work.run();
        return bigQuery.jobs().stream()
                .skip(before)
                .map(job -> job.getConfiguration().getQuery().getQuery())
                .toList();
    }

    @Override
    public void close() {
        sinkwell.close();
        if (bigQuery != null) {
            bigQuery.close();
        }
    }
}
