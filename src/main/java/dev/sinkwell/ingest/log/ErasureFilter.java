package dev.sinkwell.ingest.log;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.ingest.key.KeyHashes;
import dev.sinkwell.ingest.key.RenamedKeys;
import dev.sinkwell.ingest.key.RowKeys;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the old changes of one table's erased keys out of its log. */
final class ErasureFilter {
    static final ErasureFilter NONE = new ErasureFilter(List.of());

    /** By the columns that were matched, and the key's hash. */
    private final Map<List<String>, ListMultimap<String, Erasure>> erased = new HashMap<>();

    private final long reach;

    ErasureFilter(List<Erasure> erasures) {
        reach = erasures.stream().mapToLong(Erasure::reach).max().orElse(0);
        for (Erasure erasure : erasures) {
            ListMultimap<String, Erasure> byKey =
                    erased.computeIfAbsent(erasure.columns(), unused -> ArrayListMultimap.create(0, 1));
            erasure.keys().forEach(key -> byKey.put(key, erasure));
        }
    }

    /** What may be stored of the change, or null. Of an update that moves a row, only one of the keys may be erased. */
    @Nullable
    Change remainder(Change change, Destination destination, Mapping mapping) {
        if (erased.isEmpty()
                || isBeyondReach(change)
                || change.op() == Op.TRUNCATE
                || !destination.admits(change.table(), mapping)) {
            return change;
        }
        boolean isErased = false;
        boolean wasErased = false;
        for (Map.Entry<List<String>, ListMultimap<String, Erasure>> some : erased.entrySet()) {
            KeyHashes hashes = new KeyHashes(some.getKey(), mapping);
            isErased |= anyCovers(some.getValue().get(hashes.ofRow(change)), change, mapping);
            wasErased |= anyCovers(some.getValue().get(hashes.ofOldRow(change)), change, mapping);
        }
        if (!isErased) {
            return wasErased ? change.withImages(change.op(), change.row(), change.key()) : change;
        }
        Row oldKey = wasErased
                ? null
                : RowKeys.abandoned(
                        change, RenamedKeys.asIn(change, mapping.key().columns(), mapping));
        return oldKey == null ? null : change.withImages(Op.DELETE, oldKey, null);
    }

    /** Nearly every change is, and is spared the hashing of its key. */
    private boolean isBeyondReach(Change change) {
        Instant time = Erasure.timeOf(change);
        return time != null && Times.micros(time) >= reach;
    }

    private static boolean anyCovers(List<Erasure> erasures, Change change, Mapping mapping) {
        return erasures.stream().anyMatch(erasure -> erasure.covers(change, mapping.tokenOf(change)));
    }
}
