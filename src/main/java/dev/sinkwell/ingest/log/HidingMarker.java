package dev.sinkwell.ingest.log;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Preparation;
import dev.sinkwell.ingest.route.PreparedChange;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.table.HidingMarks;
import dev.sinkwell.table.HidingMarks.Mark;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.schema.Shapes;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.Warehouse;
import java.util.List;

/** Leaves the marks by which {@link RenamedTableGuard} knows a table under another name. An instance checks each once. */
final class HidingMarker {
    private static final int MOST_COLUMNS_REMEMBERED = 100_000;

    private record Seen(Preparation by, SourceTable table, List<String> columns, boolean inSnapshot) {}

    private final HidingMarks marks;
    private final Cache<Seen, Boolean> marked = Caches.builder()
            .maximumWeight(MOST_COLUMNS_REMEMBERED)
            .<Seen, Boolean>weigher((seen, unused) -> seen.columns().size())
            .build();

    HidingMarker(Warehouse warehouse) {
        marks = new HidingMarks(warehouse);
    }

    /** Takes a change of a table that hides columns, once the mapping fits it. */
    void note(PreparedChange prepared, Destination destination, Mapping mapping) {
        Change change = prepared.original();
        if (!HidingMarks.concern(change) || !hasFixedColumns(prepared.change(), mapping)) {
            return;
        }
        Seen seen = new Seen(prepared.by(), change.table(), change.row().names(), change.op() == Op.READ);
        if (marked.getIfPresent(seen) != null) {
            return;
        }
        TransformSettings own = prepared.by().settings.transforms();
        List<String> hidden = seen.columns().stream()
                .filter(column -> !own.keeps(column) && destination.wouldKeepUnderAnotherName(column))
                .toList();
        if (!hidden.isEmpty()) {
            marks.add(change, Mark.of(change, hidden));
        }
        marked.put(seen, true);
    }

    /** Documents may have any number of shapes. Where the mapping does not count them, only the widest row is taken. */
    private static boolean hasFixedColumns(Change change, Mapping mapping) {
        Row row = change.row();
        if (change.op() == Op.DELETE || row.size() == 0 || row.isPartial()) {
            return false;
        }
        Shapes shapes = mapping.shapes();
        return !row.field(0).inferred()
                || !(shapes.all().isEmpty() || shapes.isFull())
                || row.size() >= mapping.columns().size();
    }
}
