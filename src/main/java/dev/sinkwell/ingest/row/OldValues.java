package dev.sinkwell.ingest.row;

import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.table.Meta;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@code _cdc_before}: the values that an update replaced, from which a key that is named later finds the row
 * that the update left. docs/contributing/stored-formats.md specifies it.
 */
public final class OldValues {
    /** Marks the delete that ingest adds for an old key, which means nothing under another key. */
    static final String OF_ABANDONED_KEY = ";";

    private OldValues() {}

    /**
     * Each value is named by the log column that would hold it. Null where the images agree, or where a policy restricts
     * one of the values: here it would be readable, and the others alone could name the wrong row.
     */
    static @Nullable String replaced(Row before, Row after, ColumnAssigner assigner) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < before.size(); i++) {
            Field field = before.field(i);
            Object old = before.value(i);
            int index =
                    i < after.size() && after.field(i).name().equals(field.name()) ? i : after.indexOf(field.name());
            if (index >= 0 && isReplaced(old, after.value(index))) {
                if (assigner.isRestricted(field.name())) {
                    return null;
                }
                text.append(entry(index, field, old, assigner));
            }
        }
        return text.isEmpty() ? null : text.toString();
    }

    private static boolean isReplaced(@Nullable Object old, @Nullable Object now) {
        return !Objects.deepEquals(old, now)
                && !(old instanceof NoValue.Unchanged)
                && !(now instanceof NoValue.Unchanged);
    }

    private static String entry(int index, Field field, @Nullable Object old, ColumnAssigner assigner) {
        try {
            @Nullable Object[] placed = assigner.put(new Object[0], index, field, old);
            SourceColumn column = assigner.column(field.name());
            for (SourceColumn.Slot slot : column.slots()) {
                Object value = slot.place() < placed.length ? placed[slot.place()] : null;
                if (value != null) {
                    return Meta.marker(slot.column().name()) + spell(value);
                }
            }
            return Meta.marker(column.name());
        } catch (BadRecordException noRowCanHoldIt) {
            return "";
        }
    }

    public static String spell(@Nullable Object value) {
        if (value == null) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        if (value instanceof List<?> items) {
            items.forEach(item -> text.append(';').append(spell(item)));
        } else if (value instanceof Map<?, ?> members) {
            members.forEach(
                    (name, member) -> text.append(Meta.marker(name.toString())).append(spell(member)));
        } else {
            text.append(Json.plain(value));
        }
        return "=" + text.toString().replace("%", "%25").replace(";", "%3B");
    }
}
