package dev.sinkwell.maintain.plan;

import dev.sinkwell.config.TableSettings;
import dev.sinkwell.maintain.timeline.Epochs;
import dev.sinkwell.maintain.timeline.Removal;
import dev.sinkwell.maintain.timeline.Sample;
import dev.sinkwell.maintain.timeline.Timeline;
import dev.sinkwell.table.Identity;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.table.VisibleColumn;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.value.Json;
import dev.sinkwell.warehouse.sql.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What one table should look like now, from its stored mapping and timeline, and its settings. */
public record Plan(Names names, Mapping mapping, TableSettings settings, Identity identity, Timeline timeline) {
    /** The versions' column for a change's origin, in a table that shards share. */
    public static final String SHARD = "_cdc_shard";

    public Plan(Names names, Mapping mapping, TableSettings settings) {
        this(names, mapping, settings, Identity.of(mapping, settings), Timeline.NONE);
    }

    public Plan with(Timeline other) {
        return new Plan(names, mapping, settings, identity, other);
    }

    /** Whether the log holds evidence for a timeline, and the table has an order that it could change. */
    public boolean takesSamples() {
        return isKeyed() && !mapping.signs().isEmpty();
    }

    /** Whether ingest has seen a sign of an incident that no run has looked into. */
    public boolean hasNewSign() {
        return takesSamples() && !String.join(" ", mapping.signs()).equals(timeline.mark());
    }

    public boolean removesVanishedRows() {
        return isKeyed() && settings.removesVanishedRows();
    }

    /** For plain records a failover only marks a change of {@code order-by}, which ingest has to know beforehand. */
    public Epochs epochs() {
        return isKeyed() && !mapping.owner().plain()
                ? new Epochs(settings.failovers(), timeline.boundaries())
                : new Epochs(List.of(), List.of());
    }

    /** In the order of their tokens. */
    public List<Removal> removals() {
        Stream<Removal> snapshots = timeline.snapshots().stream()
                .filter(snapshot -> removesVanishedRows() && snapshot.removes())
                .map(snapshot -> Removal.of(snapshot, epochs()));
        Stream<Removal> truncates = mapping.schemaChanges().of(SchemaChange.Action.TRUNCATE).stream()
                .filter(truncate -> truncatesByShard())
                .map(truncate -> Removal.ofTruncate(truncate.at(), epochs()));
        return Stream.concat(snapshots, truncates)
                .sorted(Comparator.comparing(Removal::token))
                .toList();
    }

    /** The name of the connector behind one of the log's origins; empty where the events give none. */
    public String connectorOf(String origin) {
        return Sample.connectorOf(origin.isEmpty() ? mapping.owner().source().asJson() : origin);
    }

    public boolean isKeyed() {
        return identity.basis() == Identity.Basis.KEY;
    }

    public boolean hasHistory() {
        return isKeyed() && settings.history() != TableSettings.History.NONE;
    }

    /** Whether there is a current table that rows can leave. */
    public boolean hasDeletes() {
        return isKeyed() && settings.current();
    }

    /** Whether updates' old keys are worked out from the log, since ingest may not have known this key. */
    public boolean readsOldValues() {
        return isKeyed() && mapping.isRekeyed();
    }

    /** The rows of a table's old name are copied again, with their tokens, when more is learnt of their columns. */
    public boolean hasRecopiedRows() {
        return !mapping.schemaChanges().of(SchemaChange.Action.RENAMED_FROM).isEmpty();
    }

    /** Whether any table is filled from the log. */
    public boolean isMerged() {
        return settings.current() || hasHistory();
    }

    /** The same, given that the log has rows that can be told apart. */
    public boolean hasTables() {
        return !tables().isEmpty();
    }

    /** The tables that are filled from the log. */
    public List<String> tables() {
        List<String> tables = new ArrayList<>();
        if (settings.current()) {
            tables.addAll(isKeyed() ? List.of(names.table(), names.tombstones()) : List.of(names.table()));
        }
        if (hasHistory()) {
            tables.add(names.versions());
        }
        return keyColumns().isEmpty() ? List.of() : tables;
    }

    public List<VisibleColumn> keyColumns() {
        if (identity.basis() != Identity.Basis.RECORD) {
            return mapping.visible(identity.columns());
        }
        SourceColumn none = new SourceColumn("", "", List.of(), Set.of());
        return List.of(new VisibleColumn(Meta.RECORD_ID, none, List.of(Meta.RECORD_ID)));
    }

    /** Whether a schema change may concern only some of the rows. */
    public boolean hasShards() {
        return settings.hasFixedName() && (!mapping.signs().isEmpty() || mapping.hasSeveralSources());
    }

    /** Whether a truncate is one of the {@link #removals}, and the statements pass over the log's own. */
    public boolean truncatesByShard() {
        return isKeyed() && mapping.hasSeveralSources();
    }

    public boolean isKey(SourceColumn column) {
        return identity.columns().stream()
                .anyMatch(name -> mapping.currentName(name).equals(mapping.currentName(column.source())));
    }

