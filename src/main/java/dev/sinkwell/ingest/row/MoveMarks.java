package dev.sinkwell.ingest.row;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes {@code _cdc_move}, by which maintenance notices a key change. docs/contributing/stored-formats.md specifies it. */
final class MoveMarks {
    private static final int ID_LENGTH = 16;

    private MoveMarks() {}

    /** {@code mayLack} says that the change brings a row to a key without some of its values. */
    static @Nullable String of(Change change, boolean mayLack, ColumnAssigner assigner) {
        Row other = change.otherKey();
        if (other == null || other.size() == 0) {
            return mayLack ? "" : null;
        }
        Map<String, List<@Nullable String>> oldAndNew = new TreeMap<>();
        for (String column : other.names()) {
            if (assigner.isRestricted(column)) {
                return ""; // the values could be guessed from their hash
            }
            String own = spell(change.row().get(column));
            String theirs = spell(other.get(column));
            oldAndNew.put(column, change.op() == Op.DELETE ? Arrays.asList(own, theirs) : Arrays.asList(theirs, own));
        }
        return Hashes.of(Json.write(oldAndNew)).substring(0, ID_LENGTH);
    }

    private static @Nullable String spell(@Nullable Object value) {
        return value == null || NoValue.is(value) ? null : Json.plain(value);
    }
}
