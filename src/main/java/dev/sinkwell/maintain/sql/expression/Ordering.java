package dev.sinkwell.maintain.sql.expression;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.change.OrderToken;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Recipes;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.timeline.Boundary;
import dev.sinkwell.maintain.timeline.Epochs;
import dev.sinkwell.maintain.timeline.Removal;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table's epochs and removals as SQL. {@code r} is the alias of the row being read. */
public final class Ordering {
    private final Plan plan;
    private final Dialect sql;
    private final Epochs epochs;
    private final List<Removal> removals;

    public Ordering(Plan plan, Dialect sql) {
        this.plan = plan;
        this.sql = sql;
        epochs = plan.epochs();
        removals = plan.removals();
    }

    Map<String, Object> shared() {
        Map<String, Object> values = new HashMap<>(removing(removals));
        values.put("tokenInLog", tokenInLog());
        values.put("logToken", epochs.isEmpty() ? "_cdc_order_token" : tokenInLog() + " AS _cdc_order_token");
        values.put("isRemoval", part("_cdc_order_token", 3) + " = " + sql.text(Removal.TRANSPORT));
        values.put("transport", part("_cdc_order_token", 3));
        values.put("alsoStored", false);
        values.put("versionsOrigin", List.of());
        values.put("withVersions", Map.of("versionsOrigin", versionsOrigin()));
        values.putAll(placingTombstones());
        return values;
    }

    /** For {@code place-tombstones.sql}. What was sent is a token's transport, with every Kafka record's as offset and partition. */
    private Map<String, Object> placingTombstones() {
        boolean any = plan.mapping().hasTombstoneDeletes();
        String isTombstone = "ENDS_WITH(_cdc_order_token, " + sql.text(OrderToken.TOMBSTONE_MARK) + ")";
        String transport = sql.replaceAll(part("_cdc_order_token", 3), "^e[^pf]*", "");
        return Map.of(
                "tombstoneDeletes", any,
                "isTombstone", isTombstone,
                "sent", sql.replaceAll(transport, "^m[^:]*:([^:]*):([^:]*)", "k\\2:\\1"),
                "sentPartition", sql.part("_cdc_sent", ":", 2),
                "changedAt", any ? "IF(" + isTombstone + ", _cdc_deleted_by, _cdc_source_ts)" : "_cdc_source_ts",
                "placingRanks", Map.of("order", "_cdc_rank"),
                "placingTokens", Map.of("order", "_cdc_order_token", "perKey", "_cdc_key"),
                "placingByColumns", Map.of("order", "_cdc_order_token", "perKey", Periods.byKey(plan, sql)));
    }

    /** A version's origin, where that is known. Format 1 stored none, so there a later version of its key tells. */
    private List<String> versionsOrigin() {
        if (!plan.hasHistory() || !(plan.hasShards() || plan.timeline().hasOneOrigin())) {
            return List.of();
        }
        return List.of(
                plan.hasShards()
                        ? "MAX(COALESCE(r." + Plan.SHARD + ", '')) OVER (PARTITION BY " + Periods.byKey(plan, sql) + ")"
                        : "''");
    }

    /** What makes the log's changes include the deletes of these removals. */
    public Map<String, Object> removing(List<Removal> some) {
        return Map.of(
                "removals",
                some.stream().map(this::of).toList(),
                "hasRemovals",
                !some.isEmpty(),
                "withSource",
                !some.isEmpty(),
                "unremoved",
                some.isEmpty() ? "_cdc_changes" : "_cdc_streamed");
    }

    public Map<String, Object> of(Removal removal) {
        return Map.of(
                "origin", sql.text(removal.origin()),
                "place", sql.text(removal.place()),
                "token", sql.text(removal.token()),
                "time", time(removal.sourceTime()),
                "isBefore",
                        "(_cdc_order_token < " + sql.text(removal.token())
                                + " AND NOT (ENDS_WITH(_cdc_order_token, 'w')" + " AND RIGHT(_cdc_order_token, 14) > "
                                + sql.text(removal.mark()) + "))");
    }

