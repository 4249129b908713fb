package dev.sinkwell.operate.capture;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table as its database's catalog has it. Sync stores this, to see what was done to the table that sent no change.
 *
 * @param id outlasts a rename, where the database has such ids
 * @param key the columns that tell its rows apart; empty if none do
 * @param copiedBecause why its changes cannot be streamed, so that it is copied by snapshots; empty if they can
 * @param cascadesFrom the ids of the tables whose deletes change its rows without a word in the log
 * @param comments by column, with the table's own under the empty name; none of a hidden column
 */
public record CatalogTable(
        String id,
        String schema,
        String name,
        List<Column> columns,
        List<String> key,
        String copiedBecause,
        Storage storage,
        Set<String> cascadesFrom,
        long estimatedRows,
        Map<String, String> comments) {

    /**
     * One column.
     *
     * @param type as the database spells it
     * @param kind the same for all types whose values look alike
     * @param filled whether rows that are older than the column have a value in it
     * @param unsent whether it is generated, and the log's changes lack it
     * @param unread whether it is {@code excluded} by the settings, and nothing else needs it
     */
    public record Column(
            String id,
            String name,
            String type,
            String kind,
            boolean filled,
            boolean unsent,
            boolean excluded,
            boolean unread) {}

    /**
     * What shows that rows have changed behind the log's back.
     *
     * @param capture changes when the table leaves the stream and joins it again; empty while it is not in it
     * @param file and {@code definition} both change when a statement rewrites the rows
     * @param parts the partitions and labels that rows lose something by losing
     * @param attached the partitions that may have come with rows
     */
    public record Storage(String capture, String file, String definition, Set<String> parts, Set<String> attached) {}

    public String qualified() {
        return schema + "." + name;
    }

    public boolean streams() {
        return copiedBecause.isEmpty();
    }

    public List<String> nameParts() {
        return List.of(schema, name);
    }

    /** Whether its rows are told apart only by their place in a snapshot. */
    public boolean isNumbered() {
        return key.isEmpty() && !streams();
    }

    /** Whether the engine is to deliver the column. One that the log lacks is fetched by key, in snapshots too. */
    public boolean isRead(Column column) {
        return !column.unread && !(column.unsent && streams() && !key.isEmpty());
    }

    public boolean hasNameOf(CatalogTable other) {
        return schema.equals(other.schema) && name.equals(other.name);
    }

    public Optional<Column> columnNamed(String columnName) {
        return columns.stream().filter(column -> column.name.equals(columnName)).findFirst();
    }

    public Optional<Column> columnLike(Column other) {
        return columns.stream().filter(column -> column.id.equals(other.id)).findFirst();
    }
}
