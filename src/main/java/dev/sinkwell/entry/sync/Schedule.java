package dev.sinkwell.entry.sync;

import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.telemetry.Log;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** When a sync reads, and when it has the tables maintained: once, or until it is stopped. */
public record Schedule(Supplier<Sync> opener, List<String> resnapshots, Supplier<Report> maintenance) {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);
    private static final Duration LOCAL_MAINTENANCE = Duration.ofSeconds(10);

    /** Between two looks at the server's settings and at the tables that are copied, and two maintenance runs on BigQuery. */
    private static final Duration SELDOM = Duration.ofMinutes(5);

    /** {@code complete} is whether every table has caught up. */
    public record Outcome(boolean complete, Report report) {}

    public Outcome once() throws InterruptedException {
        try (Sync sync = opener.get()) {
            sync.check();
            sync.start(resnapshots);
            Outcome outcome = catchUp(sync);
            if (sync.cure()) {
                outcome = catchUp(sync);
            }
            sync.report(outcome.complete());
            return outcome;
        }
    }

    private Outcome catchUp(Sync sync) throws InterruptedException {
        boolean complete = sync.catchUp(true);
        sync.finish();
        return new Outcome(complete, maintenance.get());
    }

    /** Once it has caught up, it outlasts any failure of the source or the warehouse. Being killed loses nothing. */
    public void follow(boolean local) throws InterruptedException {
        boolean hasCaughtUp = false;
        while (true) {
            try (Sync sync = opener.get()) {
                sync.check();
                sync.start(hasCaughtUp ? List.of() : resnapshots);
                sync.report(sync.catchUp(true));
                Log.info("caught up; following the source until stopped", Map.of());
                hasCaughtUp = true;
                keepUp(sync, local ? LOCAL_MAINTENANCE : SELDOM);
            } catch (StoreException | UncheckedIOException | SettingsException e) {
                if (!hasCaughtUp) {
                    throw e;
                }

                Log.warn(Log.describe(e) + "; trying again in " + PAUSE_AFTER_FAILURE.toSeconds() + " s", Map.of());
                Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
            }
        }
    }

    private void keepUp(Sync sync, Duration maintainEvery) throws InterruptedException {
        Instant nextMaintenance = Instant.now();
        Instant nextLook = nextMaintenance.plus(SELDOM);
        while (true) {
            if (!Instant.now().isBefore(nextMaintenance)) {
                Report report = maintenance.get();
                report.tables().stream()
                        .filter(table -> table.error() != null)
                        .forEach(table -> Log.error(table.table() + ": " + table.error(), Map.of()));
                sync.cure();
                nextMaintenance = Instant.now().plus(maintainEvery);
            }
            Thread.sleep(SHORTEST_PAUSE.toMillis());
            boolean looks = Instant.now().isAfter(nextLook);
            boolean complete = sync.catchUp(looks);
            if (looks) {
                sync.report(complete);
                nextLook = Instant.now().plus(SELDOM);
            }
        }
    }
}
