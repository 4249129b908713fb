package dev.sinkwell.operate.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.sinkwell.operate.verify.Findings;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's comparison over several passes: the keys that are still suspect, and the faults that are proven. */
final class TableComparison implements AutoCloseable {
    private static final int EXAMPLES = 20;

    final Names names;
    private final KeyFile.Space space;
    private final Map<String, Long> counts = new TreeMap<>();
    private final Map<String, TreeMap<String, Map<String, @Nullable Object>>> examples = new HashMap<>();
    private @Nullable KeyFile suspects;
    private List<String> leftOut = List.of();
    private @Nullable String error;
    private boolean ended;

    /** The keys of the faults that a repair can mend, and at most one more than it takes. */
    private final Set<String> faulty = new HashSet<>();

    private boolean repaired;

    TableComparison(Names names, KeyFile.Space space) {
        this.names = names;
        this.space = space;
    }

    boolean isOpen() {
        return !ended && (suspects == null || suspects.count() > 0);
    }

    /** Whether the source had nothing to compare the table with. */
    boolean isSkipped() {
        return suspects == null && error == null;
    }

    /** Takes a pass's differences, and closes them. Only those of the first pass become suspects. */
    void record(ComparisonPass pass, KeyFile differences) {
        leftOut = pass.leftOut();
        if (suspects == null) {
            suspects = differences;
            return;
        }
        try (differences;
                KeyFile earlier = suspects) {
            KeyFile changing = new KeyFile(space);
            suspects = changing;
            earlier.match(differences, (key, before, now) -> {
                if (before != null && now != null) {
                    Difference later = Difference.parse(now);
                    switch (Difference.parse(before).judgedBy(later)) {
                        case FAULT -> addFault(pass, key, later);
                        case CHANGING -> changing.add(key, now);
                        case ARRIVED -> {}
                    }
                }
            });
        }
    }

    private void addFault(ComparisonPass pass, String key, Difference difference) {
        counts.merge(difference.kind(), 1L, Long::sum);
        if (!difference.kind().equals(Difference.REPEATED) && faulty.size() <= Repair.MOST_KEYS) {
            faulty.add(key);
        }
        var first = examples.computeIfAbsent(
                difference.kind(),
                unused -> new TreeMap<>(
                        Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())));
        first.put(key, pass.example(key, difference));
        if (first.size() > EXAMPLES) {
            first.pollLastEntry();
        }
    }

    /** None for a table that could not be compared to the end. */
    Set<String> faulty() {
        return ended ? Set.of() : faulty;
    }

    /** {@code uncompared} are the columns that the repair has left alone. */
    void noteRepair(List<String> uncompared) {
        repaired = true;
        if (!uncompared.isEmpty()) {
            Log.warn(
                    names.table() + ": the repair could not write " + String.join(", ", uncompared)
                            + "; a snapshot of the table brings them",
                    Map.of());
        }
    }

    void skip(String reason, List<String> columns) {
        leftOut = Stream.concat(Stream.of("its source, since " + reason), columns.stream())
                .toList();
        ended = true;
    }

    void fail(String reason) {
        error = reason;
        ended = true;
    }

    Findings findings() {
        List<String> notes = new ArrayList<>(leftOut);
        if (suspects != null && isOpen()) {
            notes.add("the keys that changed between every two passes (" + suspects.count() + ")");
        }
        List<Findings.Fault> faults = counts.entrySet().stream()
                .map(kind -> new Findings.Fault(
                        kind.getKey(),
                        kind.getValue(),
                        List.copyOf(requireNonNull(examples.get(kind.getKey())).values())))
                .toList();
        Map<Boolean, List<Findings.Fault>> mended = faults.stream()
                .collect(partitioningBy(fault -> repaired && !fault.kind().equals(Difference.REPEATED)));
        return new Findings(
                names.table(),
                requireNonNull(mended.get(false)),
                requireNonNull(mended.get(true)),
                List.of(),
                notes,
                error);
    }

    @Override
    public void close() {
        if (suspects != null) {
            suspects.close();
        }
    }
}
