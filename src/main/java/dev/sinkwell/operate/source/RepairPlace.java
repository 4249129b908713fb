package dev.sinkwell.operate.source;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.change.Position;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.sql.expression.Ordering;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a repair goes among a table's changes: just above the newest in its log. The source is read afterwards, so the repair
 * holds all that it outranks, and any change that is still to come outranks it. It has that change's times, which decide its
 * epoch, also if a failover is found later.
 */
public record RepairPlace(
        Position position, Instant sourceTime, @Nullable Instant readAt) {
    /** Throws where later changes would not be sure to outrank it. */
    public static RepairPlace in(Warehouse warehouse, Plan plan) {
        if (plan.mapping().hasSeveralSources()) {
            throw refusal("several source tables share it");
        }
        Plan ordered = State.read(warehouse, plan.names())
                .map(state -> plan.with(state.timeline()))
                .orElse(plan);
        List<ResultRow> newest = new ArrayList<>();
        warehouse.run(
                Templates.render(
                        "newest-change",
                        Map.of(
                                "token", new Ordering(ordered, warehouse.dialect()).tokenInLog(),
                                "log", warehouse.dialect().table(plan.names().log()))),
                new Job("verify", plan.names().table(), Instant.MAX),
                newest::add);
        if (newest.isEmpty()) {
            throw refusal("its log has expired");
        }
        ResultRow change = newest.get(0);
        String position = change.text("token").split("\\.", -1)[1];
        if (position.startsWith(":")
                || plan.mapping().owner().plain()
                || plan.settings().orderBy() != null) {
            throw refusal("its changes have no position in the source's log");
        }
        return new RepairPlace(
                new Position(position, "").followedBy(Position.of(0)),
                requireNonNull(change.instant("source_ts")),
                change.instant("read_at"));
    }

    static SettingsException refusal(String reason) {
        return new SettingsException("it cannot be repaired, since " + reason + "; take a snapshot of it");
    }
}
