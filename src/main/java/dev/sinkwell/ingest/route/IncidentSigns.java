package dev.sinkwell.ingest.route;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Phase;
import dev.sinkwell.change.Position;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.value.Hashes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches one source's changes for what should make its table due at once: a new server, the end of a fresh snapshot, positions
 * that start afresh, or the first key change that lacks values. It only hints, and maintenance judges. An instance stores each
 * sign once.
 */
public final class IncidentSigns {
    private static final Duration CLOCK_MARGIN = Duration.ofSeconds(5);
    private static final int SIGN_LENGTH = 8;
    /** Signs come from events, so there must be an end to them. The next merge finds what they would have shown. */
    private static final int MOST_SIGNS = 256;

    private final Set<String> seen = new HashSet<>();
    /** They wait until a stored mapping has them, since the write that brought one may have to start again. */
    private final Set<String> unstored = new LinkedHashSet<>();

    private @Nullable String server;
    private String highest = "";
    private Instant highestKnownBy = Instant.EPOCH;
    private Instant fellAt = Instant.EPOCH;

    public synchronized void noteStored(Mapping stored) {
        seen.addAll(stored.signs());
        stored.signs().forEach(unstored::remove);
    }

    /** The signs that the log still lacks, after this change. */
    public synchronized List<String> after(Change change, Phase phase, Position position, boolean movesWithoutValues) {
        if (movesWithoutValues) {
            add("key change");
        }
        String madeBy = change.evidence().server();
        if (madeBy != null && !madeBy.equals(server)) {
            server = madeBy;
            add("server " + madeBy);
        }
        if (phase.endsTable()) {
            add("snapshot " + position.text());
        }
        Instant made = change.sourceTime();
        if (phase.isInOrder() && made != null) {
            follow(position.text(), made, requireNonNullElse(change.evidence().readAt(), made), phase != Phase.UNTIMED);
        }
        return unstored.isEmpty() ? List.of() : List.copyOf(unstored);
    }

    private void follow(String position, Instant made, Instant read, boolean timed) {
        if (read.isBefore(fellAt)) {
            return; // a straggler from the old log would show the same fall again
        }
        if (position.compareTo(highest) < 0) {
            if (!timed || !made.isAfter(highestKnownBy.plus(CLOCK_MARGIN))) {
                return;
            }
            // By the minute, so that instances mostly agree.
            add("fall " + read.getEpochSecond() / 60);
            fellAt = read;
        }
        highest = position;
        highestKnownBy = Comparators.max(made, read);
    }

    public static String of(String what) {
        return Hashes.of(what).substring(0, SIGN_LENGTH);
    }

    private void add(String what) {
        String sign = of(what);
        if (seen.size() < MOST_SIGNS && seen.add(sign)) {
            unstored.add(sign);
        }
    }
}
