package dev.sinkwell.ingest.row;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.primitives.ImmutableIntArray;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.OrderToken;
import dev.sinkwell.change.Origin;
import dev.sinkwell.change.Position;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.ingest.key.RowKeys;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.WorkingMemory;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.MappingText;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.Times;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one table's changes into log rows, growing the mapping as they need. A refused change leaves no trace in it. */
public final class LogRows {
    private static final int REVISION = Meta.LOG.indexOf(Meta.REVISION);
    private static final int OP = Meta.LOG.indexOf(Meta.OP);
    private static final int DELETED = Meta.LOG.indexOf(Meta.DELETED);
    private static final int ORDER_TOKEN = Meta.LOG.indexOf(Meta.ORDER_TOKEN);
    private static final int SOURCE_TS = Meta.LOG.indexOf(Meta.SOURCE_TS);
    private static final int ISSUES = Meta.LOG.indexOf(Meta.ISSUES);
    private static final int UNCHANGED = Meta.LOG.indexOf(Meta.UNCHANGED);
    private static final int RECORD_ID = Meta.LOG.indexOf(Meta.RECORD_ID);
    private static final int ORIGIN = Meta.LOG.indexOf(Meta.ORIGIN);
    private static final int BEFORE = Meta.LOG.indexOf(Meta.BEFORE);
    private static final int MOVE = Meta.LOG.indexOf(Meta.MOVE);

    /** A row is as wide as its table, however few values its change has. */
    private static final int MOST_BYTES = 16 << 20;

    private final TableSettings settings;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private final ImmutableIntArray.Builder changes = ImmutableIntArray.builder();
    private final ColumnAssigner assigner;
    private final ChangeValidator validator;
    private final EvidenceColumns evidence;
    private final ShapeRecorder shapes;
    private final Instant tokensFrom;
    private long bytes;

    private @Nullable Carrier carrier;

    /** What all the changes of one message have in common. */
    private record Carrier(Transport transport, String id, OrderToken tokens) {}

