package dev.sinkwell.ingest.row;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.ingest.key.RenamedKeys;
import dev.sinkwell.ingest.key.RowKeys;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.TableClash;
import dev.sinkwell.value.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses a change that does not belong in a table, or whose key or order does not agree with the table's. */
final class ChangeValidator {
    private final ColumnAssigner assigner;
    private final TableSettings settings;
    private final Destination destination;

    /** The last key, and the mapping that it holds for. */
    private List<String> key = List.of();

    private @Nullable Mapping keyed;

    ChangeValidator(ColumnAssigner assigner, Destination destination) {
        this.assigner = assigner;
        this.settings = destination.settings();
        this.destination = destination;
    }

    /** The key by which the change is stored, which the table remembers from then on; empty if it has none. */
    List<String> keyFor(Change change) {
        checkOwner(change.table());
        Mapping mapping = RenamedKeys.shownBy(change, assigner.mapping());
        boolean renamed = mapping.hasRenames();
        if (change.key() != null || !mapping.equals(keyed)) {
            Mapping.StoredKey stored = mapping.key();
            assigner.use(mapping.withKey(RowKeys.resolve(
                    change,
                    renamed
                            ? new Mapping.StoredKey(RenamedKeys.asIn(change, stored.columns(), mapping), stored.named())
                            : stored,
                    settings)));
            List<String> resolved =
                    settings.eventId().isEmpty() ? assigner.mapping().key().columns() : List.of();
            destination.checkKey(resolved);
            key = resolved;
            keyed = assigner.mapping();
        }
        return renamed ? RenamedKeys.asIn(change, key, assigner.mapping()) : key;
    }

    /** Leaves the change with its whole key in its row. */
    void check(Change change, List<String> key) {
        if (change.plain()) {
            checkOrder(change, key);
        }
        RowKeys.nameBareKey(change, key, assigner.mapping());
        RowKeys.complete(change, key, settings);
    }

    /** Values of one column cannot be compared with another's, or with none: the old rows would win for ever. */
    private void checkOrder(Change change, List<String> key) {
        String orderBy = requireNonNullElse(settings.orderBy(), "");
        Mapping.Owner owner = assigner.mapping().owner();
        int failovers = settings.failovers().size();
        if (!orderBy.equals(owner.orderBy())) {
            if (!key.isEmpty() && !owner.orderBy().isEmpty() && failovers <= owner.failovers()) {
                throw new BadRecordException(
                        BadRecordException.Reason.NO_ORDER,
                        "the table is ordered by " + Json.write(owner.orderBy())
                                + "; set order-by back, or add the instant of the change to failovers");
            }
            assigner.use(assigner.mapping().withOrder(orderBy, failovers));
        }
        if (!orderBy.isEmpty() && change.op() == Op.DELETE && change.position() == null) {
            throw new BadRecordException(
                    BadRecordException.Reason.NO_ORDER,
                    "a delete without a value has no " + Json.write(orderBy)
                            + " to be ordered by; remove order-by, so that offsets order the records");
        }
    }

    private void checkOwner(SourceTable source) {
        SourceTable owner = assigner.mapping().owner().source();
        if (!destination.admits(source, assigner.mapping())) {
            throw new BadRecordException(
                    BadRecordException.Reason.TABLE_CLASH, new TableClash(owner, source, settings).describe());
        }
    }
}
