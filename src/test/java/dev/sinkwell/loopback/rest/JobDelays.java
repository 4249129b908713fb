package dev.sinkwell.loopback.rest;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.loopback.store.FaultQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Keeps jobs RUNNING after the call that inserted them. Such a job has no effect until it ends. */
public final class JobDelays {
    private final FaultQueue<Duration> durations = new FaultQueue<>();
    private final List<Pattern> held = new ArrayList<>();
    private final List<Runnable> waiting = new ArrayList<>();

    // Well below the client's read timeout. ZetaSQL's reference evaluator can take minutes over a few hundred rows.
    private volatile Duration answerTime = Duration.ofSeconds(30);

    public void answerWithin(Duration time) {
        answerTime = time;
    }

    public void slow(String sqlRegex, Duration each) {
        durations.add(sqlRegex, Integer.MAX_VALUE, each);
    }

    public synchronized void hold(String sqlRegex) {
        held.add(Pattern.compile(sqlRegex, Pattern.DOTALL));
    }

    /** Runs the held jobs in order, and holds no more. */
    public void release() {
        takeWaiting().forEach(Runnable::run);
    }

    /** Runs a job now, or sees to it that it runs later. */
    void start(String sql, Runnable job) {
        if (!holds(sql, job)) {
            durations
                    .take(sql)
                    .ifPresentOrElse(
                            time -> CompletableFuture.delayedExecutor(time.toNanos(), TimeUnit.NANOSECONDS)
                                    .execute(job),
                            () -> runAndWait(job));
        }
    }

    private void runAndWait(Runnable job) {
        FutureTask<?> task = new FutureTask<>(job, null);
        Thread thread = new Thread(task, "loopback-job");
        thread.setDaemon(true);
        thread.start();
        Uninterruptibles.joinUninterruptibly(thread, answerTime);
        if (task.isDone()) {
            var unused = Futures.getUnchecked(task);
        }
    }

    private synchronized boolean holds(String sql, Runnable job) {
        return held.stream().anyMatch(pattern -> pattern.matcher(sql).find()) && waiting.add(job);
    }

    private synchronized List<Runnable> takeWaiting() {
        List<Runnable> jobs = List.copyOf(waiting);
        held.clear();
        waiting.clear();
        return jobs;
    }
}
