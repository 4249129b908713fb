package dev.sinkwell.ingest.route;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.ingest.key.RowKeys;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChanges;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** A table that one source's changes go to, and what is done to them on the way. */
public final class Destination {
    /** How long a statement that another instance has had may go unnoticed, where it could hide a column. */
    private static final Duration REREAD_AFTER = Duration.ofMinutes(1);

    private final Names names;
    private final SourceTable source;
    private final TableSettings configured;
    private final Destinations destinations;
    private final boolean shared;
    private final IncidentSigns signs = new IncidentSigns();
    private final AtomicBoolean neverSeenSaid = new AtomicBoolean();
    private volatile List<String> checkedKey = List.of();

    private volatile Preparation preparation;
    private volatile Map<String, String> schemaComments = Map.of();
    private volatile boolean fedBySync;
    private volatile long readAt = System.nanoTime();
    private List<SchemaChange> formerNames = List.of();
    private SchemaChanges ofOriginal = SchemaChanges.NONE;
    private SchemaChanges awaited = SchemaChanges.NONE;

    Destination(Names names, SourceTable source, TableSettings settings, Destinations destinations) {
        this.names = names;
        this.source = source;
        this.destinations = destinations;
        configured = settings;
        preparation = new Preparation(source, settings, destinations.transforms());
        shared = !settings.tableName().contains("{") || names.version() > 1;
    }

    public Names names() {
        return names;
    }

    public TableSettings settings() {
        return preparation.settings;
    }

    public IncidentSigns signs() {
        return signs;
    }

    /** Sources share a table only where the settings say so: by a {@code table-name} without placeholders, or a route. */
    public boolean isShared() {
        return shared;
    }

    /** False for a source whose name only clashes with that of the table's owner. */
    public boolean admits(SourceTable other, Mapping mapping) {
        return admits(other, mapping.owner());
    }

    private boolean admits(SourceTable other, Mapping.Owner owner) {
        return shared || owner.source().equals(other);
    }

    /** Whether a tentative tombstone deletes here: only plain rows of its source have no delete event before it. */
    public boolean takesTombstones(Mapping.Owner owner, SourceTable source) {
        return owner.plain() && admits(source, owner);
    }

    public void checkKey(List<String> key) {
        if (!key.equals(checkedKey)) {
            RowKeys.checkNotErased(key, settings());
            checkedKey = key;
        }
    }

    /** Commands report this with the nearest name, but a service has only its log. */
    public void noteNeverSeen(List<String> hiddenColumns) {
        if (!hiddenColumns.isEmpty() && !neverSeenSaid.getAndSet(true)) {
            Log.warnInService(names.table() + " has had no column " + Json.write(hiddenColumns)
                    + " to mask, hash or exclude; check the spelling with sinkwell doctor");
        }
    }

    public boolean anyTableHides() {
        return destinations.hideAny();
    }

    public boolean wouldKeepUnderAnotherName(String column) {
        return destinations.ofEveryTable().keeps(column);
    }

    /** Whether a row's schema has comments, and others than were last {@linkplain #noteComments noted}. */
    public boolean areNewComments(Map<String, String> comments) {
        return !comments.isEmpty() && !comments.equals(schemaComments);
    }

    public void noteComments(Map<String, String> comments) {
        schemaComments = comments;
    }

    public Preparation preparation() {
        return preparation;
    }

    /** Has the settings follow these renames from now on. */
    public synchronized Preparation following(SchemaChanges changes, Catalog catalog) {
        List<SchemaChange> former = changes.of(SchemaChange.Action.HIDES_LIKE);
        SchemaChanges original =
                anyTableHides() ? destinations.hiding().ofOriginal(source, catalog) : SchemaChanges.NONE;
        if (!settings().transforms().aliases().equals(changes.aliases())
                || !former.equals(formerNames)
                || !original.equals(ofOriginal)) {
            preparation = new Preparation(source, settingsAfter(changes, catalog), destinations.transforms());
            formerNames = former;
            ofOriginal = original;
        }
        return preparation;
    }

    /** The settings as renames of columns leave them, hiding also what the table's former names hid. */
    public TableSettings settingsAfter(SchemaChanges changes, Catalog catalog) {
        return destinations.hiding().after(source, configured, changes, catalog);
    }

    /** The settings before any rename. */
    TableSettings configured() {
        return configured;
    }

    /** True once a minute, for a table whose columns a statement could hide. */
    public boolean isDueForReading() {
        boolean due =
                mayHaveStatements() && destinations.hideAny() && System.nanoTime() - readAt > REREAD_AFTER.toNanos();
        if (due) {
            readAt = System.nanoTime();
        }
        return due;
    }

    /** Keeps schema changes for the log that this instance may make. Maintenance finds them otherwise. */
    public synchronized void await(List<SchemaChange> changes, Catalog catalog) {
        awaited = awaited.with(changes, "");
        following(awaited, catalog);
    }

    /** The mapping with the schema changes that came before its log. */
    public synchronized Mapping withAwaited(Mapping mapping, boolean stored) {
        Mapping known = awaited.all().isEmpty() || mapping.schemaChanges().abridged()
                ? mapping
                : mapping.withSchemaChanges(awaited.all(), shared);
        if (stored && known.equals(mapping)) {
            awaited = SchemaChanges.NONE;
        }
        return known;
    }

    void noteSync() {
        fedBySync = true;
    }

    /** Sync sends them, and so may MySQL, which names no schema but its database. */
    public boolean mayHaveStatements() {
        return fedBySync || source.mayBeMySql();
    }
}
