package dev.sinkwell.ingest.log;

import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.ErasedKeys;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.erasure.ErasureLog;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lets a running instance learn of erasures, with one look for all its tables. */
final class ErasureWatch {
    private final Catalog catalog;
    private final ErasureLog log;
    private final Clock clock;
    private final Map<Names, ErasureFilter> filters = new ConcurrentHashMap<>();
    private String mark = "";
    private volatile Instant lookedAt;

    ErasureWatch(Catalog catalog, Clock clock) {
        this.catalog = catalog;
        this.clock = clock;
        log = new ErasureLog(catalog.warehouse());
        // Whatever is read from now on is fresh, so a cold start need not look.
        lookedAt = clock.instant();
    }

    /** To be called before a remembered log is used. */
    void lookIfDue() {
        if (isDue()) {
            look();
        }
    }

    ErasureFilter filterOf(LogTable table) {
        Mapping mapping = table.mapping();
        return mapping == null || !mapping.hasErasures()
                ? ErasureFilter.NONE
                : filters.computeIfAbsent(
                        table.names(), names -> new ErasureFilter(new ErasedKeys(catalog.warehouse(), names).read()));
    }

    private boolean isDue() {
        Duration interval = log.pollInterval();
        return interval.isZero() || clock.instant().isAfter(lookedAt.plus(interval));
    }

    private synchronized void look() {
        if (!isDue()) {
            return;
        }
        Instant now = clock.instant();
        String found = log.mark();
        if (!found.equals(mark)) {
            catalog.forget();
            filters.clear();
            mark = found;
        }
        lookedAt = now;
    }
}