    public LogRows(ColumnAssigner assigner, Destination destination) {
        this.assigner = assigner;
        this.settings = destination.settings();
        this.validator = new ChangeValidator(assigner, destination);
        this.evidence = new EvidenceColumns(assigner, destination.signs());
        this.shapes = new ShapeRecorder(assigner, settings);
        // Stored in whole seconds, and after every change that format 1 can have written.
        tokensFrom = requireNonNullElseGet(
                assigner.mapping().tokensFrom(),
                () -> Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1));
        assigner.use(assigner.mapping().withTokensFrom(tokensFrom));
    }

    public void add(Change change, int index) {
        Mapping before = assigner.mapping();
        try {
            List<String> key = validator.keyFor(change);
            if (change.op() == Op.FILTERED && key.isEmpty()) {
                return;
            }
            validator.check(change, key);
            noteTombstones(change);
            Row oldKey = RowKeys.abandoned(change, key);
            @Nullable
            Object[] row = change.op() == Op.FILTERED
                    ? row(change, Op.DELETE, change.row().only(key))
                    : row(change, change.op(), change.row());
            @Nullable Object[] delete = oldKey == null ? null : row(change, Op.DELETE, oldKey);
            boolean lacks =
                    row[UNCHANGED] != null && change.op() != Op.DELETE && (change.op() == Op.CREATE || delete != null);
            row[MOVE] = MoveMarks.of(change, lacks, assigner);
            Row oldImage = change.before();
            if (oldImage != null && change.op() == Op.UPDATE) {
                row[BEFORE] = OldValues.replaced(oldImage, change.row(), assigner);
                if (delete != null && row[BEFORE] != null) {
                    delete[BEFORE] = OldValues.OF_ABANDONED_KEY;
                }
            }
            if (!assigner.mapping().equals(before)) {
                MappingText.checkSize(assigner.mapping());
            }
            keep(row, index);
            if (delete != null) {
                keep(delete, index);
            }
            evidence.leaveSigns(change, lacks);
            shapes.note(change, key);
        } catch (BadRecordException e) {
            assigner.use(before);
            throw e;
        }
    }

    /** Plain records need nothing of this, since their transport alone orders them all. */
    private void noteTombstones(Change change) {
        if (change.topic() == null || change.plain()) {
            return;
        }
        assigner.use(assigner.mapping().withTombstoneDeletes());
        if (change.isTombstone()
                && change.origin().transport() instanceof Transport.PubSub message
                && !message.published()) {
            assigner.use(assigner.mapping().withUnplacedDelete(message.time()));
        }
    }

    /** The rows, marked with the revision that is stored before they are. */
    public List<@Nullable Object[]> finish() {
        Long revision = assigner.mapping().revision();
        rows.forEach(row -> row[REVISION] = revision);
        return rows;
    }

    public boolean isFull() {
        return bytes >= MOST_BYTES;
    }

    /** For each row, the index of the change that it came from. */
    public ImmutableIntArray changes() {
        return changes.build();
    }

    private void keep(@Nullable Object[] row, int index) {
        rows.add(row);
        bytes += (long) Integer.BYTES * row.length + length(row[UNCHANGED]) + length(row[BEFORE]);
        WorkingMemory.forValues(bytes);
        changes.add(index);
    }

    private static int length(@Nullable Object text) {
        return text == null ? 0 : text.toString().length();
    }

    private @Nullable Object[] row(Change change, Op op, Row image) {
        @Nullable Object[] row = new Object[assigner.mapping().rowColumns().size()];
        for (int i = 0; i < image.size(); i++) {
            Field field = image.field(i);
            Object value = image.value(i);
            row = assigner.put(row, i, field, value);
            if (value instanceof NoValue.Unfit unfit) {
                note(row, Json.write(field.name()) + " is " + unfit.reason() + ": " + unfit.original());
            } else if (field.note() != null) {
                note(
                        row,
                        Json.write(field.name()) + " is " + field.note().reason() + ": "
                                + field.note().original());
            } else if (value instanceof NoValue.Unchanged) {
                leaveUnchanged(row, assigner.column(field.name()));
            }
        }
        if (image.isPartial()) {
            row[UNCHANGED] = allBut(image);
        }
        Position position = change.position();
        boolean byTransport = change.isTombstone() && assigner.mapping().hasTombstoneDeletes();
        if (position == null ? (!change.plain() && !byTransport) || settings.orderBy() != null : position.timeAlone()) {
            note(row, "the change has no position, so it is ordered by time and arrival");
        }
        Instant wrongTime = change.evidence().wrongTime();
        if (wrongTime != null) {
            note(row, "the source time is too far ahead to be believed: " + Times.spell(wrongTime));
        }
        Origin origin = change.origin();
        row[OP] = op.code();
        row[DELETED] = op == Op.DELETE || op == Op.TRUNCATE;
        Carrier message = carrierOf(origin);
        String token = message.tokens().of(change);
        row[ORDER_TOKEN] = byTransport ? token + OrderToken.TOMBSTONE_MARK : token;
        row[SOURCE_TS] =
                requireNonNullElse(change.sourceTime(), origin.transport().time());
        row[RECORD_ID] = origin.recordIdUnder(message.id());
        row[ORIGIN] = origin.toString();
        evidence.fill(row, change);
        return row;
    }

    private Carrier carrierOf(Origin origin) {
        Transport transport = origin.transport();
        if (carrier == null || !carrier.transport().equals(transport)) {
            carrier =
                    new Carrier(transport, transport.id(), new OrderToken(transport, settings.failovers(), tokensFrom));
        }
        return carrier;
    }

    private void leaveUnchanged(@Nullable Object[] row, SourceColumn column) {
        row[UNCHANGED] = requireNonNullElse(row[UNCHANGED], "")
                + Meta.marker(assigner.mark(column, SourceColumn.Trait.CARRIED).name());
    }

    /** Names what a partial update has: what it lacks includes columns that this instance has never seen. */
    private String allBut(Row image) {
        assigner.use(assigner.mapping().withPartialUpdates());
        StringBuilder markers = new StringBuilder(Meta.ALL_BUT);
        for (int i = 0; i < image.size(); i++) {
            if (!(image.value(i) instanceof NoValue.Unchanged)) {
                markers.append(
                        Meta.marker(assigner.column(image.field(i).name()).name()));
            }
        }
        return markers.toString();
    }

    /** Issues stay on one line: maintenance puts its own note on a second. */
    private static void note(@Nullable Object[] row, String issue) {
        String line = issue.replace('\n', ' ');
        row[ISSUES] = row[ISSUES] == null ? line : row[ISSUES] + "; " + line;
    }
}
