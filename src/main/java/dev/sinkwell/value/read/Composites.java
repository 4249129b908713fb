package dev.sinkwell.value.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.value.ApproximateValue;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes arrays and structs of values that readers gave. {@code original} gives what came, as JSON. */
public final class Composites {

    private Composites() {}

    /** An array keeps the items that it can hold. BigQuery's holds no NULL. */
    public static Object array(List<@Nullable Object> read, Supplier<String> original) {
        List<Object> items = new ArrayList<>(read.size());
        String reason = null;
        boolean unfit = false;
        for (Object item : read) {
            String lost = item == null ? "NULL" : whyUnfit(item);
            if (lost != null) {
                unfit |= item != null;
                reason = "an array stored without an item that is " + lost;
            } else if (item instanceof ApproximateValue.Nearest nearest) {
                items.add(nearest.value());
                reason = requireNonNullElse(
                        reason,
                        "an array with an item that is " + nearest.note().reason());
            } else {
                items.add(requireNonNull(item));
            }
        }
        return unfit && items.isEmpty()
                ? new NoValue.Unfit(original.get(), "an array with no item that its type can hold")
                : noted(items, reason, original);
    }

    /** {@code read} lacks the members that are NULL, and becomes the struct. */
    public static Object struct(Map<String, Object> read, Supplier<String> original) {
        String reason = null;
        for (Map.Entry<String, Object> member : read.entrySet()) {
            String lost = whyUnfit(member.getValue());
            if (lost != null) {
                return new NoValue.Unfit(original.get(), "a struct with a member that is " + lost);
            }
            if (member.getValue() instanceof ApproximateValue.Nearest nearest) {
                member.setValue(nearest.value());
                reason = "a struct with a member that is " + nearest.note().reason();
            }
        }
        return noted(read, reason, original);
    }

    /** An array, where what came is spelled by the items themselves. */
    public static Object array(List<@Nullable Object> read) {
        return array(read, () -> Json.write(asTheyCame(read)));
    }

    /** JSON holds anything, so inside it an unfit or substituted value is its original. */
    public static @Nullable Object asItCame(@Nullable Object value) {
        if (value instanceof ApproximateValue.Nearest nearest) {
            return new Json.Text(nearest.note().original());
        }
        if (value instanceof ApproximateValue.AsText text) {
            return text.value();
        }
        return value instanceof NoValue.Unfit unfit ? new Json.Text(unfit.original()) : value;
    }

    public static List<?> asTheyCame(List<@Nullable Object> items) {
        return items.stream().map(Composites::asItCame).toList();
    }

    private static @Nullable String whyUnfit(Object value) {
        if (value instanceof NoValue.Unfit unfit) {
            return unfit.reason();
        }
        return value instanceof ApproximateValue.AsText ? "not a time of day" : null;
    }

    private static Object noted(Object value, @Nullable String reason, Supplier<String> original) {
        return reason == null ? value : new ApproximateValue.Nearest(value, new Field.Note(original.get(), reason));
    }
}
