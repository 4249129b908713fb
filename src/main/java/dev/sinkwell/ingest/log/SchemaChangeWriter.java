package dev.sinkwell.ingest.log;

import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.warehouse.TableChangedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stores schema changes: first where maintenance finds them for a log that is made later, and only then in the mapping of
 * a log that exists. So none falls between the two, and none makes a log.
 */
final class SchemaChangeWriter {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Catalog catalog;

    SchemaChangeWriter(Catalog catalog) {
        this.catalog = catalog;
    }

    void write(Map<Destination, List<SchemaChange>> changes) {
        Map<String, List<SchemaChange>> byLog = new LinkedHashMap<>();
        changes.forEach(
                (destination, its) -> byLog.computeIfAbsent(destination.names().log(), unused -> new ArrayList<>())
                        .addAll(its));
        catalog.schemaChanges().append(byLog);
        changes.forEach(this::addToMapping);
    }

    private void addToMapping(Destination destination, List<SchemaChange> changes) {
        if (!Retries.within(PATIENCE).until(() -> tryToAdd(destination, changes))) {
            throw new TableChangedException(destination.names().log());
        }
    }

    /** False where another writer came first. */
    private boolean tryToAdd(Destination destination, List<SchemaChange> changes) {
        LogTable log = catalog.read(destination.names());
        Mapping mapping = log.mapping();
        if (mapping != null) {
            Mapping changed = log.upgraded(mapping).withSchemaChanges(changes, destination.isShared());
            List<SchemaChange> exposed = exposed(destination, mapping, changed, changes);
            if (!exposed.isEmpty()) {
                catalog.schemaChanges().append(Map.of(destination.names().log(), exposed));
                changed = changed.withSchemaChanges(exposed, destination.isShared());
            }
            if (changed.equals(mapping) || catalog.save(log, changed, destination.settings())) {
                destination.following(changed.schemaChanges(), catalog);
                return true;
            }
        } else if (catalog.schemaChanges().keepRenames(destination.names().log(), changes)) {
            destination.await(changes, catalog);
            return true;
        }
        return false;
    }

    /** The columns that rows have brought in clear, because they overtook the rename which hides them. */
    private List<SchemaChange> exposed(
            Destination destination, Mapping before, Mapping after, List<SchemaChange> changes) {
        SchemaChange rename = changes.stream()
                .filter(change -> change.action().bearsOnSettings())
                // Another table had this name, and the stored rows may all be its own.
                .filter(change ->
                        change.action() != Action.HIDES_LIKE || !before.shapes().hadRowsBefore(change.at()))
                .findFirst()
                .orElse(null);
        if (rename == null) {
            return List.of();
        }
        TransformSettings was =
                destination.settingsAfter(before.schemaChanges(), catalog).transforms();
        TransformSettings now =
                destination.settingsAfter(after.schemaChanges(), catalog).transforms();
        return before.columns().stream()
                .filter(column -> !column.slots().isEmpty())
                .map(SourceColumn::source)
                .filter(column -> was.keeps(was.sourceName(column))
                        && !now.keeps(was.sourceName(column))
                        && !hadAnotherColumn(column, after))
                .map(column -> rename.with(Action.EXPOSED, column, "", ""))
                .toList();
    }

    private static boolean hadAnotherColumn(String name, Mapping mapping) {
        return mapping.schemaChanges().all().stream()
                .anyMatch(change -> (change.action() == Action.DROP || change.action() == Action.RENAME)
                        && change.column().equalsIgnoreCase(name));
    }
}
