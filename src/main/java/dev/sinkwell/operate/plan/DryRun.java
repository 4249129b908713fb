package dev.sinkwell.operate.plan;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.ingest.SkipLog;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.schedule.TableSchedule;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.operate.verify.HidingCheck;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Counts;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.bigquery.BigQueryDialect;
import dev.sinkwell.warehouse.sql.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A load into an empty BigQuery dataset that stores nothing: no row, no table and no dead letter. */
public final class DryRun {
    private final Settings settings;
    private final Clock clock;
    private final RecordingWarehouse warehouse;
    private final Ingest ingest;
    private final Decoder decoder;
    private final ConnectorHints hints = new ConnectorHints();
    private final Map<String, Occurrences> setAside = new TreeMap<>();
    private final Set<String> tablesWithLetters = new HashSet<>();
    private Counts counts = Counts.NONE;

    /** {@code key} is for tables whose settings name none, or empty. */
    public DryRun(Settings settings, List<String> key, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        warehouse = new RecordingWarehouse(dialect(settings), Times.now(clock));
        decoder = Ingest.decoder(settings);
        ingest = new Ingest(
                settings,
                new Destinations(settings, new Transforms(settings), key),
                new LogWriter(warehouse, new DependencyHealth(), Clock.systemUTC()),
                all -> all.stream().map(this::note).toList(),
                new SkipLog(warehouse, clock),
                clock);
    }

    public void accept(Message message) {
        counts = counts.plus(ingest.accept(message));
        try { // A change no longer knows the schema that it came with.
            decoder.decode(message, hints);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "could not read " + message.transport().name() + ": " + e, e);
        }
    }

    public Counts counts() {
        return counts;
    }

    /** One for each reason for which records would be dead letters, and for each hidden name that matches nothing. */
    public List<String> warnings() {
        return Stream.concat(
                        setAside.entrySet().stream()
                                .flatMap(reason -> reason.getValue().told("would be set aside as " + reason.getKey())),
                        HidingCheck.warnings(settings, new Catalog(warehouse), tablesWithLetters).stream())
                .toList();
    }

    /** Runs maintenance for the first time, and says what it did. */
    public List<TablePlan> maintain(BillEstimate bill) {
        // This mode takes no backups, which would reach past the warehouse to a bucket.
        Report report =
                new Maintenance(warehouse, settings, clock, (table, from, to) -> false).run(Mode.NOW, Instant.MAX);
        Plans plans = new Plans(new Catalog(warehouse), settings);
        List<Plan> all = report.tables().stream()
                .map(table -> plans.read(Names.ofTable(table.table())).orElseThrow())
                .toList();
        List<TableSchedule> turns = bill.turns(all, settings.budget(), clock.instant());
        SampleDoubts doubts = new SampleDoubts(all, warehouse);
        return IntStream.range(0, all.size())
                .mapToObj(i -> new TableReading(all.get(i), report.tables().get(i), warehouse)
                        .describe(hints, doubts, turns.get(i), settings.budget()))
                .toList();
    }

    private synchronized String note(DeadLetter letter) {
        tablesWithLetters.add(letter.table());
        setAside.computeIfAbsent(letter.cause().reason().code(), unused -> new Occurrences())
                .add(letter.origin() + ": " + letter.cause().getMessage());
        return "a dead letter, were this a load";
    }

    /** The credentials are never asked for their project. */
    private static Dialect dialect(Settings settings) {
        return settings.isLocal()
                ? new BigQueryDialect("project", "dataset")
                : new BigQueryDialect(
                        requireNonNullElse(settings.bigQuery().project(), "project"),
                        settings.bigQuery().dataset());
    }
}
