package dev.sinkwell.bench;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What is measured, and the figure that it must reach. */
public enum Goal {
    DECODE_WITH_SCHEMA(Bound.AT_LEAST, 3.5),
    DECODE_WITHOUT_SCHEMA(Bound.AT_LEAST, 1.7),
    DECODE_AVRO(Bound.AT_LEAST, 2),
    /** Single pushes a second of wall time, over the plain handler's. One run measures it and {@link #PUSH_SINGLE}. */
    PUSH_THROUGHPUT(Bound.AT_LEAST, 0.9),
    PUSH_SINGLE(Bound.AT_LEAST, 2),
    PUSH_BATCHED(Bound.AT_LEAST, 3),
    /** CPU for each push spread over 500 tables, over the same with 50. */
    MANY_TABLES(Bound.AT_MOST, 1.5),
    COLD_START(Bound.AT_LEAST, 1),
    LOAD_SCALING(Bound.AT_MOST, 12),
    MAINTAIN_SCALING(Bound.AT_MOST, 1.5),
    IDLE_SCALING(Bound.AT_MOST, 5),
    /** Rows a second into the local log, over those of Debezium's engine alone. One run measures the three. */
    SYNC_SNAPSHOT(Bound.AT_LEAST, 0.7),
    SYNC_STREAM(Bound.AT_LEAST, 0.7),
    SYNC_IDLE_SECONDS(Bound.AT_MOST, 15),
    MERGE_MIB(Bound.AT_MOST, 50),
    MERGE_DELETES_MIB(Bound.AT_MOST, 80),
    /** Like the other bills, in dollars for 30 days. */
    BILL_IDLE(Bound.AT_MOST, 2),
    BILL_SMALL(Bound.AT_MOST, 50),
    STALENESS_SMALL_MINUTES(Bound.AT_MOST, 60),
    BILL_RANDOM(Bound.AT_MOST, 50),
    BILL_SERIAL(Bound.AT_MOST, 50),
    LATEST_LOOKUP(Bound.AT_MOST, 2),
    /** Sinkwell's append requests over the plain handler's, for as many single pushes. It is measured with them. */
    APPEND_SHARE(Bound.AT_MOST, 0.25),
    /** Runs of maintenance, until every due table has been merged. */
    BACKLOG_TICKS(Bound.AT_MOST, 3),
    /** Peak resident memory, in MiB. */
    SOAK(Bound.AT_MOST, 512);

    /** Those of {@code benchmarks.json}, which are also those that run unless others are asked for. */
    static final Set<Goal> HEADLINES = Collections.unmodifiableSet(EnumSet.range(DECODE_WITH_SCHEMA, LATEST_LOOKUP));

    /** What the measure {@code bill} stands for. */
    static final Set<Goal> OF_BILL = Collections.unmodifiableSet(EnumSet.range(MERGE_MIB, LATEST_LOOKUP));

    /** Those that launch the packaged services. */
    static final Set<Goal> OF_SERVICES =
            Set.of(PUSH_THROUGHPUT, PUSH_SINGLE, PUSH_BATCHED, MANY_TABLES, COLD_START, SOAK);

    enum Bound {
        AT_LEAST,
        AT_MOST
    }

    final Bound bound;
    final double limit;

    Goal(Bound bound, double limit) {
        this.bound = bound;
        this.limit = limit;
    }

    boolean isMetBy(double value) {
        return bound == Bound.AT_LEAST ? value >= limit : value <= limit;
    }

    double worse(double one, double other) {
        return bound == Bound.AT_LEAST ? Math.min(one, other) : Math.max(one, other);
    }
}
