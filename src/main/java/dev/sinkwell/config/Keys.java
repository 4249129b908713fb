package dev.sinkwell.config;

import dev.sinkwell.config.read.Key;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every setting. The names are a promise to users: add to them, and never rename one. */
public final class Keys {
    private static final int ANY = Integer.MAX_VALUE;
    private static final String PROJECT_ID = "([a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*";

    static final Key<String> WAREHOUSE = Key.text("warehouse", "bigquery, or a folder", ".+");
    static final Key<String> PROJECT = Key.text("bigquery.project", "a Google Cloud project id", PROJECT_ID);
    static final Key<String> JOB_PROJECT = Key.text("bigquery.job-project", "a Google Cloud project id", PROJECT_ID);
    static final Key<String> RESERVATION = Key.text(
            "bigquery.reservation",
            "projects/PROJECT/locations/LOCATION/reservations/NAME",
            "projects/" + PROJECT_ID + "/locations/[\\w-]+/reservations/[\\w-]+");
    static final Key<String> DATASET =
            Key.text("bigquery.dataset", "a name of letters, digits and underscores", "\\w{1,1024}");
    static final Key<String> LOCATION =
            Key.text("bigquery.location", "a location such as EU or us-east1", "[A-Za-z][A-Za-z0-9-]+");
    static final Key<Long> MAXIMUM_BYTES_BILLED = Key.count("bigquery.maximum-bytes-billed", 1L << 59);
    static final Key<Map<String, String>> LABELS = Key.labels("bigquery.labels");
    static final Key<Duration> RETRY_FOR = Key.duration("bigquery.retry-for");
    static final Key<URI> ENDPOINT = Key.endpoint("bigquery.endpoint");
    static final Key<URI> WRITE_ENDPOINT = Key.endpoint("bigquery.write-endpoint");
    static final Key<String> BUCKET =
            Key.text("dead-letters.bucket", "a bucket's name, without gs://", "[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]");
    static final Key<String> FOLDER = Key.text("dead-letters.folder", "a folder", ".+");
    static final Key<URI> STORAGE_ENDPOINT = Key.endpoint("storage.endpoint");
    static final Key<Long> PARALLELISM = Key.count("maintenance.parallelism", 64);
    static final Key<Duration> DEADLINE = Key.duration("maintenance.deadline");
    static final Key<Optional<Long>> BUDGET = Key.size(
                    "maintenance.budget", "the bytes billed in a month, such as 8TiB (about $50) or 500GiB")
            .or("none");

    static final Key<String> TABLE_NAME = Key.text(
            "table-name",
            "letters, digits, _ and -, with any of {server}, {database}, {schema} and {table}",
            "([\\p{L}\\p{N}_-]|\\{(server|database|schema|table)})+");
    static final Key<String> TABLE_DATASET = Key.text(
            "dataset",
            "letters, digits and _, with any of {server}, {database}, {schema} and {table}",
            "(\\w|\\{(server|database|schema|table)})+");
    static final Key<List<Instant>> FAILOVERS = Key.instants("failovers");
    static final Key<List<String>> KEY = Key.columns("key", 1, ANY);
    static final Key<String> ORDER_BY = Key.column("order-by");
    static final Key<Boolean> CURRENT = Key.flag("current");
    static final Key<TableSettings.Deletes> DELETES = Key.choice("deletes", TableSettings.Deletes.class);
    static final Key<TableSettings.VanishedRows> VANISHED_ROWS =
            Key.choice("vanished-rows", TableSettings.VanishedRows.class);
    static final Key<Duration> TOMBSTONE_AGE = Key.duration("tombstone-age");
    static final Key<TableSettings.History> HISTORY = Key.choice("history", TableSettings.History.class);
    static final Key<List<String>> TRACKED = Key.columns("tracked", 1, ANY);
    static final Key<List<String>> EVENT_ID = Key.columns("event-id", 1, ANY);
    static final Key<String> EVENT_TIME = Key.column("event-time");
    static final Key<Duration> DEDUP_WINDOW = Key.duration("dedup-window");
    static final Key<Optional<Duration>> INTERVAL = Key.duration("interval").or("auto");
    static final Key<Duration> CLEANUP_AFTER = Key.duration("cleanup.after");
    static final Key<Duration> CLEANUP_INTERVAL = Key.duration("cleanup.interval");
    static final Key<Map<String, DeclaredType>> TYPES = DeclaredType.key("types");
    static final Key<TableSettings.SchemaChanges> SCHEMA_CHANGES =
            Key.choice("schema-changes", TableSettings.SchemaChanges.class);
    static final Key<Long> ROUTE_VERSION = Key.count("route.version", 9999);
    static final Key<String> ROUTE_TOPIC =
            Key.text("route.topic", "a topic's, subscription's or file's name, or a glob", ".+");
    static final Key<Map<String, String>> ROUTE_ATTRIBUTES =
            new Key<>("route.attributes", "attributes with their values, as in {schema: v2}", Key::pairs);
    static final LayoutKeys LAYOUT = LayoutKeys.under("");
    static final LayoutKeys LOG_LAYOUT = LayoutKeys.under("log.");