    /** The start of the tokens at a place. */
    public String placeOf(Place place) {
        String position = mapping.shapes().positionOf(place);
        return epochs().of(place.origin(), place.read(), place.time(), position) + "." + position + ".";
    }

    /** Where the source's table was made again, or gave its rows to another name. */
    public List<Place> truncates() {
        return isKeyed() ? mapping.schemaChanges().truncates(mapping.shapes()::hadRowsBefore) : List.of();
    }

    /** Whether some column shows anything but what was sent. */
    public boolean followsSchemaChanges() {
        return !mapping.visible().equals(mapping.asSent());
    }

    /** The columns that the versions store. Only the key follows schema changes there; the history view does the rest. */
    public List<VisibleColumn> versionsAsSent() {
        List<VisibleColumn> keys = keyColumns();
        Set<VisibleColumn> columns = new LinkedHashSet<>();
        for (VisibleColumn sent : mapping.asSent()) {
            if (isKey(sent.source())) {
                columns.addAll(mapping.visible(List.of(sent.source().source())));
            } else if (keys.stream()
                    .noneMatch(key -> key.column().isNamed(sent.column().name()))) {
                columns.add(sent);
            }
        }
        columns.addAll(keys);
        if (hasShards()) {
            columns.add(new VisibleColumn(
                    new Column(SHARD, ColumnType.STRING),
                    new SourceColumn("", "", List.of(), Set.of()),
                    List.of(Meta.SOURCE)));
        }
        return List.copyOf(columns);
    }

    private String schemaChanges() {
        List<Object> parts = new ArrayList<>(truncates());
        Set<VisibleColumn> asSent = Set.copyOf(mapping.asSent());
        mapping.visible().stream()
                .filter(column -> !asSent.contains(column))
                .forEach(column -> parts.add(List.of(column.column(), column.value(), column.unsigned())));
        return parts.isEmpty()
                ? ""
                : Hashes.of(parts.toString() + mapping.shapes().areByTransaction());
    }

    /** The settings that the merged rows depend on. When it changes, every key is worked out again. */
    public String recipe() {
        List<String> parts = new ArrayList<>();
        parts.add(settings.current() ? "current" : "log-only");
        if (isKeyed() && settings.softDeletes()) {
            parts.add("soft-deletes");
        }
        if (hasHistory()) {
            parts.add(
                    settings.tracked().isEmpty()
                            ? "history of all but " + Json.write(settings.orderBy())
                            : "history of " + Json.write(new TreeSet<>(settings.tracked())));
        }
        if (isKeyed() && mapping.hasPartialUpdates()) {
            // A merged row does not say that it left out a column which came later; its change in the log does.
            parts.add("partial updates of " + mapping.columns().size() + " columns");
        }
        String schema = schemaChanges();
        if (!schema.isEmpty()) {
            parts.add("schema changes (" + schema + ")");
        }
        parts.addAll(Recipes.parts(epochs(), removals()));
        return String.join(", ", parts);
    }

    public List<Column> currentColumns() {
        return isKeyed()
                ? with(
                        mapping.visible(),
                        Meta.ORDER_TOKEN,
                        Meta.SOURCE_TS,
                        Meta.DELETED,
                        Meta.ISSUES,
                        Meta.UNCHANGED,
                        Meta.MERGED_AT)
                : with(
                        mapping.visible(),
                        Meta.ORDER_TOKEN,
                        Meta.SOURCE_TS,
                        Meta.ISSUES,
                        Meta.RECORD_ID,
                        Meta.MERGED_AT);
    }

    public List<Column> tombstoneColumns() {
        return with(keyColumns(), Meta.ORDER_TOKEN, Meta.SOURCE_TS, Meta.MERGED_AT);
    }

    public List<Column> versionColumns() {
        List<Column> columns = new ArrayList<>(with(
                versionsAsSent(),
                Meta.OP,
                Meta.DELETED,
                Meta.ORDER_TOKEN,
                Meta.SOURCE_TS,
                Meta.ISSUES,
                Meta.UNCHANGED,
                Meta.RECORD_ID,
                new Column("_cdc_valid_from", ColumnType.TIMESTAMP),
                new Column("_cdc_valid_to", ColumnType.TIMESTAMP),
                new Column("_cdc_changed", ColumnType.BOOL),
                new Column("_cdc_changed_until", ColumnType.TIMESTAMP),
                Meta.MERGED_AT));
        if (mapping.hasPartialUpdates()) {
            columns.add(new Column("_cdc_partial", ColumnType.STRING));
        }
        return columns;
    }

    /** As {@code view-history.sql} selects them. */
    public List<String> historyColumnNames() {
        return Stream.concat(
                        with(mapping.visible(), Meta.OP, Meta.ORDER_TOKEN, Meta.SOURCE_TS, Meta.ISSUES, Meta.MERGED_AT)
                                .stream()
                                .map(Column::name),
                        Stream.of("_cdc_valid_from", "_cdc_valid_to", "_cdc_is_current"))
                .toList();
    }

    private static List<Column> with(List<VisibleColumn> columns, Column... own) {
        return Stream.concat(columns.stream().map(VisibleColumn::column), Stream.of(own))
                .toList();
    }
}
