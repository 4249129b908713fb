package dev.sinkwell.transform;

import dev.sinkwell.value.Decimals;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Times;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** One text for equal values, whatever their type: 7, 7.0 and "7" hash alike, and find the same row of a file. */
public final class CanonicalText {
    private CanonicalText() {}

    public static String of(Object value) {
        BigDecimal number = Decimals.of(value);
        if (number != null) {
            return Decimals.plain(number);
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value instanceof List || value instanceof Map ? Json.write(value) : Times.spell(value);
    }
}
