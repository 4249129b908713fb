package dev.sinkwell.operate.dbt;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How long a table may go without a change before dbt warns of it, and before dbt fails. */
public record Freshness(Duration warnAfter, @Nullable Duration errorAfter) {
    Map<String, Object> entry() {
        return errorAfter == null
                ? ImmutableMap.of("warn_after", period(warnAfter))
                : ImmutableMap.of("warn_after", period(warnAfter), "error_after", period(errorAfter));
    }

    /** dbt counts whole minutes at the least. */
    private static Map<String, Object> period(Duration time) {
        long minutes = Math.max(1, time.plusMinutes(1).minusMillis(1).toMinutes());
        return minutes % 60 == 0
                ? ImmutableMap.of("count", minutes / 60, "period", "hour")
                : ImmutableMap.of("count", minutes, "period", "minute");
    }
}
