package dev.sinkwell.bench;

import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sinkwell.bench.bill.Months;
import dev.sinkwell.bench.bill.Statements;
import dev.sinkwell.bench.decode.Decoding;
import dev.sinkwell.bench.input.Encoding;
import dev.sinkwell.bench.push.ColdStart;
import dev.sinkwell.bench.push.ManyTables;
import dev.sinkwell.bench.push.Soak;
import dev.sinkwell.bench.push.Throughput;
import dev.sinkwell.bench.scaling.Backlog;
import dev.sinkwell.bench.scaling.IdleScaling;
import dev.sinkwell.bench.scaling.Scaling;
import dev.sinkwell.bench.sync.SyncRates;
import java.nio.file.Files;
import java.util.stream.Stream;

/** Runs the measures that are asked for, from the project's root. A missed target is reported; wrong rows are a failure. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        // The servers' threads would keep a failed run alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            System.err.print(Throwables.getStackTraceAsString(failure));
            System.exit(1);
        });
        Choices choices = Choices.fromProperties();
        if (Files.exists(choices.work())) {
            MoreFiles.deleteRecursively(choices.work(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.createDirectories(choices.work());
        Services.packageFor(choices);
        Scoreboard scores = new Scoreboard(choices);
        Decoding decoding = new Decoding(choices, scores);
        for (Goal goal : choices.goals()) {
            switch (goal) {
                case DECODE_WITH_SCHEMA -> decoding.measure(goal, Encoding.WITH_SCHEMA);
                case DECODE_WITHOUT_SCHEMA -> decoding.measure(goal, Encoding.WITHOUT_SCHEMA);
                case DECODE_AVRO -> decoding.measure(goal, Encoding.AVRO);
                case PUSH_SINGLE, PUSH_BATCHED -> new Throughput(choices, scores, goal).measure();
                case PUSH_THROUGHPUT -> {
                    if (!choices.goals().contains(Goal.PUSH_SINGLE)) {
                        new Throughput(choices, scores, Goal.PUSH_SINGLE).measure();
                    }
                }
                case MANY_TABLES -> new ManyTables(choices, scores).measure();
                case COLD_START -> new ColdStart(choices, scores).measure();
                case SOAK -> new Soak(choices, scores).measure();
                case BACKLOG_TICKS -> new Backlog(choices, scores).measure();
                case IDLE_SCALING -> new IdleScaling(choices, scores).measure();
                case MERGE_MIB, MERGE_DELETES_MIB, LATEST_LOOKUP -> new Statements(choices, scores).measure(goal);
                case APPEND_SHARE,
                        LOAD_SCALING,
                        MAINTAIN_SCALING,
                        SYNC_SNAPSHOT,
                        SYNC_STREAM,
                        SYNC_IDLE_SECONDS,
                        BILL_IDLE,
                        BILL_SMALL,
                        STALENESS_SMALL_MINUTES,
                        BILL_RANDOM,
                        BILL_SERIAL -> {}
            }
        }
        // The two share their warehouses, which take most of the time to fill.
        if (choices.goals().contains(Goal.LOAD_SCALING) || choices.goals().contains(Goal.MAINTAIN_SCALING)) {
            new Scaling(choices, scores).measure();
        }
        if (Stream.of(Goal.SYNC_SNAPSHOT, Goal.SYNC_STREAM, Goal.SYNC_IDLE_SECONDS)
                .anyMatch(choices.goals()::contains)) {
            new SyncRates(choices, scores).measure();
        }
        new Months(choices, scores).measure();
        scores.printVerdicts();
    }
}