    /** The table name, the failovers and vanished rows concern a whole source, so they may stand at the top as well as with a table. */
    public static final List<Key<?>> TOP_LEVEL = Stream.of(
                    List.<Key<?>>of(
                            WAREHOUSE,
                            PROJECT,
                            DATASET,
                            LOCATION,
                            JOB_PROJECT,
                            RESERVATION,
                            MAXIMUM_BYTES_BILLED,
                            LABELS,
                            RETRY_FOR,
                            ENDPOINT,
                            WRITE_ENDPOINT,
                            BUCKET,
                            FOLDER,
                            STORAGE_ENDPOINT,
                            PARALLELISM,
                            DEADLINE,
                            BUDGET,
                            TABLE_NAME,
                            FAILOVERS,
                            VANISHED_ROWS),
                    DeliverySettings.TOP_LEVEL,
                    LimitSettings.TOP_LEVEL,
                    SourceSettings.TOP_LEVEL,
                    StorageSettings.TOP_LEVEL,
                    AuthSettings.TOP_LEVEL,
                    BackupSettings.KEYS,
                    PubSubSettings.TOP_LEVEL,
                    KafkaSettings.TOP_LEVEL,
                    SyncSettings.TOP_LEVEL,
                    TransformSettings.TOP_LEVEL)
            .flatMap(List::stream)
            .toList();

    public static final List<Key<?>> PER_TABLE = Stream.of(
                    List.<Key<?>>of(
                            TABLE_DATASET,
                            TABLE_NAME,
                            FAILOVERS,
                            KEY,
                            ORDER_BY,
                            CURRENT,
                            DELETES,
                            VANISHED_ROWS,
                            TOMBSTONE_AGE,
                            HISTORY,
                            TRACKED,
                            EVENT_ID,
                            EVENT_TIME,
                            DEDUP_WINDOW,
                            INTERVAL,
                            CLEANUP_AFTER,
                            CLEANUP_INTERVAL,
                            TYPES,
                            SCHEMA_CHANGES,
                            ROUTE_VERSION,
                            ROUTE_TOPIC,
                            ROUTE_ATTRIBUTES),
                    LAYOUT.all(),
                    IntegerRanges.KEYS,
                    LOG_LAYOUT.all(),
                    BackupSettings.KEYS,
                    TransformSettings.PER_TABLE)
            .flatMap(List::stream)
            .toList();

    record LayoutKeys(
            String prefix,
            Key<String> column,
            Key<LayoutSettings.Unit> unit,
            Key<Duration> expiration,
            Key<List<String>> cluster) {

        static LayoutKeys under(String prefix) {
            return new LayoutKeys(
                    prefix,
                    Key.column(prefix + "partition.column"),
                    Key.choice(prefix + "partition.type", LayoutSettings.Unit.class),
                    Key.days(prefix + "partition.expiration-days"),
                    Key.columns(prefix + "cluster", 0, 4));
        }

        List<Key<?>> all() {
            return List.of(column, unit, expiration, cluster);
        }
    }

    private Keys() {}
}
