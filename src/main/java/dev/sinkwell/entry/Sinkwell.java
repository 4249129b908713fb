package dev.sinkwell.entry;

import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.LetterKeys;
import dev.sinkwell.deadletter.LetterWriter;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.ingest.SkipLog;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.LocalWarehouses;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.BigQueryWarehouse;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** The application, put together from its settings. Nothing is connected or opened until it is first used. */
public final class Sinkwell implements AutoCloseable {
    private final Settings settings;
    private final Warehouse warehouse;
    private final Clock clock;
    private final Transforms transforms;
    private final SkipLog skips;
    private final DependencyHealth appends = new DependencyHealth();
    private final DependencyHealth deadLetters = new DependencyHealth();

    public Sinkwell(Settings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        Decoder.check(settings);
        transforms = new Transforms(settings);
        warehouse = settings.isLocal()
                ? LocalWarehouses.inThisBuild().orElseThrow().open(settings.folder())
                : new BigQueryWarehouse(settings.bigQuery(), clock);
        skips = new SkipLog(warehouse, clock);
    }

    /** Reads the settings as this build needs them. */
    public static Sinkwell start(Settings.Flags flags, Map<String, String> environment) {
        return new Sinkwell(
                isCloudBuild() ? Settings.readForCloud(flags, environment) : Settings.read(flags, environment),
                Clock.systemUTC());
    }

    public static boolean isCloudBuild() {
        return LocalWarehouses.inThisBuild().isEmpty();
    }

    /** Checks what only ingestion needs, and loads its libraries while the server starts. It calls no service. */
    public void prepareToServe() {
        transforms.requireSecret();
        new LetterKeys(settings).check();
        if (warehouse instanceof BigQueryWarehouse bigQuery) {
            Thread thread = new Thread(bigQuery::warmUp, "warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    public Settings settings() {
        return settings;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    /** A way in, with caches of its own. {@code key} is for tables whose settings name none, or empty. */
    public Ingest newIngest(List<String> key) {
        return newIngest(key, new LetterWriter(new DeadLetters(settings), deadLetters));
    }

    public Ingest newIngest(List<String> key, DeadLetterStore letters) {
        new LetterKeys(settings).check();
        return new Ingest(
                settings,
                new Destinations(settings, transforms, key),
                new LogWriter(warehouse, appends, clock),
                letters,
                skips,
                clock);
    }

    public Maintenance maintenance() {
        return new Maintenance(
                warehouse,
                settings,
                clock,
                (table, from, to) -> new DeadLetters(settings).anyBetween(table.table(), from, to));
    }

    public SkipLog skips() {
        return skips;
    }

    public DependencyHealth appends() {
        return appends;
    }

    public DependencyHealth deadLetters() {
        return deadLetters;
    }

    @Override
    public void close() {
        skips.close();
        warehouse.close();
    }
}
