package dev.sinkwell.maintain.schedule;

import dev.sinkwell.maintain.plan.Plan;
import java.time.Duration;

/** What a merge may be billed on demand, going by sizes alone. docs/contributing/cost-model.md has BigQuery's rules. */
public final class MergeEstimate {
    /** For each table that a statement names. */
    static final long LEAST_BILL = 10L << 20;

    /** The Terraform module's default. */
    static final Duration USUAL_TICK = Duration.ofMinutes(5);

    /** The share of a table that its key and Sinkwell's own columns take, with rows of half a kilobyte. */
    private static final double NARROW = 0.2;

    private MergeEstimate() {}

    /** The sizes are of as much of the table and of its versions as a merge reaches. */
    public static long of(Plan plan, long tableBytes, long versionBytes) {
        long probeAndState = 2 * LEAST_BILL;
        long history = plan.hasHistory() ? LEAST_BILL + Math.max(LEAST_BILL, 2 * versionBytes) : 0;
        if (!plan.settings().current()) {
            return probeAndState + history;
        }
        if (!plan.isKeyed()) {
            return probeAndState + LEAST_BILL + Math.max(LEAST_BILL, (long) (tableBytes * NARROW));
        }
        // The columns that can be unchanged are the large ones, and are read as well as rewritten.
        double read = plan.mapping().columns().stream().anyMatch(plan.mapping()::isCarried) ? 1 : NARROW;
        return probeAndState + history + 2 * LEAST_BILL + Math.max(LEAST_BILL, (long) (tableBytes * (1 + read)));
    }

    /** The log is probed and folded, and the batch is read again. */
    static double ofWholeLog(TableLoad table) {
        return table.cost() + table.log().bytes() * (2 + NARROW);
    }
}
