package dev.sinkwell.ingest;

import com.google.common.collect.Lists;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.Transport;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.Topic;
import dev.sinkwell.value.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables of one batch's tombstones, which name none, from where their topics' rows go. */
final class TombstoneRouter {
    private record Tombstone(String topic, Change change, RecordOutcome outcome) {
        Transport transport() {
            return change.origin().transport();
        }

        /** Whether nothing but its subscription, file or Kafka topic says where it belongs. */
        boolean isOfWholeTransport() {
            return topic.equals(transport().name()) || topic.equals(transport().defaultTable());
        }

        /** One whose sender has named its table is a delete, whatever else its transport carries. */
        boolean mayFollowDeleteEvent() {
            return change.tentative() || isOfWholeTransport();
        }
    }

    /** The first row of a route that this instance has not announced. */
    private record FirstRow(Topic.Target target, Change change, RecordOutcome outcome) {}

    private final Topics topics;
    private final Destinations destinations;
    private final LogWriter logs;
    private final Consumer<List<Message>> ingest;
    private final List<Tombstone> waiting = new ArrayList<>();
    private final Map<Topics.Route, FirstRow> newRoutes = new LinkedHashMap<>();
    private final Map<String, List<Tombstone>> early = new LinkedHashMap<>();
    private final Map<Destination, Tombstone> ambiguous = new LinkedHashMap<>();
    private final Map<Destination, Optional<Mapping.Owner>> owners = new HashMap<>();
    private @Nullable String lastTransport;
    private Topics.@Nullable Route lastRoute;

    /** {@code ingest} stores messages, and throws if it cannot. */
    TombstoneRouter(Topics topics, Destinations destinations, LogWriter logs, Consumer<List<Message>> ingest) {
        this.topics = topics;
        this.destinations = destinations;
        this.logs = logs;
        this.ingest = ingest;
    }

    /** Sees every change. A tombstone waits for {@link #route}, since its table's rows may come later in the batch. */
    void note(Change change, RecordOutcome outcome) {
        String topic = change.topic();
        if (topic == null) {
            if (!change.plain()) {
                noteChangeEvent(change.op(), change.origin().transport());
            }
        } else if (change.isTombstone()) {
            outcome.skip = SkipReason.TOMBSTONE;
            waiting.add(new Tombstone(topic, change, outcome));
        } else {
            Topics.Route route = new Topics.Route(topic, change.table(), change.plain());
            if (!route.equals(lastRoute) && !newRoutes.containsKey(route) && !topics.isAnnounced(route)) {
                Topic.Target target = new Topic.Target(change.table(), change.plain(), keyOf(change));
                newRoutes.put(route, new FirstRow(target, change, outcome));
            }
            lastRoute = route;
        }
    }

    private void noteChangeEvent(Op op, Transport transport) {
        if (!transport.name().equals(lastTransport)) {
            topics.noteDeleteEvents(transport.name());
            lastTransport = transport.name();
        }
        if (op == Op.DELETE && transport instanceof Transport.PubSub unordered) {
            topics.noteDeleteEvent(unordered);
        }
    }

    /** Hands each tombstone whose table is known to {@code delete}. */
    void route(BiConsumer<Change, RecordOutcome> delete) {
        waiting.forEach(tombstone -> attempt(List.of(tombstone.outcome()), () -> route(tombstone, delete)));
        waiting.clear();
    }

    /** Stores what other instances need to know. A plain row's log must exist by now, or a tombstone could miss both it and this. */
    void afterWrites() {
        newRoutes.forEach((route, row) -> attempt(List.of(row.outcome()), () -> {
            boolean hasOwnLog =
                    row.target().plain() && logs.knows(destinationOf(row.target(), row.change(), row.outcome()));
            // Its redelivery announces a row that failed.
            if (row.outcome().counter.result().isStored()) {
                topics.announce(
                        route.topic(),
                        row.change().origin().transport(),
                        row.target(),
                        !hasOwnLog && row.change().key() != null,
                        ingest);
            }
        }));
        early.values().forEach(some -> attempt(Lists.transform(some, Tombstone::outcome), () -> keep(some)));
        ambiguous.forEach((table, tombstone) -> attempt(
                List.of(tombstone.outcome()),
                () -> logs.noteUnplacedDelete(table, tombstone.transport().time())));
        try {
            topics.announceDeleteEvents();
        } catch (StoreException triedAgainWithTheNextBatch) {
            // No message depends on it.
        }
        Stream.of(newRoutes, early, ambiguous, owners).forEach(Map::clear);
        lastRoute = null;
    }

