package dev.sinkwell.table;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Position;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.value.Json;
import dev.sinkwell.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a table that hides columns by the columns that its rows come with, since ingest may not list tables. */
public final class HidingMarks {
    /**
     * Which of the columns were hidden.
     *
     * @param table the first source table that had the columns
     * @param snapshot the position of the first snapshot that it was in, or empty
     */
    public record Mark(String table, List<String> hidden, String snapshot) {
        private static final Mark NONE = new Mark("", List.of(), "");

        public static Mark of(Change change, List<String> hidden) {
            return new Mark(change.table().qualified(), hidden, snapshotOf(change));
        }

        /** Two tables of one snapshot existed together. */
        public boolean wasInSnapshotWith(Change change) {
            return !snapshot.isEmpty() && snapshot.equals(snapshotOf(change));
        }

        private static String snapshotOf(Change change) {
            Position position = change.position();
            return change.op() == Op.READ && position != null ? position.text() : "";
        }

        private Mark plus(Mark more) {
            return new Mark(
                    table.isEmpty() ? more.table : table,
                    Stream.concat(hidden.stream(), more.hidden.stream())
                            .distinct()
                            .toList(),
                    snapshot.isEmpty() ? more.snapshot : snapshot);
        }
    }

    private final SharedValues<Mark> marks;

    public HidingMarks(Warehouse warehouse) {
        marks = new SharedValues<>(
                warehouse,
                Mark.NONE,
                json -> new Mark(
                        (String) json.getOrDefault("table", ""), MappingText.texts(json.get("hidden")), (String)
                                json.getOrDefault("snapshot", "")));
    }

    /** Sync reads renames from the source's catalog, and a bare name is one that the user gave. */
    public static boolean concern(Change change) {
        SourceTable table = change.table();
        return !change.evidence().isOfSync()
                && (!table.schema().isEmpty() || table.table().contains("."));
    }

    /** Of a table with the change's server and columns. */
    public Optional<Mark> find(Change change) {
        return marks.read(nameOf(change));
    }

    public void add(Change change, Mark mark) {
        marks.update(
                nameOf(change),
                known -> known.plus(mark),
                all -> Map.of("table", all.table(), "hidden", all.hidden(), "snapshot", all.snapshot()));
    }

    private static String nameOf(Change change) {
        String identity = Json.write(List.of(
                change.table().server(), change.row().names().stream().sorted().toList()));
        return "_cdc_hiding_" + Hashes.of(identity).substring(0, 16);
    }
}
