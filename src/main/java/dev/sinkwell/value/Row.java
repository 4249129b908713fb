package dev.sinkwell.value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values of one row image, in the event's order. A value is null, of the class that its {@link Kind} names, or a
 * {@link NoValue}.
 */
public final class Row {
    private Field[] fields;
    private @Nullable Object[] values;
    private int size;
    private boolean partial;
    private Map<String, String> comments = Map.of();

    public Row(int capacity) {
        fields = new Field[capacity];
        values = new Object[fields.length];
    }

    /** Keeps the values, and leaves the fields as they are for the next row of their schema. */
    public Row(Field[] fields, @Nullable Object[] values) {
        this.fields = fields.clone();
        this.values = values;
        size = fields.length;
        for (int i = 0; i < size; i++) {
            if (ApproximateValue.is(values[i])) {
                set(i, fields[i], values[i]);
            }
        }
    }

    public void add(Field field, @Nullable Object value) {
        if (size == fields.length) {
            fields = Arrays.copyOf(fields, size * 2 + 1);
            values = Arrays.copyOf(values, size * 2 + 1);
        }
        set(size++, field, value);
    }

    public void set(int index, Field field, @Nullable Object value) {
        ApproximateValue substitute = ApproximateValue.is(value) ? (ApproximateValue) value : null;
        fields[index] = substitute == null ? field : field.of(substitute);
        values[index] = substitute == null ? value : substitute.value();
    }

    /** Says that a column which the row lacks is unchanged, where it would otherwise be NULL. */
    public void setPartial(boolean lacksUnchangedColumns) {
        partial = lacksUnchangedColumns;
    }

    public boolean isPartial() {
        return partial;
    }

    /** Gives it its schema's comments, by column. That of the table has the empty name. */
    public Row commented(Map<String, String> ofSchema) {
        comments = ofSchema;
        return this;
    }

    public Map<String, String> comments() {
        return comments;
    }

    public int size() {
        return size;
    }

    public Field field(int index) {
        return fields[index];
    }

    public @Nullable Object value(int index) {
        return values[index];
    }

    /** The index of the column, or -1. */
    public int indexOf(String name) {
        for (int i = 0; i < size; i++) {
            if (fields[i].name().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** The column's value; null also where the row has no such column. */
    public @Nullable Object get(String name) {
        int index = indexOf(name);
        return index < 0 ? null : values[index];
    }

    /** A new row with those of the named columns that this one has. */
    public Row only(List<String> names) {
        Row some = new Row(names.size());
        for (int i = 0; i < size; i++) {
            if (names.contains(fields[i].name())) {
                some.add(fields[i], values[i]);
            }
        }
        return some;
    }

    public List<String> names() {
        List<String> names = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            names.add(fields[i].name());
        }
        return names;
    }
}
