package dev.sinkwell.operate.erase;

import dev.sinkwell.change.Change;
import dev.sinkwell.config.DeclaredType;
import dev.sinkwell.ingest.convert.Conversions;
import dev.sinkwell.ingest.key.KeyHashes;
import dev.sinkwell.ingest.row.OldValues;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.VisibleColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The values of some source columns, for each key that is to go.
 *
 * @param given false for the keys that another version's stored rows have led to, which a dead letter's may not be among
 */
record Keys(List<String> columns, List<List<@Nullable Object>> values, boolean given) {
    /** A script may have 1 MB, and holds its keys once. */
    private static final int CHARACTERS_IN_A_SCRIPT = 200_000;

    /** The numbers that sync gives rows without a key differ from one copy to the next, and so name nobody. */
    static boolean areNeededFor(Plan plan) {
        return plan.isKeyed() && !plan.identity().columns().equals(List.of(Change.ROW_NUMBER));
    }

    /** Null where the column cannot hold the value. */
    static @Nullable Object as(VisibleColumn column, Object value) {
        return Conversions.convert(value, DeclaredType.of(column.column().type()));
    }

    Keys named(List<String> otherColumns) {
        return new Keys(otherColumns, values, given);
    }

    /** In as few parts as fit into a script each. */
    List<Keys> parts(Mapping mapping) {
        List<Keys> parts = new ArrayList<>();
        int start = 0;
        long characters = 0;
        for (int i = 0; i < values.size(); i++) {
            characters += text(values.get(i), mapping).length() + 4;
            if (characters > CHARACTERS_IN_A_SCRIPT || i == values.size() - 1) {
                parts.add(new Keys(columns, values.subList(start, i + 1), given));
                start = i + 1;
                characters = 0;
            }
        }
        return parts;
    }

    Set<String> hashes(Mapping mapping) {
        return values.stream().map(new KeyHashes(columns, mapping)::of).collect(Collectors.toSet());
    }

    /** As {@code _cdc_before} spells values, named by their places among the visible columns. Of siblings, the first that fits has it. */
    String text(List<@Nullable Object> key, Mapping mapping) {
        StringBuilder text = new StringBuilder();
        int place = 0;
        for (int i = 0; i < columns.size(); i++) {
            Object value = key.get(i);
            for (VisibleColumn column : mapping.visible(List.of(columns.get(i)))) {
                Object typed = value == null ? null : as(column, value);
                if (typed != null) {
                    text.append(Meta.marker(Integer.toString(place))).append(OldValues.spell(typed));
                    value = null;
                }
                place++;
            }
        }
        return text.toString();
    }
}
