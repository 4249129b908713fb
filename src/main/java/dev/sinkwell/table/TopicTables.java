package dev.sinkwell.table;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Stores each {@link Topic} in one step, so that of a tombstone and a first row that meet, one always sees the other. */
public final class TopicTables {
    private final SharedValues<Topic> topics;

    public TopicTables(Warehouse warehouse) {
        topics = new SharedValues<>(warehouse, Topic.UNKNOWN, TopicTables::parse);
    }

    public Optional<Topic> read(String topic) {
        return topics.read(nameOf(topic));
    }

    /** Makes the topic's table if need be, and returns what it then holds. */
    public Topic update(String topic, UnaryOperator<Topic> change) {
        return topics.update(nameOf(topic), change, changed -> members(topic, changed));
    }

    private static String nameOf(String topic) {
        return "_cdc_topic_" + Hashes.of(topic).substring(0, 16);
    }

    private static Map<String, Object> members(String name, Topic topic) {
        List<List<Object>> targets = new ArrayList<>();
        for (Topic.Target target : topic.targets()) {
            SourceTable source = target.source();
            targets.add(List.of(
                    List.of(source.server(), source.database(), source.schema(), source.table()),
                    target.plain(),
                    target.key()));
        }
        return Map.of(
                "topic",
                name,
                "tables",
                targets,
                "delete_events",
                topic.hasDeleteEvents(),
                "tombstones",
                topic.hasTombstones(),
                "early",
                topic.early());
    }

    private static Topic parse(Map<String, Object> json) {
        return new Topic(
                ((List<?>) json.getOrDefault("tables", List.of()))
                        .stream().map(target -> target((List<?>) target)).toList(),
                Boolean.TRUE.equals(json.get("delete_events")),
                Boolean.TRUE.equals(json.get("tombstones")),
                MappingText.texts(json.get("early")));
    }

    private static Topic.Target target(List<?> stored) {
        List<String> source = MappingText.texts(stored.get(0));
        return new Topic.Target(
                new SourceTable(source.get(0), source.get(1), source.get(2), source.get(3)),
                Boolean.TRUE.equals(stored.get(1)),
                MappingText.texts(stored.get(2)));
    }
}
