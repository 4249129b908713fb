package dev.sinkwell.maintain.doubt;

import dev.sinkwell.change.Phase;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.timeline.Sample;
import dev.sinkwell.maintain.timeline.Snapshot;
import dev.sinkwell.table.SourceColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds PostgreSQL's partitioned tables whose changes arrive under their partitions' names. No event says that a table is
 * partitioned: it shows as a snapshot that is never changed, and that holds the rows of like tables which are.
 */
final class FrozenParents {
    private static final String CAUSE = "partitions";
    private static final int MOST_COMPARED = 4;
    private static final int STEM = 3;

    private final Map<List<String>, List<Plan>> byColumn = new HashMap<>();

    FrozenParents(List<Plan> tables) {
        for (Plan table : tables) {
            table.mapping()
                    .columns()
                    .forEach(column -> byColumn.computeIfAbsent(placeOf(table, column), unused -> new ArrayList<>())
                            .add(table));
        }
    }

    Optional<Suspicion> in(Plan parent, Doubts known) {
        Snapshot snapshot = newestSnapshot(parent).orElse(null);
        if (snapshot == null || snapshot.first().isOfSync()) {
            return Optional.empty();
        }
        boolean confirmed =
                known.ofKind(Doubt.Kind.PARTITIONED_PARENT).findAny().isPresent();
        List<Plan> partitions = parent.mapping().columns().stream()
                .map(column -> byColumn.getOrDefault(placeOf(parent, column), List.of()))
                .min(Comparator.comparingInt(List::size))
                .orElse(List.of())
                .stream()
                .filter(table -> mayBePartition(table, parent, confirmed))
                .toList();
        List<Sample> missed = partitions.stream()
                .flatMap(table -> table.timeline().samples().stream())
                .filter(sample -> isStreamedByPostgres(sample)
                        && sample.read() > snapshot.first().read())
                .sorted(Comparator.comparingLong(Sample::read))
                .toList();
        if (missed.isEmpty()) {
            return Optional.empty();
        }
        Sample last = missed.get(missed.size() - 1);
        // With the connector's setting, the parent's changes begin where the partitions' have ended.
        boolean streams = parent.timeline().samples().stream()
                .anyMatch(sample -> !sample.phase().isFreshSnapshot()
                        && sample.read() <= last.read()
                        && (!confirmed || sample.read() > snapshot.first().read()));
        // A table that merely changed later than its look-alikes is not worth a query.
        boolean ordinary = !confirmed && changes(parent) && partitions.stream().noneMatch(FrozenParents::hasNumber);
        if (streams || ordinary) {
            return Optional.empty();
        }
        List<Suspicion.Partition> compared = partitions.stream()
                .map(table -> new Suspicion.Partition(table, name(table).contains(name(parent))))
                .sorted(Comparator.comparing((Suspicion.Partition partition) ->
                                newestSnapshot(partition.plan()).isEmpty())
                        .thenComparing(partition -> !partition.named()))
                .limit(MOST_COMPARED)
                .toList();
        return Optional.of(Suspicion.of(
                doubt(parent, compared.get(0).plan(), missed.get(0)),
                new Suspicion.SharedRows(Doubt.instant(snapshot.first().read()), compared),
                new Suspicion.OlderRows(parent.epochs().place(last))));
    }

    private static Doubt doubt(Plan parent, Plan partition, Sample first) {
        return new Doubt(
                Doubt.Kind.PARTITIONED_PARENT,
                parent.names().table(),
                "",
                CAUSE,
                Doubt.instant(first.sourceTime()),
                "it has had no change since its snapshot, while tables such as "
                        + partition.names().table()
                        + ", whose rows it holds, have: it looks like their partitioned parent",
                "set the connector's publish.via.partition.root=true, or publish_via_partition_root on an existing publication; then "
                        + Cures.snapshot(parent));
    }

    /** Many tables have the same few columns, so the names must suggest it too, before a query compares the rows. */
    private static boolean mayBePartition(Plan table, Plan parent, boolean confirmed) {
        String name = name(table);
        String parents = name(parent);
        boolean named = name.contains(parents);
        boolean sameSchema = source(table).schema().equals(source(parent).schema());
        if (parents.contains(name)
                || !(named || (sameSchema && (hasNumber(table) || name.regionMatches(0, parents, 0, STEM))))
                || !Set.copyOf(table.identity().columns())
                        .equals(Set.copyOf(parent.identity().columns()))) {
            return false;
        }
        // A column that is added later never reaches the parent.
        return parent.mapping().columns().stream()
                        .allMatch(column -> table.mapping().column(column.source()) != null)
                && (confirmed
                        || (named && hasNumber(table))
                        || table.mapping().columns().size()
                                == parent.mapping().columns().size());
    }

    private static Optional<Snapshot> newestSnapshot(Plan table) {
        return table.timeline().snapshots().stream()
                .filter(snapshot -> snapshot.extent() != Snapshot.Extent.NO_ROWS
                        && snapshot.first().origin().isEmpty())
                .max(Comparator.comparingLong(snapshot -> snapshot.first().read()));
    }

    private static boolean changes(Plan table) {
        return table.timeline().samples().stream()
                .anyMatch(sample -> !sample.phase().isFreshSnapshot());
    }

    private static boolean isStreamedByPostgres(Sample sample) {
        return (sample.phase() == Phase.STREAMED || sample.phase() == Phase.FIRST_TRANSACTION)
                && sample.server().isEmpty()
                && sample.origin().isEmpty();
    }

    private static boolean hasNumber(Plan table) {
        return name(table).chars().anyMatch(Character::isDigit);
    }

    private static List<String> placeOf(Plan table, SourceColumn column) {
        return List.of(source(table).server(), source(table).database(), column.source());
    }

    private static String name(Plan table) {
        return source(table).table().toLowerCase(Locale.ROOT);
    }

    private static SourceTable source(Plan table) {
        return table.mapping().owner().source();
    }
}
