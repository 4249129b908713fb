package dev.sinkwell.operate.erase;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Values that are about to be removed for good. Making one changes nothing, and {@link #run} is safe to repeat. */
public interface ValueRemoval {
    String DEAD_LETTERS = "dead letters";

    /** How many rows each table, or dead letters the store, will lose or have changed. */
    Map<String, Long> found();

    /** {@code pause} waits for as long as running instances may take to follow. */
    void run(Consumer<Duration> pause);

    /** Where the values may still be afterwards, and until when. */
    List<String> outOfReach();
}
