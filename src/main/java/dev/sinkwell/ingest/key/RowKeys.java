package dev.sinkwell.ingest.key;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Decimals;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.Times;
import dev.sinkwell.value.read.VariableScale;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the key of a change. Keys are named by the user or by the event, and never guessed. */
public final class RowKeys {
    private RowKeys() {}

    /** The table's key, given this change: the setting, else the one stored, else the event's. */
    public static Mapping.StoredKey resolve(Change change, Mapping.StoredKey stored, TableSettings settings) {
        if (!settings.key().isEmpty()) {
            return new Mapping.StoredKey(settings.key(), true);
        }
        Row carried = change.key();
        if (carried == null
                || carried.indexOf(Change.UNNAMED) >= 0
                || stored.named()
                || !settings.eventId().isEmpty()) {
            return stored;
        }
        if (stored.columns().isEmpty()) {
            return new Mapping.StoredKey(carried.names(), false);
        }
        if (!hasColumns(carried, stored.columns())) {
            // Sync knows the key from the catalog, and takes a snapshot when it changes.
            if (change.evidence().isOfSync()) {
                return new Mapping.StoredKey(carried.names(), false);
            }
            throw noKey("the event's key is " + carried.names() + ", but the table's is " + stored.columns()
                    + "; name the one to use with the key setting");
        }
        return stored;
    }

    /** Transforms cannot see a key that is only remembered, and masking it would make all rows one. */
    public static void checkNotErased(List<String> key, TableSettings settings) {
        TransformSettings transforms = settings.transforms();
        for (String column : key) {
            if (transforms.treatment(transforms.sourceName(column)).erases()) {
                throw noKey("the key column " + Json.write(column)
                        + " is masked or excluded, so rows cannot be told apart; hash it instead");
            }
        }
    }

    /** Names a key that came without names, and spells the key as the table has it. */
    public static void nameBareKey(Change change, List<String> key, Mapping mapping) {
        BareKeys.name(change, key, mapping);
        keepVariableScale(change, key, mapping);
    }

    /** A table that is keyed by the JSON of a variable-scale decimal goes on so, or no change would meet its row. */
    private static void keepVariableScale(Change change, List<String> key, Mapping mapping) {
        for (String name : key) {
            SourceColumn column = mapping.column(name);
            if (column == null
                    || column.slots().isEmpty()
                    || !column.slots().get(0).column().type().equals(ColumnType.JSON)) {
                continue;
            }
            for (Row row : Arrays.asList(change.row(), change.before(), change.key())) {
                if (row != null && row.get(name) instanceof BigDecimal decimal) {
                    row.set(row.indexOf(name), new Field(name, ColumnType.JSON, true), VariableScale.asSent(decimal));
                }
            }
        }
    }

    /** Makes sure that the row holds its key exactly, taking from the event's own key what the image lacks. */
    public static void complete(Change change, List<String> key, TableSettings settings) {
        if (change.op() == Op.TRUNCATE) {
            return;
        }
        Row row = change.row();
        Row carried = change.key();
        for (String column : key) {
            int index = row.indexOf(column);
            int inKey = carried == null ? -1 : carried.indexOf(column);
            if (carried != null && inKey >= 0 && index < 0) {
                row.add(carried.field(inKey), carried.value(inKey));
            } else if (carried != null && inKey >= 0 && row.value(index) instanceof NoValue.Unchanged) {
                row.set(index, carried.field(inKey), carried.value(inKey));
            }
            require(row, column, "key");
        }
        if (change.op() == Op.DELETE && change.plain() && key.isEmpty()) {
            throw noKey(
                    "the record has no value, so it is a delete, but the table has no key; name it with the key setting");
        }
        if (change.op() == Op.DELETE
                && carried != null
                && !key.isEmpty()
                && !hasColumns(carried, key)
                && isAllNull(row, key)) {
            throw noKey("the delete has values only for " + carried.names() + ", not for the key " + key
                    + "; set REPLICA IDENTITY FULL on the source table");
        }
        if (!settings.eventId().isEmpty() && change.op() != Op.DELETE) {
            checkEvent(row, settings);
        }
    }

    /** The old key, as a row to delete, where an update moves its row to another. */
    public static @Nullable Row abandoned(Change change, List<String> key) {
        Row before = change.before();
        // An old image that leaves the key out says nothing about it.
        if (before == null || isAllNull(before, key)) {
            return null;
        }
        Row old = new Row(key.size());
        boolean moved = false;
        for (String column : key) {
            int index = before.indexOf(column);
            if (index < 0 || NoValue.is(before.value(index))) {
                return null;
            }
            old.add(before.field(index), before.value(index));
            moved |= !same(before.value(index), change.row().get(column));
        }
        return moved ? old : null;
    }

    private static void checkEvent(Row row, TableSettings settings) {
        settings.eventId().forEach(column -> require(row, column, "event-id"));
        if (isAllNull(row, settings.eventId())) {
            throw noKey(
                    "the event-id " + settings.eventId() + " is NULL, so repeats cannot be told; send it with an id");
        }
        String time = settings.eventTime();
        if (time != null && Times.instant(row.get(time)) == null) {
            throw noKey("the event-time " + Json.write(time)
                    + " is missing or no time; send ISO 8601 text or a count since 1970");
        }
    }

    private static void require(Row row, String column, String setting) {
        int index = row.indexOf(column);
        if (index < 0) {
            throw noKey("the record has no column " + Json.write(column) + ", which is in the table's " + setting
                    + "; send it, or name other columns with the " + setting + " setting");
        }
        Object missing = row.value(index);
        Field.Note note = row.field(index).note();
        if (note != null && row.field(index).type().repeated()) {
            missing = new NoValue.Unfit(
                    note.original(), note.reason()); // two arrays may differ only in what was left out
        }
        if (NoValue.is(missing)) {
            String why = missing instanceof NoValue.Unfit unfit ? unfit.reason() : "left out as unchanged";
            throw noKey("the " + setting + " column " + Json.write(column) + " is " + why
                    + ", so the row cannot be told from others; send it, or name other columns with the " + setting
                    + " setting");
        }
    }

    static boolean hasColumns(Row row, List<String> columns) {
        for (String column : columns) {
            if (row.indexOf(column) < 0) {
                return false;
            }
        }
        return row.size() == columns.size();
    }

    private static boolean isAllNull(Row row, List<String> columns) {
        for (String column : columns) {
            if (row.get(column) != null) {
                return false;
            }
        }
        return true;
    }

    /** Whether two values name one key: equal numbers, or values that spell alike. */
    public static boolean same(@Nullable Object one, @Nullable Object other) {
        if (Objects.deepEquals(one, other)) {
            return true;
        }
        BigDecimal first = Decimals.of(one);
        BigDecimal second = Decimals.of(other);
        if (first != null && second != null) {
            return first.compareTo(second) == 0;
        }
        return one != null && other != null && Json.plain(one).equals(Json.plain(other));
    }

    static BadRecordException noKey(String problem) {
        return new BadRecordException(BadRecordException.Reason.NO_KEY, problem);
    }
}
