package dev.sinkwell.entry.sync.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.SourceDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers events, and sends them in batches. Nothing is sure to be stored before {@link #flush} has returned. */
public final class Outbox {
    private static final int BATCH_BYTES = 6 << 20;
    private static final int FETCHED_AT_ONCE = 500;

    @FunctionalInterface
    private interface Line {
        void write() throws IOException;
    }

    /** A row that waits for its generated columns. */
    private record Waiting(
            Captured record, long epoch, @Nullable Place place) {}

    private final SourceDatabase database;
    private final Target target;
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
    private final Map<RowLayout, List<Waiting>> waiting = new LinkedHashMap<>();
    private final EventWriter writer;
    private int waitingRows;
    private long waitingBytes;
    private int records;

    public Outbox(SourceDatabase database, Target target) {
        this.database = database;
        this.target = target;
        writer = writerTo(lines);
    }

    /** {@code place} is null for a change from the log. Positions order the events, so one may overtake another. */
    public void row(Captured record, RowLayout layout, long epoch, @Nullable Place place) {
        Generated generated = layout.generated;
        if (generated == null || record.isDelete()) {
            add(() -> writer.row(record, layout, epoch, place, generated == null ? Map.of() : generated.absent()));
            return;
        }
        waiting.computeIfAbsent(layout, unused -> new ArrayList<>()).add(new Waiting(record, epoch, place));
        waitingBytes += record.bytes();
        if (++waitingRows == FETCHED_AT_ONCE || waitingBytes >= BATCH_BYTES) {
            addWaiting();
        }
    }

    public void truncate(CatalogTable table, Captured record, long epoch) {
        add(() -> writer.truncate(table, record, epoch));
    }

    public void truncate(CatalogTable table, Place place) {
        add(() -> writer.truncate(table, place));
    }

    public void statement(Captured record, long epoch) {
        add(() -> writer.statement(record, epoch));
    }

    /** The event for a statement in MySQL's dialect, to be stored before it is sent with {@link #line}. */
    public String asEvent(CatalogTable table, String sql, Place place) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        run(() -> writerTo(line).statement(table, sql, place));
        return line.toString(UTF_8);
    }

    /** The same for comments, by column. */
    public String asEvent(CatalogTable table, Map<String, String> comments, Place place) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        run(() -> writerTo(line).comments(table, comments, place));
        return line.toString(UTF_8);
    }

    public void line(String event) {
        add(() -> lines.writeBytes(event.getBytes(UTF_8)));
    }

    public void flush() {
        addWaiting();
        send();
    }

    private void addWaiting() {
        waiting.forEach((layout, rows) -> {
            Iterator<Map<String, String>> fetched = requireNonNull(layout.generated)
                    .fetch(Lists.transform(rows, row -> layout.keyOf(requireNonNull(row.record.row()))))
                    .iterator();
            rows.forEach(row -> add(() -> writer.row(row.record, layout, row.epoch, row.place, fetched.next())));
        });
        waiting.clear();
        waitingRows = 0;
        waitingBytes = 0;
    }

    private void add(Line line) {
        run(line);
        records++;
        if (lines.size() >= BATCH_BYTES) {
            send();
        }
    }

    private void send() {
        if (records > 0) {
            target.send(lines.toByteArray(), records);
            lines.reset();
            records = 0;
        }
    }

    private EventWriter writerTo(OutputStream out) {
        try {
            return new EventWriter(database, out);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private static void run(Line line) {
        try {
            line.write();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
