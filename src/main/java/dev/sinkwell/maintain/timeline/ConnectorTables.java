package dev.sinkwell.maintain.timeline;

import dev.sinkwell.change.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What all the tables of each connector show together, which one table cannot tell of a snapshot. */
public final class ConnectorTables {
    private final Map<String, List<Sample>> streamed = new HashMap<>();
    private final Map<String, List<Snapshot>> snapshots = new HashMap<>();
    private final Map<String, Optional<Snapshot>> finished = new HashMap<>();

    /** {@code connectors} gives the name of an origin's connector, or nothing where the events have none. */
    public void add(Timeline timeline, UnaryOperator<String> connectors) {
        for (Sample sample : timeline.samples()) {
            if (sample.phase() == Phase.STREAMED || sample.phase() == Phase.FIRST_TRANSACTION) {
                of(streamed, connectors.apply(sample.origin())).add(sample);
            }
        }
        for (Snapshot snapshot : timeline.snapshots()) {
            if (snapshot.extent() != Snapshot.Extent.NO_ROWS
                    && !snapshot.first().isOfSync()) {
                of(snapshots, connectors.apply(snapshot.first().origin())).add(snapshot);
            }
        }
    }

    /** The timeline with the snapshot that its table is missing from, and with its signalled snapshots marked. */
    public synchronized Timeline review(Timeline timeline, UnaryOperator<String> connectors, long now) {
        Timeline reviewed = timeline;
        for (String origin :
                timeline.samples().stream().map(Sample::origin).distinct().toList()) {
            String connector = connectors.apply(origin);
            Snapshot newest = connector.isEmpty()
                    ? null
                    : finished.computeIfAbsent(connector, this::newestFinished).orElse(null);
            if (newest != null && isMissingFrom(timeline, origin, newest.first())) {
                reviewed = reviewed.withAbsent(newest.first(), origin, newest.arrivedAt());
            }
        }
        return reviewed.withSnapshots(snapshot -> mayTurnOutSignalled(snapshot)
                        && isSignalled(
                                snapshot.first(),
                                connectors.apply(snapshot.first().origin()))
                ? snapshot.with(Snapshot.Outcome.SIGNALLED, now)
                : snapshot);
    }

    private static boolean mayTurnOutSignalled(Snapshot snapshot) {
        return !snapshot.first().isOfSync()
                && snapshot.outcome() != Snapshot.Outcome.SIGNALLED
                && snapshot.outcome() != Snapshot.Outcome.ACCEPTED;
    }

    /** A signal in a run's first transaction gives a snapshot that looks fresh, at the signal's own position. */
    private boolean isSignalled(Sample row, String connector) {
        return of(streamed, connector).stream()
                .filter(change -> change.read() <= row.read())
                .anyMatch(change -> row.run().isEmpty()
                        ? change.phase() == Phase.FIRST_TRANSACTION
                                && lsn(change).equals(lsn(row))
                        : change.run().equals(row.run()));
    }

    /** A snapshot that was interrupted has neither a last row nor a stream after it. */
    private Optional<Snapshot> newestFinished(String connector) {
        List<Snapshot> all = of(snapshots, connector).stream()
                .filter(snapshot -> snapshot.outcome() != Snapshot.Outcome.SIGNALLED)
                .toList();
        Sample newest = all.stream().map(Snapshot::first).max(Sample.AS_READ).orElse(null);
        if (newest == null || isSignalled(newest, connector)) {
            return Optional.empty();
        }
        List<Snapshot> parts = all.stream()
                .filter(snapshot -> snapshot.first().position().equals(newest.position()))
                .toList();
        boolean over = parts.stream().anyMatch(part -> part.extent() == Snapshot.Extent.TO_SNAPSHOT_END)
                || of(streamed, connector).stream().anyMatch(change -> change.read() > newest.read());
        long arrivedAt = parts.stream().mapToLong(Snapshot::arrivedAt).max().orElseThrow();
        return over
                ? parts.stream()
                        .min(Comparator.comparing(Snapshot::first, Sample.AS_READ))
                        .map(first -> first.arrived(arrivedAt))
                : Optional.empty();
    }

    private static boolean isMissingFrom(Timeline timeline, String origin, Sample snapshot) {
        return timeline.samples().stream()
                        .anyMatch(sample -> sample.origin().equals(origin) && sample.read() < snapshot.read())
                && timeline.snapshots().stream()
                        .map(Snapshot::first)
                        .noneMatch(own -> own.origin().equals(origin)
                                && (own.position().equals(snapshot.position()) || own.read() > snapshot.read()));
    }

    private static String lsn(Sample sample) {
        return sample.position().split(":", 2)[0];
    }

    private static <T> List<T> of(Map<String, List<T>> byConnector, String connector) {
        return byConnector.computeIfAbsent(connector, unused -> new ArrayList<>());
    }
}
