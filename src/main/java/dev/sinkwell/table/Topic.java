package dev.sinkwell.table;

import dev.sinkwell.change.SourceTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * What is known of a topic's tombstones.
 *
 * @param targets the tables that its rows go to
 * @param hasDeleteEvents whether it has carried change events, whose tombstones delete nothing
 * @param hasTombstones whether one has been applied or skipped by what was known then
 * @param early packed tombstones that came before either was known
 */
public record Topic(List<Target> targets, boolean hasDeleteEvents, boolean hasTombstones, List<String> early) {
    public static final Topic UNKNOWN = new Topic(List.of(), false, false, List.of());

    /** {@code key} names the columns of the records' key. */
    public record Target(SourceTable source, boolean plain, List<String> key) {}

    public Topic with(Target target) {
        return new Topic(
                Stream.concat(targets.stream(), Stream.of(target)).distinct().toList(),
                hasDeleteEvents,
                hasTombstones,
                early);
    }

    public Topic withDeleteEvents() {
        return new Topic(targets, true, hasTombstones, early);
    }

    public Topic withTombstones() {
        return new Topic(targets, hasDeleteEvents, true, early);
    }

    public Topic withEarly(String packed) {
        return new Topic(
                targets,
                hasDeleteEvents,
                hasTombstones,
                Stream.concat(early.stream(), Stream.of(packed)).distinct().toList());
    }

    public Topic withoutEarly(List<String> applied) {
        return new Topic(
                targets,
                hasDeleteEvents,
                hasTombstones,
                early.stream().filter(one -> !applied.contains(one)).toList());
    }
}
