package dev.sinkwell.maintain.sql.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.maintain.plan.Cutoff;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.plan.Tail;
import dev.sinkwell.maintain.sql.expression.Expressions;
import dev.sinkwell.maintain.sql.expression.Ordering;
import dev.sinkwell.maintain.sql.expression.Periods;
import dev.sinkwell.maintain.sql.expression.Slices;
import dev.sinkwell.maintain.timeline.Removal;
import dev.sinkwell.maintain.timeline.TimelineText;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every statement that maintenance runs for one table. */
public final class Statements {
    /** What a merge fails with when another has run since its state was read. */
    public static final String OVERTAKEN = "another run has merged this table";

    private static final String INSTANT = "_cdc_instant";

    /** Which keys a merge works out, which tables it empties first, and whether the log may have expired in part. */
    public record Reach(boolean everyKey, List<String> emptied, boolean logIsPartial) {}

    /** How much of a merge one script holds. The history goes first, and only the rest moves the checkpoint. */
    public enum Part {
        WHOLE,
        HISTORY,
        REST
    }

    private final Plan plan;
    private final Dialect sql;
    private final Expressions expressions;
    private final Bounds bounds;
    private final Ordering ordering;

    public Statements(Plan plan, Dialect sql) {
        this.plan = plan;
        this.sql = sql;
        expressions = new Expressions(plan, sql);
        bounds = new Bounds(plan, sql, expressions);
        ordering = new Ordering(plan, sql);
    }

    public String createState() {
        return Templates.render("state-create", values(null, 0, Map.of("format", State.FORMAT)));
    }

    /** Makes the next merge read the whole log. */
    public String resetState() {
        return Templates.render("state-reset", values(null, 0, Map.of()));
    }

    /** Makes the next merge stamp every row, as a new recipe does. */
    public String askForRestamp() {
        return Templates.render("state-restamp", values(null, 0, Map.of()));
    }

    /** Makes every merge fail that has read the state already. */
    public String overtakeRuns() {
        return Templates.render("state-overtake", values(null, 0, Map.of()));
    }

    public String countValues(String table, Column column) {
        return Templates.render("count-values", Map.of("table", sql.table(table), "column", sql.column(column.name())));
    }

    /** Stores the plan's timeline and these doubts, unless another run has come in between. */
    public String storeFindings(State state, String doubts) {
        Map<String, Object> values = values(null, 0, stateValues(state));
        values.put("doubts", sql.text(doubts));
        return Templates.render("state-findings", values);
    }

    public String probe(@Nullable Instant since, String now, Duration overlap) {
        Map<String, Object> values = values(since, 0, Map.of("now", now, "probed", bounds.probed()));
        values.put("checkpoint", since == null ? List.of() : List.of(sql.literal(since.plus(overlap))));
        values.put("nextSince", sql.plusMicros(now, -overlap.toMillis() * 1000));
        values.put("hasFailovers", !plan.epochs().failovers().isEmpty());
        values.put("followsMoves", !new MoveStatements(plan, sql).columns().isEmpty());
        values.put("sampled", plan.takesSamples());
        values.put("position", sql.part("_cdc_order_token", ".", 2));
        values.put("digits", Templates.ofAlias(time -> "LPAD(CAST(" + sql.micros(time) + " AS STRING), 18, '0')"));
        List<String> pinned =
                plan.timeline().telltalePositions().stream().map(sql::text).toList();
        values.put("pinned", pinned.isEmpty() ? List.of() : List.of(String.join(", ", pinned)));
        return Templates.render("probe", values);
    }

    public String truncates() {
        return Templates.render(
                "log-truncates", values(null, 0, Map.of("position", sql.part("_cdc_order_token", ".", 2))));
    }

    /** Rows that an earlier snapshot has removed do not count. */
    public String countVanished(Removal removal, boolean logIsPartial) {
        List<Removal> earlier = plan.removals().stream()
                .filter(other -> other.token().compareTo(removal.token()) < 0)
                .toList();
        Map<String, Object> values = values(null, plan.mapping().revision(), ordering.removing(earlier));
        values.put("withSource", true);
        values.put("snapshot", ordering.of(removal));
        values.put("alsoStored", readsStoredRows(logIsPartial));
        return Templates.render("count-vanished", values);
    }

    /** For a table that a column partitions. The log has no values for a column of the user's own. */
    public String partitions(TableDefinition table, @Nullable Instant since) {
        Column column = table.partitionColumn().orElseThrow();
        Map<String, Object> values = values(since, Long.MAX_VALUE, Map.of("table", sql.table(table.name())));
        values.put("column", sql.column(column.name()));
        values.put("isFilled", plan.currentColumns().stream().anyMatch(own -> own.isNamed(column.name())));
        values.put(
                "partition",
                requireNonNull(table.partitioning())
                        .expression("_cdc_value", column.type().kind()));
        return Templates.render("partitions", values);
    }

