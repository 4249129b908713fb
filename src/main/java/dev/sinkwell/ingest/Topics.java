package dev.sinkwell.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.deadletter.PackedRecords;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.table.Topic;
import dev.sinkwell.table.TopicTables;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.Warehouse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What one instance knows of topics, and their tombstones that wait for a first row. It is safe to call from several threads. */
final class Topics {
    private static final int MOST_REMEMBERED = 10_000;

    /** How long another instance's news of a second table in a topic may go unnoticed. */
    private static final Duration FRESH = Duration.ofMinutes(1);

    /** A table's metadata holds them, which is read and written whole. */
    private static final int MOST_EARLY_CHARACTERS = 1_000_000;

    /** That a topic's rows go to a source's table. */
    record Route(String topic, SourceTable source, boolean plain) {}

    private final TopicTables tables;
    private final PackedRecords packed;
    private final SettledTombstones settled;
    private final Cache<String, Topic> read = Caches.builder()
            .maximumSize(MOST_REMEMBERED)
            .expireAfterWrite(FRESH)
            .build();
    private final Map<Route, Boolean> announced = bounded();

    /** The topics, subscriptions and files that have carried change events. */
    private final Map<String, Boolean> withDeleteEvents = bounded();

    /** For each topic whose tombstones may yet turn out to follow delete events, the transport that brought them. */
    private final Map<String, Transport> undecided = bounded();

    /** The subscriptions that have brought a delete event. */
    private final Map<String, Boolean> withDeletes = bounded();

    private final AtomicLong tablesLeft;

    Topics(Warehouse warehouse, Settings settings, SettledTombstones settled) {
        this.settled = settled;
        tables = new TopicTables(warehouse);
        packed = new PackedRecords(settings);
        tablesLeft =
                new AtomicLong(settings.table(SourceTable.named("")).limits().newTables());
    }

    private static <K, V> Map<K, V> bounded() {
        return Caches.builder().maximumSize(MOST_REMEMBERED).<K, V>build().asMap();
    }

    Topic get(String topic) {
        Topic known = read.getIfPresent(topic);
        return known != null ? known : remember(topic, tables.read(topic).orElse(Topic.UNKNOWN));
    }

    boolean isAnnounced(Route route) {
        return announced.containsKey(route);
    }

    void noteDeleteEvents(String transport) {
        withDeleteEvents.putIfAbsent(transport, true);
    }

    /** Its tombstone may have overtaken it, and met an instance that knew only the subscription's flattened rows. */
    void noteDeleteEvent(Transport.PubSub transport) {
        if (withDeletes.putIfAbsent(transport.name(), true) == null) {
            watch(transport.defaultTable(), transport);
        }
    }

    /** Stores that a tombstone is about to be settled by what is known of its topic, which is then read afresh. */
    void noteTombstone(String topic) {
        remember(
                topic,
                hasTable(topic, true)
                        ? tables.update(topic, Topic::withTombstones)
                        : get(topic).withTombstones());
    }

    boolean hasDeleteEvents(String transport) {
        return withDeleteEvents.containsKey(transport);
    }

    /** Has the topic marked as carrying delete events, once this transport has brought one. */
    void watch(String topic, Transport transport) {
        undecided.put(topic, transport);
    }

    /** Tells the other instances of topics that have turned out to carry delete events, so that they keep no more tombstones. */
    void announceDeleteEvents() {
        undecided.forEach((topic, transport) -> {
            if (hasDeleteEvents(transport.name())) {
                if (hasTable(topic, false)) {
                    remember(topic, learn(topic, transport, Topic::withDeleteEvents));
                }
                undecided.remove(topic);
            }
        });
    }

    /**
     * Stores where a topic's rows go, and has its early tombstones taken in again.
     *
     * @param needsTable false where a tombstone finds the way without the topic's table, so that none is made
     */
    void announce(
            String topic,
            Transport transport,
            Topic.Target target,
            boolean needsTable,
            Consumer<List<Message>> ingest) {
        if (hasTable(topic, needsTable)) {
            applyEarly(topic, learn(topic, transport, stored -> stored.with(target)), ingest);
        }
        announced.put(new Route(topic, target.source(), target.plain()), true);
    }

    /** Keeps tombstones of one topic until its rows come. False if there is no room for them. */
    boolean keep(String topic, List<DeadLetter> tombstones, Consumer<List<Message>> ingest) {
        if (!hasTable(topic, true)) {
            return false;
        }
        String text = packed.pack(tombstones);
        Topic stored = tables.update(topic, old -> hasRoom(old, text) ? old.withEarly(text) : old);
        applyEarly(topic, stored, ingest);
        return stored.early().contains(text);
    }

    /** Doubts are raised before the news is stored, since after a crash it would be news no more. */
    private Topic learn(String topic, Transport transport, UnaryOperator<Topic> news) {
        return tables.update(topic, before -> {
            Topic after = news.apply(before);
            settled.reconsider(topic, transport, before, after);
            return after;
        });
    }

    private static boolean hasRoom(Topic topic, String text) {
        return topic.early().stream().mapToInt(String::length).sum() + text.length() <= MOST_EARLY_CHARACTERS;
    }

    /** Names come from events, so an instance makes only so many tables. */
    private boolean hasTable(String topic, boolean make) {
        return tables.read(topic).isPresent() || (make && tablesLeft.getAndDecrement() > 0);
    }

    private void applyEarly(String topic, Topic stored, Consumer<List<Message>> ingest) {
        remember(topic, stored);
        if (stored.targets().isEmpty() || stored.early().isEmpty()) {
            return;
        }
        List<Message> messages = new ArrayList<>();
        List<String> applied = new ArrayList<>();
        for (String text : stored.early()) {
            try {
                packed.unpack(text).forEach(record -> messages.add(record.messageOf(record.bytes())));
                applied.add(text);
            } catch (IOException e) {
                Log.warn(
                        "deletes that came before the first row of " + topic + " still wait: " + Log.describe(e),
                        Map.of());
            }
        }
        ingest.accept(messages);
        tables.update(topic, old -> old.withoutEarly(applied));
    }

    private Topic remember(String name, Topic topic) {
        read.put(name, topic.withoutEarly(topic.early()));
        return topic;
    }
}
