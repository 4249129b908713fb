package dev.sinkwell.format.event;

import dev.sinkwell.limit.Limit;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes keys and whole rows from the parts that formats send. */
public final class Images {
    private static final NoValue MISSING = new NoValue.Unfit("null", "named by the event, but not in its row");

    private Images() {}

    /** The key that a list of column names makes of the row; null where the list is empty or none. */
    public static @Nullable Row key(Row row, @Nullable Object names) {
        if (!(names instanceof List<?> columns) || columns.isEmpty()) {
            return null;
        }
        Limit.COLUMNS.check(columns.size());
        Row key = new Row(columns.size());
        for (Object column : columns) {
            int index = indexOf(row, String.valueOf(column));
            // The key setting may name other columns, so a missing one is no fault yet.
            key.add(
                    index < 0 ? new Field(String.valueOf(column), ColumnType.UNKNOWN, true) : row.field(index),
                    index < 0 ? MISSING : row.value(index));
        }
        return key;
    }

    /** A new row with the columns of both, and the values of {@code changed} where it has them. */
    public static Row overlaid(Row whole, Row changed) {
        Row both = new Row(whole.size());
        for (int i = 0; i < whole.size(); i++) {
            both.add(whole.field(i), whole.value(i));
        }
        for (int i = 0; i < changed.size(); i++) {
            boolean inStep = i < whole.size()
                    && whole.field(i).name().equals(changed.field(i).name());
            int index = inStep ? i : whole.indexOf(changed.field(i).name());
            if (index < 0) {
                both.add(changed.field(i), changed.value(i));
            } else {
                both.set(index, changed.field(i), changed.value(i));
            }
        }
        return both;
    }

    /** A new row without the columns whose names pass the test. */
    public static Row without(Row row, Predicate<String> metadata) {
        Row rest = new Row(row.size()).commented(row.comments());
        for (int i = 0; i < row.size(); i++) {
            if (!metadata.test(row.field(i).name())) {
                rest.add(row.field(i), row.value(i));
            }
        }
        return rest;
    }

    /** MySQL's names have no case, and Maxwell's keys spell them in lower case. */
    private static int indexOf(Row row, String name) {
        int index = row.indexOf(name);
        for (int i = 0; index < 0 && i < row.size(); i++) {
            index = row.field(i).name().equalsIgnoreCase(name) ? i : -1;
        }
        return index;
    }
}
