package dev.sinkwell.entry.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.entry.sync.engine.Engine;
import dev.sinkwell.entry.sync.engine.StoredSchemaHistory;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.state.State;
import dev.sinkwell.operate.capture.MySqlDatabase;
import dev.sinkwell.operate.capture.PostgreSqlDatabase;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.remote.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams the source's log from the stored position, one marker at a time. The position follows only what has been stored. */
final class LogReader implements AutoCloseable {
    /** Cloud Storage takes one write a second for an object. */
    private static final Duration CHECKPOINT_AFTER = Duration.ofSeconds(5);

    private final Run run;
    private final State state;
    private final boolean postgreSql;
    private final Outbox outbox;
    private final Engine engine;
    private final Stopwatch sinceCheckpoint = Stopwatch.createStarted();
    private @Nullable Captured beyondMarker;
    private @Nullable Captured last;
    private long changes;
    private boolean movedRows;

    LogReader(Run run) {
        this.run = run;
        state = run.state();
        postgreSql = run.address().isPostgreSql();
        outbox = run.newOutbox();
        StoredSchemaHistory.load(state.reader, state.schemaHistory);
        engine = new Engine(run.address(), run.properties().forStream(state.position, state.overlaps));
    }

    /** Returns once all changes before the marker are stored, and the state, which is not saved yet, has their position. */
    void readTo(SourceDatabase.Marker marker, CatalogChange catalog) throws InterruptedException {
        StreamedRows rows = new StreamedRows(run, catalog, outbox);
        while (true) {
            Captured record = beyondMarker != null ? beyondMarker : engine.next();
            beyondMarker = null;
            if (record == null || record.offset().containsKey("snapshot")) {
                continue;
            }
            Captured.Kind kind = record.kind();
            int order = orderOf(record, kind, marker);
            if (order > 0 && kind != Captured.Kind.OTHER && (last != null || !state.position.isEmpty())) {
                beyondMarker = record;
                break;
            }
            if (kind == Captured.Kind.CHANGE) {
                rows.change(record);
                movedRows |= postgreSql && state.overlaps && record.hasOldKey();
                run.progress().stream(++changes, () -> lag(record, marker));
            } else if (kind == Captured.Kind.STATEMENT) {
                // One statement may come as several records, each with the offset of its end.
                rows.statement(record);
                continue;
            }
            last = record;
            if (order >= 0) {
                break;
            }
            if (isCheckpointDue()) {
                advance(record.offset());
                checkpoint();
            }
        }
        Map<String, ?> reached = last == null ? state.position : last.offset();
        advance(postgreSql || MySqlDatabase.LOG_ORDER.compare(reached, marker.place()) > 0 ? reached : marker.place());
    }

    /** Below zero before the marker, zero at it, and above zero beyond it. */
    private int orderOf(Captured record, Captured.Kind kind, SourceDatabase.Marker marker) {
        if (!postgreSql) {
            if (kind == Captured.Kind.OTHER) {
                return MySqlDatabase.LOG_ORDER.compare(record.offset(), marker.place());
            }
            Map<String, Object> start = Map.of(
                    "file", record.source().get("file"), "pos", record.source().get("pos"));
            return MySqlDatabase.LOG_ORDER.compare(start, marker.place()) < 0 ? -1 : 1;
        }
        boolean isMarker = kind == Captured.Kind.MESSAGE
                && Arrays.equals(
                        record.value().getStruct("message").getBytes("content"),
                        String.valueOf(marker.place().get(PostgreSqlDatabase.CONTENT))
                                .getBytes(UTF_8));
        return isMarker ? 0 : -1;
    }

    private static Duration lag(Captured record, SourceDatabase.Marker marker) {
        return Duration.between(Instant.ofEpochMilli(record.source().getInt64("ts_ms")), marker.time());
    }

    /**
     * Whether large values may have been fetched for a changed key. If that key changed again meanwhile, they are missing or
     * another row's, so the changes after the marker must fetch theirs too.
     */
    boolean mayHaveFetchedValues() {
        return movedRows;
    }

    boolean isCheckpointDue() {
        return sinceCheckpoint.elapsed().compareTo(CHECKPOINT_AFTER) >= 0;
    }

    /** A position is always between two transactions, so a run that was stopped within one reads it again whole. */
    private void advance(Map<String, ?> offset) {
        outbox.flush();
        Set<String> kept = postgreSql ? Set.of(PostgreSqlDatabase.LSN) : Set.of("file", "pos");
        Map<String, Object> next = run.database().anchored(Map.copyOf(Maps.filterKeys(offset, kept::contains)));
        // A binlog that was reset just now would otherwise vouch for a place in the old one.
        Map<String, Object> known = state.position.isEmpty() ? next : state.position;
        Optional<String> loss = postgreSql ? Optional.empty() : run.database().lossOf(state.reader, known);
        if (loss.isPresent()) {
            throw new StoreException(loss.get() + "; the next start reads every table again", null);
        }
        state.position = next;
        state.schemaHistory = postgreSql ? List.of() : StoredSchemaHistory.until(state.reader, state.position);
    }

    /** Saves the state, and only then lets the source give up its log. */
    void checkpoint() {
        run.save();
        if (last != null) {
            engine.confirm(last);
        }
        sinceCheckpoint.reset().start();
    }

    @Override
    public void close() {
        engine.close();
    }
}
