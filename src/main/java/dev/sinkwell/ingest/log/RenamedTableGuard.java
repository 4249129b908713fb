package dev.sinkwell.ingest.log;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.PreparedChange;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.table.HidingMarks;
import dev.sinkwell.table.HidingMarks.Mark;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds back a row that has exactly the columns of another table, and brings its own a column that the other
 * hides. Without a statement, that is all that shows of a table's rename. It serves one write.
 */
final class RenamedTableGuard {
    private final HidingMarks marks;
    private final Destination destination;
    private final TransformSettings settings;
    private final Map<List<String>, Optional<Mark>> found = new HashMap<>();

    RenamedTableGuard(Warehouse warehouse, Destination destination, TransformSettings settings) {
        marks = new HidingMarks(warehouse);
        this.destination = destination;
        this.settings = settings;
    }

    void check(PreparedChange prepared, Mapping mapping) {
        Change change = prepared.original();
        // A later version is of a table that was there before.
        if (!destination.anyTableHides()
                || !HidingMarks.concern(change)
                || destination.names().version() > 1
                || !bringsColumn(prepared.change(), mapping)) {
            return;
        }
        Mark mark = found.computeIfAbsent(change.row().names(), columns -> marks.find(change))
                .orElse(null);
        if (mark == null || mark.table().equals(change.table().qualified()) || mark.wasInSnapshotWith(change)) {
            return;
        }
        List<String> exposed = mark.hidden().stream()
                .filter(column -> settings.keeps(column) && !settings.clears(column))
                .filter(column -> hasOnlyKeys(mapping) || mapping.column(settings.storedName(column)) == null)
                .toList();
        if (!exposed.isEmpty()) {
            throw new BadRecordException(
                    BadRecordException.Reason.SCHEMA_CHANGE,
                    "the record has exactly the columns of " + mark.table() + ", and " + Json.write(exposed)
                            + " have been hidden in such rows; if its table is that one renamed or copied, hide them under the"
                            + " new name too, else list them in its clear-columns, and then replay");
        }
    }

    /** Of a filtered row only the key is stored. */
    private static boolean bringsColumn(Change change, Mapping mapping) {
        Row row = change.row();
        for (int i = 0; change.op() != Op.FILTERED && i < row.size(); i++) {
            if (mapping.column(row.field(i).name()) == null) {
                return true;
            }
        }
        return false;
    }

    /** As it has while only deletes have come. */
    private static boolean hasOnlyKeys(Mapping mapping) {
        return mapping.columns().size() <= mapping.key().columns().size();
    }
}
