package dev.sinkwell.ingest.route;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.DeclaredType;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.convert.Conversions;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChange.Action;
import dev.sinkwell.table.schema.TableChange;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Makes of a source's schema change what it means for one table: under the stored names, and with nothing hidden in it. */
public final class StoredSchemaChanges {
    /** Business events are stored once, so nothing changes their values. */
    private static final Set<Action> FOR_EVENTS = Set.of(Action.RENAME, Action.RETYPE, Action.UNSIGNED, Action.SWAP);

    private final Destinations destinations;
    private final Destination destination;
    private final TableSettings settings;
    private final TransformSettings transforms;

    public StoredSchemaChanges(Destinations destinations, Destination destination) {
        this.destinations = destinations;
        this.destination = destination;
        settings = destination.settings();
        transforms = settings.transforms();
    }

    public List<SchemaChange> of(TableChange sent) {
        SchemaChange change = sent.change();
        List<SchemaChange> stored = new ArrayList<>(forRows(sent));
        if (change.action() == Action.RENAMED_FROM && destinations.hideAny()) {
            stored.add(change.with(Action.HIDES_LIKE, change.column(), change.detail(), ""));
        }
        return stored;
    }

    /** All the columns that the statement gives the table, if any is hidden. */
    public List<String> declaredColumns(TableChange sent) {
        List<String> columns = sent.change().columnsCreated();
        boolean ofCopy = sent.change().ofCopy() || TableChange.originalOf(sent.table()) != null;
        return !ofCopy && columns.stream().anyMatch(transforms::hides) ? columns : List.of();
    }

    private List<SchemaChange> forRows(TableChange sent) {
        SchemaChange change = sent.change();
        if (!settings.eventId().isEmpty() && !FOR_EVENTS.contains(change.action())) {
            return List.of();
        }
        if (settings.hasFixedName() && TableChange.originalOf(sent.table()) != null) {
            // A migration tool's copy is no shard. What is done to it counts for its original, at the swap.
            return List.of();
        }
        return switch (change.action()) {
            case RENAME -> renamed(change);
            case ADD, ADD_DEFAULT, ADD_UNKNOWN, DROP, RETYPE, UNSIGNED -> ofColumn(change);
            case RENAMED_TO, RENAMED_FROM -> moved(sent.table(), change);
            // The truncate that this would become has no origin, so a shard's drop stays in doubt.
            case CREATE_TABLE -> settings.hasFixedName() && !change.ofCopy() ? List.of() : List.of(change);
            case SNAPSHOT -> List.of(change.with(Action.SNAPSHOT, "", "", ""));
            case COMMENT -> List.of();
            default -> List.of(change);
        };
    }

    private List<SchemaChange> renamed(SchemaChange change) {
        String old = transforms.storedName(change.column());
        String name = transforms.storedName(change.detail());
        List<SchemaChange> stored = new ArrayList<>();
        if (!old.equals(change.column()) || !name.equals(change.detail())) {
            stored.add(change.with(Action.ALIAS, change.column(), change.detail(), ""));
        }
        if (!old.equals(change.column()) && name.equals(change.detail())) {
            // The name that the settings give stays, and takes the rows that came before this statement did.
            stored.add(change.with(Action.RENAME, name, old, type(change)));
        } else if (!old.equals(name)) {
            stored.add(change.with(Action.RENAME, old, name, type(change)));
        }
        return stored;
    }

    private List<SchemaChange> ofColumn(SchemaChange change) {
        String column = change.column();
        if (transforms.adds(column) || transforms.treatment(column) == TransformSettings.Treatment.EXCLUDED) {
            return List.of();
        }
        String detail = change.detail();
        if (change.action() == Action.ADD_DEFAULT) {
            Object value = change.type().equals(Kind.BYTES.name())
                    ? Conversions.convert(detail, DeclaredType.of(ColumnType.of(Kind.BYTES)))
                    : detail;
            Object stored = value == null ? null : destinations.transforms().storedDefault(settings, column, value);
            detail = stored == null ? "" : Json.plain(stored);
        }
        return List.of(change.with(change.action(), transforms.storedName(column), detail, type(change)));
    }

    private String type(SchemaChange change) {
        if (change.type().isEmpty()) {
            return "";
        }
        return transforms.keeps(change.column()) ? change.type() : Kind.STRING.name();
    }

    /** Rows follow a name only between tables that take them alike. */
    private List<SchemaChange> moved(SourceTable table, SchemaChange change) {
        List<Destination> others = destinations.all(table.sibling(change.column(), change.detail()));
        if (others.isEmpty() && change.action() == Action.RENAMED_TO) {
            return List.of(change.with(Action.DROP_TABLE, "", "", ""));
        }
        Destination other = others.isEmpty() ? null : others.get(0);
        if (other != null && other.names().equals(destination.names())) {
            return List.of();
        }
        boolean alike = other != null
                && !other.isShared()
                && !destination.isShared()
                && others.size() == 1
                && destination
                        .configured()
                        .transforms()
                        .isLike(other.configured().transforms());
        return List.of(
                alike
                        ? change
                        : change.with(Action.UNREAD, "", "RENAME TABLE between tables whose settings differ", ""));
    }
}
