package dev.sinkwell.config;

import dev.sinkwell.config.names.ColumnAliases;
import dev.sinkwell.config.names.NamePatterns;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.config.read.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The settings of one table, with their defaults. docs/settings.md says what each does. */
public final class TableSettings {
    public static final String EXPIRING_CURRENT_ROWS = "partition.expiration-days would drop current rows of a keyed"
            + " table; remove it, and trim the log with cleanup.after or log.partition.expiration-days";

    public enum History {
        NONE,
        ALL,
        CHANGES
    }

    public enum Deletes {
        HARD,
        SOFT
    }

    enum VanishedRows {
        REMOVE,
        KEEP
    }

    enum SchemaChanges {
        EVOLVE,
        STRICT
    }

    private final Values values;

    TableSettings(Values values) {
        this.values = values;
    }

    /** Empty for the warehouse's own. */
    public String dataset() {
        return values.get(Keys.TABLE_DATASET, "");
    }

    /** What the warehouse calls that dataset: nothing if it is its own. DuckDB keeps some names for itself. */
    public String datasetCalled(String name) {
        if (!Settings.isLocal(values)) {
            return name.equals(values.get(Keys.DATASET)) ? "" : name;
        }
        return name.equalsIgnoreCase("main")
                ? ""
                : name.matches("(?i)warehouse|temp|system|information_schema|pg_catalog") ? "source_" + name : name;
    }

    public String tableName() {
        return values.get(Keys.TABLE_NAME, dataset().contains("{schema}") ? "{table}" : "{schema}_{table}");
    }

    /** Whether several sources may write to the table, as shards do. */
    public boolean hasFixedName() {
        return !tableName().contains("{");
    }

    public boolean isExactlyOnce() {
        return new DeliverySettings(values).isExactlyOnce();
    }

    public LimitSettings limits() {
        return new LimitSettings(values);
    }

    public List<Instant> failovers() {
        return values.get(Keys.FAILOVERS, List.of());
    }

    /** Empty where the key is left to the events. */
    public List<String> key() {
        return values.get(Keys.KEY, List.of());
    }

    /** These settings, with the given key unless they name one. */
    public TableSettings orKey(List<String> key) {
        if (key.isEmpty() || !key().isEmpty()) {
            return this;
        }
        Values named = new Values();
        named.put(Keys.KEY, key, "--key");
        return new TableSettings(values.then(named));
    }

    /** These settings, with what they say of a column holding under its other names too. */
    public TableSettings following(ColumnAliases aliases) {
        Values more = new Values();
        more.put(TransformSettings.ALIASES, aliases, TransformSettings.ALIASES.name());
        return new TableSettings(values.then(more));
    }

    /** These settings, for a table whose rows come from that one. */
    public TableSettings hidingLike(TableSettings former) {
        return new TableSettings(former.transforms().hidingFor(transforms()).then(values));
    }

    public @Nullable String orderBy() {
        return values.get(Keys.ORDER_BY);
    }

    public boolean current() {
        return values.get(Keys.CURRENT, true);
    }

    public boolean softDeletes() {
        return values.get(Keys.DELETES) == Deletes.SOFT;
    }

    public boolean removesVanishedRows() {
        return values.get(Keys.VANISHED_ROWS) != VanishedRows.KEEP;
    }

    public @Nullable Duration tombstoneAge() {
        return values.get(Keys.TOMBSTONE_AGE);
    }

    public History history() {
        return values.get(Keys.HISTORY, History.NONE);
    }

    /** Empty where every column but {@code order-by} is tracked. */
    public List<String> tracked() {
        return values.get(Keys.TRACKED, List.of());
    }

    /** Empty unless the table holds business events. */
    public List<String> eventId() {
        return values.get(Keys.EVENT_ID, List.of());
    }

    public @Nullable String eventTime() {
        return values.get(Keys.EVENT_TIME);
    }

    public Duration dedupWindow() {
        return values.get(Keys.DEDUP_WINDOW, Duration.ofHours(24));
    }

    public boolean hasAutoInterval() {
        return values.get(Keys.INTERVAL, Optional.empty()).isEmpty();
    }

    /** The least time between two merges, which is none where the budget decides. */
    public Duration interval() {
        return values.get(Keys.INTERVAL, Optional.empty()).orElse(Duration.ZERO);
    }

    /** Null where cleanup is off. */
    public @Nullable Duration cleanupAfter() {
        return values.get(Keys.CLEANUP_AFTER);
    }

    /** Null leaves it to the warehouse. */
    public @Nullable Duration cleanupInterval() {
        return values.get(Keys.CLEANUP_INTERVAL);
    }

    public @Nullable String partitionColumn() {
        return values.get(Keys.LAYOUT.column());
    }

    /** The partition column, if naming it says that it holds times. */
    public @Nullable String partitionTimeColumn() {
        return values.get(Keys.LAYOUT.unit()) == LayoutSettings.Unit.RANGE ? null : partitionColumn();
    }

    public @Nullable String logPartitionColumn() {
        return values.get(Keys.LOG_LAYOUT.column());
    }

    public Map<String, DeclaredType> types() {
        Map<String, DeclaredType> declared = values.get(Keys.TYPES, Map.of());
        ColumnAliases aliases = transforms().aliases();
        if (aliases.isEmpty()) {
            return declared;
        }
        Map<String, DeclaredType> types = new LinkedHashMap<>(declared);
        declared.forEach((column, type) -> aliases.sameAs(column).forEach(name -> types.putIfAbsent(name, type)));
        return types;
    }

    public boolean strictSchema() {
        return values.get(Keys.SCHEMA_CHANGES) == SchemaChanges.STRICT;
    }

    /** Null where every record goes to the table's first version. */
    public @Nullable Route route() {
        Long version = values.get(Keys.ROUTE_VERSION);
        return version == null || version == 1
                ? null
                : new Route(
                        version.intValue(),
                        NamePatterns.glob(values.get(Keys.ROUTE_TOPIC, "*")),
                        values.get(Keys.ROUTE_ATTRIBUTES, Map.of()));
    }

    public TransformSettings transforms() {
        return new TransformSettings(values);
    }

    public BackupSettings backups() {
        return new BackupSettings(values);
    }

    public LayoutSettings layout() {
        return layout(Keys.LAYOUT);
    }

    public IntegerRanges partitionRanges() {
        return IntegerRanges.of(values);
    }

    public LayoutSettings logLayout() {
        return layout(Keys.LOG_LAYOUT);
    }

    private LayoutSettings layout(Keys.LayoutKeys keys) {
        return new LayoutSettings(
                keys.prefix(),
                values.get(keys.column()),
                values.get(keys.unit()),
                values.get(keys.expiration()),
                values.get(keys.cluster()));
    }

    /** Refuses settings that contradict each other. Those that depend on a column's type wait for the table. */
    void check(String scope) {
        backups().check(scope);
        if (values.get(Keys.ROUTE_VERSION) == null
                && (values.get(Keys.ROUTE_TOPIC) != null || values.get(Keys.ROUTE_ATTRIBUTES) != null)) {
            throw new SettingsException(
                    scope + ".route.version is not set; it accepts the number of the version to route to, such as 2");
        }
        if (!key().isEmpty() && eventId().isEmpty() && layout().expiration() != null) {
            throw new SettingsException(scope + "." + EXPIRING_CURRENT_ROWS);
        }
        layout().check(scope);
        logLayout().check(scope);
        IntegerRanges.check(values, scope);
    }
}