    private void route(Tombstone tombstone, BiConsumer<Change, RecordOutcome> delete) {
        Change change = tombstone.change();
        Transport transport = tombstone.transport();
        boolean followsDelete = tombstone.mayFollowDeleteEvent() && topics.hasDeleteEvents(transport.name());
        Topic topic = topics.get(tombstone.topic());
        List<Topic.Target> targets = new ArrayList<>(topic.targets());
        newRoutes.forEach((route, row) -> {
            if (route.topic().equals(tombstone.topic())) {
                targets.add(row.target());
            }
        });
        // An ordinary stream is spared the search for a table that is named after its topic.
        if (!change.tentative()
                || (targets.isEmpty() && !followsDelete)
                || logs.knows(destinations.of(change, tombstone.outcome().message))) {
            ownTable(tombstone).ifPresent(targets::add);
        }
        Map<Destination, Topic.Target> tables = fitting(targets, tombstone);
        // On Pub/Sub, the first row of a flattened table may be behind its tombstone.
        boolean mayOvertake = followsDelete
                && change.tentative()
                && tombstone.isOfWholeTransport()
                && transport instanceof Transport.PubSub;
        if (!topic.hasTombstones() && (mayOvertake || targets.stream().anyMatch(target -> !target.plain()))) {
            topics.noteTombstone(tombstone.topic());
            route(tombstone, delete);
            return;
        }
        // On Kafka, a table of the topic's name holds the same rows, from before they named their table.
        long others = tables.values().stream()
                .filter(target -> !(transport instanceof Transport.Kafka
                        && target.source().equals(change.table())))
                .count();
        boolean mayBeAnotherTables = change.tentative()
                && tombstone.isOfWholeTransport()
                && !(transport instanceof Transport.Kafka)
                && (followsDelete || topic.hasDeleteEvents())
                && tables.values().stream().anyMatch(target -> !target.source().equals(change.table()));
        if ((mayBeAnotherTables || mayOvertake) && !topic.hasDeleteEvents()) {
            topics.watch(tombstone.topic(), transport);
        }
        if (others > 1 || mayBeAnotherTables) {
            tables.keySet().forEach(table -> ambiguous.put(table, tombstone));
        } else if (!tables.isEmpty()) {
            tables.values()
                    .forEach(target ->
                            delete.accept(change.routedTo(target.source(), target.plain()), tombstone.outcome()));
        } else if (!followsDelete && !topic.hasDeleteEvents()) {
            early.computeIfAbsent(tombstone.topic(), unused -> new ArrayList<>())
                    .add(tombstone);
        }
    }

    /** One target for each table: those whose key has the tombstone's columns, if any has. */
    private Map<Destination, Topic.Target> fitting(List<Topic.Target> targets, Tombstone tombstone) {
        List<String> key = keyOf(tombstone.change());
        boolean anyFits = targets.stream().anyMatch(target -> target.key().equals(key));
        Set<Names> seen = new HashSet<>();
        Map<Destination, Topic.Target> tables = new LinkedHashMap<>();
        for (Topic.Target target : targets) {
            Destination table = destinationOf(target, tombstone.change(), tombstone.outcome());
            if ((!anyFits || target.key().equals(key)) && seen.add(table.names())) {
                tables.put(table, target);
            }
        }
        return tables;
    }

    /** The table that the tombstone's topic, subscription or file names, if that exists and takes it. */
    private Optional<Topic.Target> ownTable(Tombstone tombstone) {
        Change change = tombstone.change();
        Destination table = destinations.of(change, tombstone.outcome().message);
        return owners.computeIfAbsent(table, logs::owner)
                .filter(owner -> !change.tentative() || table.takesTombstones(owner, change.table()))
                .map(owner -> new Topic.Target(change.table(), true, keyOf(change)));
    }

    private void keep(List<Tombstone> tombstones) {
        Tombstone first = tombstones.get(0);
        BadRecordException cause = new BadRecordException(
                BadRecordException.Reason.TOO_LARGE,
                "the record deletes a row of a table that has had none, and there is no room to keep more of those; replay it once the rows have come");
        List<DeadLetter> records =
                Lists.transform(tombstones, one -> one.outcome().asLetter("", cause));
        if (!topics.keep(first.topic(), records, ingest)) {
            tombstones.forEach(one -> one.outcome().refuse("", cause));
            return;
        }
        if (first.mayFollowDeleteEvent()) {
            topics.watch(first.topic(), first.transport());
        }
        // A plain row that has come meanwhile may have looked for the topic's table before it was made.
        owners.clear();
        ownTable(first).ifPresent(target -> topics.announce(first.topic(), first.transport(), target, true, ingest));
    }

    private Destination destinationOf(Topic.Target target, Change change, RecordOutcome outcome) {
        return destinations.of(change.routedTo(target.source(), target.plain()), outcome.message);
    }

    private static List<String> keyOf(Change change) {
        Row key = change.key();
        return key == null ? List.of() : key.names().stream().sorted().toList();
    }

    private static void attempt(List<RecordOutcome> outcomes, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            outcomes.forEach(outcome -> outcome.counter.fail(e));
        }
    }
}
