package dev.sinkwell.config;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.Scopes;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.config.read.SettingsReader;
import dev.sinkwell.config.read.Values;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** All settings, checked. Flags override the environment, which overrides the file. */
public final class Settings {
    private static final String BIGQUERY = "bigquery";
    private static final String DEFAULT_FOLDER = ".sinkwell";

    /** What the command line can set. {@code others} has top-level settings by their keys. */
    public record Flags(@Nullable Path file, @Nullable String warehouse, Map<String, String> others) {
        public Flags(@Nullable Path file, @Nullable String warehouse) {
            this(file, warehouse, Map.of());
        }

        public static final Flags NONE = new Flags(null, null);
    }

    private final Scopes scopes;
    private final Values top;
    private final Map<String, String> environment;

    private boolean forCloud;

    private Settings(Scopes scopes, Map<String, String> environment) {
        this.environment = environment;
        this.scopes = scopes;
        this.top = scopes.top();
    }

    /** Reads the settings of a build that has the local warehouse, which is then the default. */
    public static Settings read(Flags flags, Map<String, String> environment) {
        Settings settings = parse(flags, environment);
        settings.check();
        return settings;
    }

    /** Reads the settings of a cloud build, where a folder would vanish with its instance. */
    public static Settings readForCloud(Flags flags, Map<String, String> environment) {
        Settings settings = parse(flags, environment);
        settings.top.put(Keys.WAREHOUSE, settings.top.get(Keys.WAREHOUSE, BIGQUERY), "sinkwell.warehouse");
        if (settings.isLocal()) {
            throw new SettingsException("sinkwell.warehouse accepts only bigquery in a cloud build");
        }
        settings.check();
        settings.required(Keys.BUCKET);
        settings.forCloud = true;
        return settings;
    }

    private static Settings parse(Flags flags, Map<String, String> environment) {
        SettingsReader reader = new SettingsReader(Keys.TOP_LEVEL, Keys.PER_TABLE, KafkaSettings::isProperty);
        Settings settings = new Settings(reader.read(flags.file(), environment), environment);
        if (flags.warehouse() != null) {
            settings.top.put(Keys.WAREHOUSE, flags.warehouse(), "--warehouse");
        }
        for (Key<?> key : Keys.TOP_LEVEL) {
            String value = flags.others().get(key.name());
            if (value != null) {
                settings.top.put(key, value, "--" + key.name().split("\\.", 2)[0]);
            }
        }
        return settings;
    }

    private void check() {
        if (!isLocal()) {
            required(Keys.DATASET);
        }
        auth().check();
        scopes().forEach((scope, table) -> table.check(scope));
    }

    public SourceSettings source() {
        return new SourceSettings(top);
    }

    /** The top-level transform settings. */
    public TransformSettings transforms() {
        return new TransformSettings(top);
    }

    /** The defaults, and each entry under {@code tables} over them, by the path that names them: for checks at start. */
    public Map<String, TableSettings> scopes() {
        Values defaults = top.then(scopes.defaults());
        Map<String, TableSettings> all = new LinkedHashMap<>(Map.of("sinkwell.defaults", new TableSettings(defaults)));
        scopes.tables()
                .forEach(
                        (name, values) -> all.put("sinkwell.tables." + name, new TableSettings(defaults.then(values))));
        return all;
    }

    /** Every dataset or bucket that some table's backups of this kind go to. */
    public List<String> backupPlaces(BackupSettings.Kind kind) {
        return scopes().values().stream()
                .flatMap(table -> table.backups().schedules().stream())
                .filter(schedule -> schedule.kind() == kind)
                .map(BackupSettings.Schedule::place)
                .distinct()
                .toList();
    }

    /** A variable of the environment that the settings were read from. */
    public @Nullable String variable(String name) {
        return environment.get(name);
    }

    public boolean isLocal() {
        return isLocal(top);
    }

    static boolean isLocal(Values values) {
        return !BIGQUERY.equals(values.get(Keys.WAREHOUSE));
    }

    /** The local warehouse's folder. */
    public Path folder() {
        return Path.of(isLocal() ? top.get(Keys.WAREHOUSE, DEFAULT_FOLDER) : DEFAULT_FOLDER);
    }

    public BigQuerySettings bigQuery() {
        URI endpoint = top.get(Keys.ENDPOINT, URI.create("https://bigquery.googleapis.com/"));
        return new BigQuerySettings(
                top.get(Keys.PROJECT),
                required(Keys.DATASET),
                top.get(Keys.LOCATION),
                top.get(Keys.JOB_PROJECT),
                top.get(Keys.RESERVATION),
                top.get(Keys.MAXIMUM_BYTES_BILLED),
                top.get(Keys.LABELS, Map.of()),
                retryFor(),
                isExactlyOnce(),
                endpoint,
                top.get(Keys.WRITE_ENDPOINT, URI.create("https://bigquerystorage.googleapis.com/")));
    }

    public DeliverySettings delivery() {
        return new DeliverySettings(top);
    }

    public boolean isExactlyOnce() {
        return delivery().isExactlyOnce();
    }

    /** How long a passing fault of a Google service is retried within one call. */
    public Duration retryFor() {
        return top.get(Keys.RETRY_FOR, Duration.ofSeconds(30));
    }

    public @Nullable String deadLetterBucket() {
        return top.get(Keys.BUCKET);
    }

    public Path deadLetterFolder() {
        return Path.of(top.get(Keys.FOLDER, folder().resolve("dead-letters").toString()));
    }

    /** Null in a cloud build, where a key would vanish with its instance. Otherwise it lasts as long as the letters. */
    public @Nullable Path deadLetterKeyFile() {
        Path beside = isLocal() || top.get(Keys.FOLDER) == null ? folder() : deadLetterFolder();
        return forCloud ? null : beside.resolve("dead-letters.key");
    }

    public AuthSettings auth() {
        return new AuthSettings(top);
    }

    public StorageSettings storage() {
        return new StorageSettings(top);
    }

    public PubSubSettings pubSub() {
        return new PubSubSettings(top);
    }

    public KafkaSettings kafka() {
        return new KafkaSettings(top, environment);
    }

    public SyncSettings sync() {
        return new SyncSettings(top);
    }

    public URI storageEndpoint() {
        return top.get(Keys.STORAGE_ENDPOINT, URI.create("https://storage.googleapis.com/"));
    }

    /** How many tables are maintained side by side. */
    public int parallelism() {
        return top.get(Keys.PARALLELISM, 8L).intValue();
    }

    /** How long a maintenance request may take; the default fits Cloud Scheduler's three minutes. */
    public Duration maintenanceDeadline() {
        return top.get(Keys.DEADLINE, Duration.ofSeconds(170));
    }

    /** The bytes that maintenance may be billed in a month. A reservation is not billed by bytes, and so has none. */
    public OptionalLong budget() {
        Optional<Long> bytes = top.get(Keys.BUDGET, Optional.of(8L << 40));
        return bytes.isEmpty() || top.get(Keys.RESERVATION) != null
                ? OptionalLong.empty()
                : OptionalLong.of(bytes.get());
    }

    public TableSettings table(SourceTable source) {
        return table(source, 1);
    }

    public TableSettings table(SourceTable source, int version) {
        return new TableSettings(new TableEntries(scopes).of(source, version));
    }

    /** Empty where no column of any table is hidden. */
    public List<HidingEntry> hidingEntries() {
        return new TableEntries(scopes).hidingEntries();
    }

    private <T> T required(Key<T> key) {
        return top.required(key);
    }
}
