package dev.sinkwell.ingest;

import com.google.common.collect.Sets;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.change.Transport;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.table.Topic;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A tombstone is applied or skipped by what is known of its topic. When more becomes known, that may have been wrong. */
record SettledTombstones(Destinations destinations, LogWriter logs) {

    /** Raises a doubt on each table whose tombstones the news makes ambiguous. */
    void reconsider(String name, Transport transport, Topic before, Topic after) {
        if (before.hasTombstones()) {
            Sets.difference(ambiguous(name, transport, after, before), ambiguous(name, transport, before, before))
                    .forEach(table -> logs.noteUnplacedDelete(table, transport.time()));
        }
    }

    /** The table that is named after the topic takes tombstones also beside delete events, but only once it is known. */
    private Set<Destination> ambiguous(String name, Transport transport, Topic topic, Topic known) {
        SourceTable namedAfterTopic = SourceTable.named(transport.defaultTable());
        boolean isKafka = transport instanceof Transport.Kafka;
        boolean besideDeleteEvents = topic.hasDeleteEvents() && !isKafka && name.equals(transport.defaultTable());
        List<Topic.Target> targets = topic.targets().stream()
                .filter(target ->
                        !target.key().isEmpty() && !(isKafka && target.source().equals(namedAfterTopic)))
                .toList();
        return targets.stream()
                .filter(target -> (besideDeleteEvents
                                && !(target.source().equals(namedAfterTopic)
                                        && known.targets().contains(target)))
                        || hasRival(target, targets))
                .flatMap(target -> destinations.all(target.source()).stream())
                .collect(Collectors.toSet());
    }

    /** Shards that share a table are no rivals. */
    private boolean hasRival(Topic.Target target, List<Topic.Target> targets) {
        return targets.stream()
                        .filter(other -> other.key().equals(target.key()))
                        .flatMap(other -> destinations.all(other.source()).stream())
                        .map(table -> table.names().base())
                        .distinct()
                        .count()
                > 1;
    }
}
