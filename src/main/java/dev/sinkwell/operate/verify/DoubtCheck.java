package dev.sinkwell.operate.verify;

import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.operate.doubt.TableDoubts;
import dev.sinkwell.warehouse.Warehouse;
import java.util.List;

/** A table that equals its log may still differ from its source, so an open doubt fails it. */
public record DoubtCheck(Warehouse warehouse) implements Verification.Check {
    @Override
    public Findings judge(Plan plan) {
        return new Findings(
                plan.names().table(), List.of(), List.of(), TableDoubts.open(warehouse, plan), List.of(), null);
    }
}
