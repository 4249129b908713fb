package dev.sinkwell.operate.source;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Evidence;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Origin;
import dev.sinkwell.change.Transport;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.ingest.route.Preparation;
import dev.sinkwell.ingest.route.PreparedChange;
import dev.sinkwell.ingest.route.SourceColumns;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.transform.Transform;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.Warehouse;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Appends the source's rows for the keys that differ, and a delete for each that the source lacks. */
final class Repair {
    static final int MOST_KEYS = 100_000;

    private static final int BATCH_BYTES = 8 << 20;
    private static final String RUN = "repair";

    private final Plan plan;
    private final ComparisonPass pass;
    private final RepairPlace place;
    private final LogWriter log;
    private final Destination destination;
    private final Preparation preparation;
    private final Transport transport =
            new Transport.File(RUN, UUID.randomUUID().toString(), 0, Instant.now());
    private final List<PreparedChange> batch = new ArrayList<>();
    private long batchBytes;
    private long changes;

    Repair(Plans plans, Plan plan, ComparisonPass pass, Transforms transforms) {
        this.plan = plan;
        this.pass = pass;
        Warehouse warehouse = plans.catalog().warehouse();
        place = RepairPlace.in(warehouse, plan);
        log = new LogWriter(warehouse, new DependencyHealth(), Clock.systemUTC());
        destination = new Destinations(plans.settings(), transforms, List.of())
                .all(plan.mapping().owner().source()).stream()
                        .filter(one -> one.names().log().equals(plan.names().log()))
                        .findFirst()
                        .orElseThrow(() -> RepairPlace.refusal("the settings now send its changes elsewhere"));
        preparation = destination.following(plan.mapping().schemaChanges(), plans.catalog());
    }

    void mend(Set<String> keys, Database database, Transform transform) throws SQLException {
        Set<String> absent = new HashSet<>(keys);
        pass.readSource(database, transform, (key, row) -> {
            if (absent.remove(key)) {
                add(Op.UPDATE, pass.asStored(row));
            }
        });
        absent.forEach(key -> add(Op.DELETE, pass.keyAsStored(key)));
        write();
    }

    /** The row has been through the transforms already, and has only columns that the table knows. */
    private void add(Op op, Row row) {
        Change change = new Change(
                plan.mapping().owner().source(),
                op,
                row,
                null,
                null,
                place.position(),
                place.sourceTime(),
                new Origin(transport, ++changes, 0),
                false,
                false,
                Evidence.of(place.readAt(), null).from("", "", RUN),
                null,
                null);
        batch.add(new PreparedChange(change, new SourceColumns(List.of(), List.of()), preparation, change));
        for (int i = 0; i < row.size(); i++) {
            batchBytes += MemoryEstimate.VALUE
                    + (row.value(i) instanceof byte[] bytes
                            ? bytes.length
                            : String.valueOf(row.value(i)).length());
        }
        if (batchBytes >= BATCH_BYTES) {
            write();
        }
    }

    private void write() {
        Optional<BadRecordException> refused =
                log.write(destination, batch).refused().values().stream().findFirst();
        if (refused.isPresent()) {
            throw refused.get();
        }
        batch.clear();
        batchBytes = 0;
    }
}