    /** A merge is one transaction, unless a wide table's script would be too long. */
    public List<Part> partsOfMerge(State state, Tail tail, Reach reach) {
        boolean fits = !plan.hasHistory()
                || Utf8.encodedLength(merge(state, tail, reach, Slices.NONE, Part.WHOLE)) <= sql.longestScript();
        return fits ? List.of(Part.WHOLE) : List.of(Part.HISTORY, Part.REST);
    }

    public String merge(State state, Tail tail, Reach reach, Slices slices, Part part) {
        // A truncate touches every key, and so does a new recipe.
        boolean truncating = !plan.truncatesByShard() && !tail.newestTruncate().isEmpty();
        boolean everyKey = plan.isKeyed() && (reach.everyKey() || truncating);
        List<Map<String, Object>> reordering = ordering.reordering(state, reach.logIsPartial());
        String truncated = newestTruncate(state, tail, !reordering.isEmpty());
        Instant newest = Stream.of(state.newestRow(), tail.newestRow())
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);

        Map<String, Object> values =
                values(tail.since(), Math.max(plan.mapping().revision(), tail.revision()), expressions.forHistory());
        values.putAll(everyKey ? Bounds.none() : bounds.of(tail));
        values.putAll(stateValues(state));
        values.putAll(new MoveStatements(plan, sql).forMerge(state));
        values.put("runs", state.runs() + (part == Part.REST ? 1 : 0));
        values.put("finishes", part != Part.HISTORY);
        values.put("reordering", part == Part.REST ? List.of() : reordering);
        values.put("alsoStored", everyKey && readsStoredRows(reach.logIsPartial()));
        values.put("identity", sql.text(plan.identity().toString()));
        values.put("recipe", sql.text(plan.recipe()));
        values.put("started", sql.literal(tail.started()));
        values.putAll(stampValues(state, tail, reach, truncated));
        values.put("seenRows", tail.recentRows());
        values.put("newestRow", time(newest));