    /** What brings rows that were merged under another recipe into line; nothing if their order still holds. */
    public List<Map<String, Object>> reordering(State state, boolean logIsPartial) {
        String was = state.recipe();
        boolean newEpochs = hasNewEpochs(state);
        boolean hadRemovals = Recipes.hasRemovals(was)
                || (was.isEmpty() && !plan.timeline().snapshots().isEmpty());
        if (state.checkpoint() == null || was.equals(plan.recipe()) || !(newEpochs || hadRemovals)) {
            return List.of();
        }
        boolean byTime = newEpochs && (state.trimmed() || logIsPartial);
        Map<String, Object> values = new HashMap<>();
        values.put(
                "tables",
                plan.tables().stream()
                        .map(table -> Map.of(
                                "table", sql.table(table), "byTime", byTime ? List.of(tokenByTime(table)) : List.of()))
                        .toList());
        values.put("newEpochs", newEpochs);
        values.put("dropsRemovals", hadRemovals);
        values.put(
                "keptRemovals",
                logIsPartial
                        ? removals.stream().map(one -> sql.text(one.token())).toList()
                        : List.of());
        values.put("withoutEpoch", Templates.ofAlias(this::withoutEpoch));
        values.put(
                "forgetsLastImages",
                newEpochs
                        && !logIsPartial
                        && plan.settings().current()
                        && plan.settings().softDeletes());
        return List.of(values);
    }

    /** A log row's token, with the epoch that it has now. */
    public String tokenInLog() {
        return epochs.isEmpty()
                ? "_cdc_order_token"
                : named() + found("COALESCE(r._cdc_source, '')", this::isReadAfter) + " || " + withoutEpoch("r");
    }

    public boolean hasNewEpochs(State state) {
        return !Recipes.epochsIn(state.recipe()).equals(Recipes.epochsIn(plan.recipe()));
    }

    /** A stored row's token with the epoch that it has now. One that does not say which of several origins it has keeps the boundaries that it had passed. */
    public String tokenByTime(String table) {
        boolean hasOrigin = plan.hasShards() && table.equals(plan.names().versions());
        String found = hasOrigin || plan.timeline().hasOneOrigin()
                ? found(
                        hasOrigin ? "COALESCE(r." + Plan.SHARD + ", '')" : "''",
                        boundary ->
                                "r._cdc_source_ts >= " + time(plan.timeline().earliestTimeAfter(boundary)))
                : " || COALESCE(':' || " + sql.part(part("r._cdc_order_token", 1), ":", 2) + ", '')";
        return named() + found + " || " + withoutEpoch("r");
    }

    /** A failover that has left the settings still counts for the rows that were written under it. */
    private String named() {
        String stored = sql.part(part("r._cdc_order_token", 1), ":", 1);
        List<Instant> instants = epochs.failovers().stream().sorted().toList();
        List<String> cases = new ArrayList<>();
        for (int count = instants.size(); count > 0; count--) {
            cases.add("WHEN r._cdc_source_ts > " + sql.literal(instants.get(count - 1)) + " THEN "
                    + sql.text(Epochs.number(count)));
        }
        // The token 0 of a user's own row stays below every other.
        return cases.isEmpty()
                ? stored
                : "GREATEST(" + stored + ", CASE WHEN r._cdc_order_token = '0' THEN '' " + String.join(" ", cases)
                        + " ELSE '' END)";
    }

    private String isReadAfter(Boundary boundary) {
        String read = "COALESCE(r._cdc_read_at, r._cdc_source_ts)";
        return "(" + read + " >= " + time(boundary.from()) + " OR (" + read + " > " + time(boundary.after()) + " AND "
                + part("r._cdc_order_token", 2) + " <= " + sql.text(boundary.position()) + "))";
    }

    private String found(String origin, Function<Boundary, String> isAfter) {
        List<String> cases = new ArrayList<>();
        Map<String, Integer> counts = new HashMap<>();
        for (Boundary boundary : epochs.boundaries()) {
            int count = counts.merge(boundary.origin(), 1, Integer::sum);
            cases.add(
                    0,
                    "WHEN " + origin + " = " + sql.text(boundary.origin()) + " AND " + isAfter.apply(boundary)
                            + " THEN " + sql.text(":" + Epochs.number(count)));
        }
        return cases.isEmpty()
                ? ""
                : Stream.concat(cases.stream(), Stream.of("ELSE '' END")).collect(joining(" ", " || CASE ", ""));
    }

    public String withoutEpoch(String alias) {
        return "SUBSTR(" + alias + "._cdc_order_token, STRPOS(" + alias + "._cdc_order_token, '.'))";
    }

    private String part(String token, int number) {
        return sql.part(token, ".", number);
    }

    private String time(long micros) {
        return sql.literal(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }
}
