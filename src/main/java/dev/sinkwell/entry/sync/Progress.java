package dev.sinkwell.entry.sync;

import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.telemetry.Log;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Tells how a sync gets on, on standard error: in a terminal by one line that is redrawn, and elsewhere by a line now and then. */
public final class Progress {
    private static final int BAR_WIDTH = 20;

    private final boolean redraws;
    private final long pauseNanos;
    private long shownAt = System.nanoTime();
    private boolean drawn;

    public Progress(boolean redraws) {
        this.redraws = redraws;
        pauseNanos = (redraws ? Duration.ofMillis(200) : Duration.ofSeconds(10)).toNanos();
    }

    void snapshot(CatalogTable table, long rows) {
        if (isDue()) {
            show(snapshotLine(table, rows));
        }
    }

    static String snapshotLine(CatalogTable table, long rows) {
        if (table.estimatedRows() < rows) {
            return String.format(Locale.ROOT, "%s: at row %,d", table.qualified(), rows);
        }
        int done = (int) (BAR_WIDTH * rows / table.estimatedRows());
        return String.format(
                Locale.ROOT,
                "%s: [%s%s] %,d of about %,d rows",
                table.qualified(),
                "#".repeat(done),
                "-".repeat(BAR_WIDTH - done),
                rows,
                table.estimatedRows());
    }

    void stream(long changes, Supplier<Duration> lag) {
        if (isDue()) {
            show(String.format(
                    Locale.ROOT,
                    "%,d changes read; %,d s behind",
                    changes,
                    Math.max(0, lag.get().toSeconds())));
        }
    }

    void say(String line) {
        clear();
        Log.info(line, Map.of());
    }

    void warn(String line) {
        clear();
        Log.warn(line, Map.of());
    }

    void fail(String line) {
        clear();
        Log.error(line, Map.of());
    }

    void clear() {
        if (drawn) {
            System.err.print("\r\033[K");
            drawn = false;
        }
    }

    private boolean isDue() {
        return System.nanoTime() - shownAt >= pauseNanos;
    }

    private void show(String line) {
        shownAt = System.nanoTime();
        if (redraws) {
            System.err.print("\r\033[K" + Log.printable(line));
            drawn = true;
        } else {
            Log.info(line, Map.of());
        }
    }
}