        values.put("truncated", sql.text(truncated));
        values.put("hasTruncates", !truncated.isEmpty());
        values.put("withTruncates", truncating);
        values.put(
                "dropsTruncates",
                plan.hasHistory()
                        && part != Part.REST
                        && truncated.isEmpty()
                        && !state.truncated().isEmpty());
        values.put("everyKey", everyKey);
        values.put(
                "emptied",
                reach.emptied().stream()
                        .filter(table -> part != (table.equals(plan.names().versions()) ? Part.REST : Part.HISTORY))
                        .map(table -> Map.of("table", sql.table(table)))
                        .toList());
        values.putAll(slices.forMerge(plan.names(), sql));
        values.put("hasHistory", plan.hasHistory() && part != Part.REST);
        values.putAll(tombstoneValues(state, tail, everyKey));
        // Only a table of the batch serves a second statement, or tells a soft delete from an update.
        values.put(
                "staged",
                everyKey
                        || reach.everyKey()
                        || slices.cutsAny()
                        || !sql.reportsChangedRows()
                        || (plan.settings().softDeletes() && tail.mayDelete(plan.removals())));
        // A row may then have other values under the same token, which only its values show.
        if (!plan.hasRecopiedRows() && !(everyKey && plan.followsSchemaChanges())) {
            values.putAll(expressions.narrow());
        }
        return Templates.render("merge", values);
    }

    /**
     * A truncate, a rebuild or a new recipe may remove rows without a tombstone, and a recipe's statements change values
     * outside the merge. So every row that stays is stamped, and the state says when: what is stamped earlier is gone.
     */
    private Map<String, Object> stampValues(State state, Tail tail, Reach reach, String truncated) {
        boolean newRecipe = !state.recipe().equals(plan.recipe());
        boolean restamps =
                newRecipe || !reach.emptied().isEmpty() || (plan.isKeyed() && !truncated.equals(state.truncated()));
        return Map.of(
                "stamp",
                sql.literal(state.nextStamp(tail.started())),
                "newRecipe",
                newRecipe,
                "restamps",
                restamps,
                "announcesRestamp",
                restamps && state.checkpoint() != null);
    }

    private String newestTruncate(State state, Tail tail, boolean reordered) {
        if (plan.truncatesByShard()) {
            return "";
        }
        return reordered && !tail.newestTruncate().isEmpty()
                ? tail.newestTruncate()
                : Collections.max(List.of(state.truncated(), tail.newestTruncate()));
    }

    /** A merge names the tombstones only if there are any, and changes them only if it may delete. */
    private Map<String, Object> tombstoneValues(State state, Tail tail, boolean everyKey) {
        boolean buries = everyKey
                || (!plan.settings().softDeletes() && (plan.readsOldValues() || tail.mayDelete(plan.removals())));
        Map<String, Object> keysOnly = new HashMap<>(new Expressions(plan, sql, plan.keyColumns()).ofColumns());
        keysOnly.putAll(Map.of("readsCurrent", false, "readsTombstones", true));
        Duration age = plan.settings().tombstoneAge();
        return Map.of(
                "buries",
                buries,
                "keysOnly",
                keysOnly,
                "readsTombstones",
                everyKey || state.hasTombstones(),
                "hasTombstones",
                sql.literal(buries || state.hasTombstones()),
                "expired",
                age == null || !(buries || state.hasTombstones())
                        ? List.of()
                        : List.of(sql.literal(tail.started().minus(age))));
    }

    /** The view reads the log from a constant time, because a subquery would not prune. */
    public String latestView(@Nullable Instant since) {
        Instant from = plan.settings().current() ? since : null;
        Map<String, Object> values = values(from, plan.mapping().lastReadableRevision(), Map.of());
        return plan.isKeyed()
                ? new LatestView(plan, sql).render(values)
                : Templates.render("view-latest-events", values);
    }

    public String deletesView() {
        List<String> noKey = plan.keyColumns().stream()
                .map(key -> sql.nullOf(key.column().type()))
                .toList();
        return Templates.render("view-deletes", values(null, 0, Map.of("noKey", noKey)));
    }

    public String dropView(String name) {
        return Templates.render("view-drop", Map.of("view", sql.table(name)));
    }

    public String aliasView(String target) {
        return Templates.render(
                "view-alias",
                Map.of("target", sql.table(target), "revision", plan.mapping().revision()));
    }

    /** Moves the table out of the way of the view that takes its name. */
    public String renameToVersion() {
        return Templates.render(
                "rename",
                Map.of(
                        "table",
                        sql.table(plan.names().base()),
                        "name",
                        sql.column(TableId.of(plan.names().table()).name())));
    }

    public String historyView() {
        boolean changesOnly = plan.settings().history() == TableSettings.History.CHANGES;
        Map<String, Object> values =
                values(null, 0, Periods.ofHistory(plan, sql).values());
        values.put("changesOnly", changesOnly);
        values.put("end", changesOnly ? "_cdc_changed_until" : "_cdc_valid_to");
        boolean showsAsSent = plan.versionsAsSent().containsAll(plan.mapping().visible());
        return Templates.render(changesOnly && !showsAsSent ? "view-history-joined" : "view-history", values);
    }

    public String asOfFunction(Names names) {
        return sql.tableFunction(
                names.asOf(),
                INSTANT,
                Templates.render("function-as-of", Map.of("history", sql.table(names.history()), "instant", INSTANT)));
    }

    public String countRemovable(Cutoff cutoff) {
        return Templates.render("cleanup-count", cleanupValues(cutoff));
    }

    /** {@code removable} and {@code twins} are what {@link #countRemovable} found. */
    public String cleanup(Cutoff cutoff, Instant now, long removable, long twins) {
        Map<String, Object> values = cleanupValues(cutoff);
        values.put("removes", removable > 0);
        values.put("hasTwins", twins > 0);
        values.put("now", sql.literal(now));
        values.put("laterStamp", sql.plusMicros("r._cdc_ingested_at", 1));
        values.put(
                "otherLogColumns",
                plan.mapping().rowColumns().stream()
                        .skip(1)
                        .map(column -> sql.column(column.name()))
                        .toList());
        return Templates.render("cleanup", values);
    }

    /** Cleanup judges the log by itself, whatever other tables there are, and so that a removal can be taken back. */
    private Map<String, Object> cleanupValues(Cutoff cutoff) {
        Map<String, Object> values = values(
                null, plan.mapping().revision(), Map.of("cutoff", sql.literal(cutoff.removable()), "stored", false));
        values.putAll(ordering.removing(List.of()));
        if (plan.isKeyed()) {
            values.put("waitsFrom", sql.literal(cutoff.waitsFrom()));
            values.put("anyKey", cutoff.waiting() == Cutoff.Waiting.ALL_KEYS);
            values.put("anyDelete", cutoff.waiting() == Cutoff.Waiting.DELETED_KEYS);
            values.put("logBounds", List.of(Templates.render("cleanup-waiting", values)));
        }
        return values;
    }

    private Map<String, Object> stateValues(State state) {
        return Map.of(
                "runs", state.runs(),
                "overtaken", sql.text(OVERTAKEN),
                "format", State.FORMAT,
                "timeline", sql.text(TimelineText.write(plan.timeline())));
    }

    /** A stored row does not say which of several origins it has. */
    private boolean readsStoredRows(boolean logIsPartial) {
        return logIsPartial && plan.settings().current() && plan.timeline().hasOneOrigin() && !plan.truncatesByShard();
    }

    /** By default a statement reads truncates from the log itself, and has no bounds. */
    Map<String, Object> values(@Nullable Instant since, long revision, Map<String, Object> more) {
        Map<String, Object> values = expressions.shared();
        values.putAll(Bounds.none());
        values.put("since", since == null ? List.of() : List.of(sql.literal(since)));
        values.put("revision", revision);
        values.put("withTruncates", true);
        values.put("truncated", "(SELECT _cdc_order_token FROM _cdc_truncation)");
        values.put("everyKey", false);
        values.putAll(more);
        return values;
    }

    private String time(@Nullable Instant instant) {
        return instant == null ? sql.nullOf(ColumnType.TIMESTAMP) : sql.literal(instant);
    }

    /** Whether a script that failed so may work once the state is read again. */
    public static boolean isRetryable(StoreException failure) {
        return failure.isPassing() || Log.describe(failure).contains(OVERTAKEN);
    }
}
