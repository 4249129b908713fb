package dev.sinkwell.entry.sync;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.operate.capture.Session;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.telemetry.Log;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Guards the source while a table is read whole. It ends the read if another's statement waits for it, since the application's
 * writes queue up behind that statement. It also goes on reporting the slots, which grow meanwhile.
 */
final class SourceWatch implements AutoCloseable {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Run run;

    /** Its own connection, since the run's may be in that queue too. */
    private final SourceDatabase database;

    SourceWatch(Run run) {
        this.run = run;
        database = SourceDatabase.open(run.address(), run.settings(), null);
        every(Duration.ofMillis(500), () -> {
            if (database.giveWay(run.state().reader)) {
                run.progress()
                        .say(
                                "a statement in the source waits for a table that is being read, so the reading gives way");
            }
        });
        every(Duration.ofMinutes(1), database::check);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the work reports its own failures
    private void every(Duration pause, Runnable work) {
        timer.scheduleWithFixedDelay(
                () -> {
                    try {
                        work.run();
                    } catch (Session.Failure e) {
                        run.progress().warn(Log.describe(e));
                    }
                },
                pause.toMillis(),
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timer.shutdown();
        boolean unused = Uninterruptibles.awaitTerminationUninterruptibly(timer, Duration.ofSeconds(5));
        database.close();
    }
}
