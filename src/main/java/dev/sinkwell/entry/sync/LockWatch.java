package dev.sinkwell.entry.sync;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.operate.capture.SourceDatabase;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Ends a snapshot that another's statement waits for, since the application's writes queue up behind that statement. */
final class LockWatch implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    /** Its own connection, since the run's may be in that queue too. */
    private final SourceDatabase database;

    @SuppressWarnings("FutureReturnValueIgnored") // a source that fails here fails the snapshot too
    LockWatch(Run run) {
        database = SourceDatabase.open(run.address(), run.settings(), null);
        timer.scheduleWithFixedDelay(
                () -> {
                    if (database.giveWay(run.state().reader)) {
                        run.progress().say("a statement in the source waits for the snapshot, which gives way");
                    }
                },
                500,
                500,
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, Duration.ofSeconds(5));
        database.close();
    }
}
