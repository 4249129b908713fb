package dev.sinkwell.operate.erase;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.ResultRow;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one member of a family holds of some keys.
 *
 * @param rows by table
 * @param erasure reaches as far as all that the member has received
 */
record StoredKeys(TableFamily.Member member, Keys keys, Map<String, Long> rows, Erasure erasure) {
    /** Changes that arrive later than this are a recording's, or have a wrong clock, and cannot be compared with the present. */
    private static final Duration LIVE_WITHIN = Duration.ofDays(1);

    static StoredKeys find(TableFamily family, TableFamily.Member member, Keys keys, Instant now) {
        Map<String, Long> rows = new LinkedHashMap<>();
        Set<String> messages = new HashSet<>();
        Instant newest = Instant.EPOCH;
        Instant arrived = Instant.EPOCH;
        String order = "";
        for (ResultRow row : family.run("erase", new KeyStatements(family, member, keys).survey())) {
            rows.merge(row.text("table_name"), row.count("row_count"), Long::sum);
            if (!row.text("message_id").isEmpty()) {
                messages.add(Erasure.hash(row.text("message_id")));
            }
            // Another row's time may lie ahead, and must not keep this key's later changes out.
            newest = Collections.max(List.of(
                    newest,
                    requireNonNullElse(row.instant("newest_own"), newest),
                    Comparators.min(now, requireNonNullElse(row.instant("newest"), newest))));
            order = Comparators.max(order, row.text("highest"));
            arrived = Comparators.max(arrived, requireNonNullElse(row.instant("arrived"), arrived));
        }
        boolean isLive = member.until() == null && newest.isAfter(arrived.minus(LIVE_WITHIN));
        // MySQL's times are whole seconds.
        long madeBefore = isLive ? Times.micros(now.truncatedTo(ChronoUnit.SECONDS)) : 0;
        return new StoredKeys(
                member,
                keys,
                rows,
                new Erasure(
                        keys.columns(),
                        keys.hashes(member.plan().mapping()),
                        messages,
                        Times.micros(newest),
                        order,
                        madeBefore));
    }

    long total() {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }
}
