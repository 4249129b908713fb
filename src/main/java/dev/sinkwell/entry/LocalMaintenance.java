package dev.sinkwell.entry;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.config.Settings;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Schedules the maintenance of a local warehouse. On BigQuery, where Cloud Scheduler does that, it does nothing. */
public final class LocalMaintenance implements AutoCloseable {
    private static final Duration STOPPING_TIME = Duration.ofSeconds(2);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong secondsLeft = new AtomicLong();
    private final Object turn = new Object();
    private final boolean isLocal;

    @SuppressWarnings("FutureReturnValueIgnored") // maintenance logs its own failures
    public LocalMaintenance(Settings settings, Duration interval, Runnable maintenance) {
        isLocal = settings.isLocal();
        if (isLocal) {
            timer.scheduleWithFixedDelay(() -> tick(interval, maintenance), 1, 1, TimeUnit.SECONDS);
        }
    }

    /** Brings the next run forward to within a second. */
    public void runSoon() {
        secondsLeft.set(0);
    }

    /** For a run that is asked for. Locally it takes turns with the timer's, since the two would overtake each other. */
    public <T> T inTurn(Supplier<T> maintenance) {
        if (!isLocal) {
            return maintenance.get();
        }
        synchronized (turn) {
            return maintenance.get();
        }
    }

    private void tick(Duration interval, Runnable maintenance) {
        if (secondsLeft.getAndUpdate(left -> (left == 0 ? interval.toSeconds() : left) - 1) == 0) {
            synchronized (turn) {
                maintenance.run();
            }
        }
    }

    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, STOPPING_TIME);
    }
}
