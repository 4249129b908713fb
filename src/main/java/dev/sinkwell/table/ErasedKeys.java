package dev.sinkwell.table;

import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stores a table's {@link Erasure}s in descriptions, since ingest reads no rows. When one is full, another follows. */
public final class ErasedKeys {
    /** They take about 600 of the columns whose descriptions hold them. */
    private static final int HASHES_IN_A_TABLE = 50_000;

    private final SharedValues<List<Erasure>> tables;
    private final Names names;

    public ErasedKeys(Warehouse warehouse, Names names) {
        tables = new SharedValues<>(warehouse, List.of(), ErasedKeys::parse);
        this.names = names;
    }

    public List<Erasure> read() {
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> tables.read(names.erasedKeys(number)))
                .takeWhile(Optional::isPresent)
                .flatMap(table -> table.orElseThrow().stream())
                .toList();
    }

    public void add(Erasure erasure) {
        int number = 1;
        while (!tables.update(names.erasedKeys(number), held -> withRoomFor(held, erasure), ErasedKeys::members)
                .contains(erasure)) {
            number++;
        }
    }

    private static List<Erasure> withRoomFor(List<Erasure> held, Erasure erasure) {
        int hashes = held.stream()
                .mapToInt(one -> one.keys().size() + one.messages().size())
                .sum();
        return hashes >= HASHES_IN_A_TABLE || held.contains(erasure)
                ? held
                : Stream.concat(held.stream(), Stream.of(erasure)).toList();
    }

    private static Map<String, Object> members(List<Erasure> erasures) {
        return Map.of(
                "erasures",
                erasures.stream()
                        .map(one -> List.of(
                                one.columns(),
                                new TreeSet<>(one.keys()),
                                new TreeSet<>(one.messages()),
                                one.time(),
                                one.order(),
                                one.madeBefore()))
                        .toList());
    }

    private static List<Erasure> parse(Map<String, Object> json) {
        return ((List<?>) json.getOrDefault("erasures", List.of()))
                .stream()
                        .map(stored -> (List<?>) stored)
                        .map(parts -> new Erasure(
                                MappingText.texts(parts.get(0)),
                                Set.copyOf(MappingText.texts(parts.get(1))),
                                Set.copyOf(MappingText.texts(parts.get(2))),
                                (Long) parts.get(3),
                                (String) parts.get(4),
                                (Long) parts.get(5)))
                        .toList();
    }
}
