package dev.sinkwell.warehouse.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is or as it should be.
 *
 * @param layout null where the warehouse keeps none
 * @param restricted the columns that a policy keeps from some of the table's readers
 * @param notes the descriptions of Sinkwell's own columns, which only a warehouse that limits a table's has to keep
 */
public record TableDefinition(
        String name,
        List<Column> columns,
        String description,
        @Nullable Layout layout,
        Set<String> restricted,
        Map<String, String> notes) {
    public TableDefinition(String name, List<Column> columns, String description, @Nullable Layout layout) {
        this(name, columns, description, layout, Set.of());
    }

    public TableDefinition(
            String name, List<Column> columns, String description, @Nullable Layout layout, Set<String> restricted) {
        this(name, columns, description, layout, restricted, Map.of());
    }

    public Optional<Column> column(String columnName) {
        return columns.stream().filter(column -> column.isNamed(columnName)).findFirst();
    }

    /** Those of the given columns that this table does not have. */
    public List<Column> lacking(List<Column> wanted) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        columns.forEach(column -> names.add(column.name()));
        return wanted.stream().filter(column -> !names.contains(column.name())).toList();
    }

    /** This table with whichever of the given columns it lacks. */
    public TableDefinition including(List<Column> wanted) {
        List<Column> all =
                Stream.concat(columns.stream(), lacking(wanted).stream()).toList();
        return new TableDefinition(name, all, description, layout, restricted, notes);
    }

    public TableDefinition withDescription(String newDescription) {
        return new TableDefinition(name, columns, newDescription, layout, restricted, notes);
    }

    public TableDefinition withNotes(Map<String, String> newNotes) {
        return new TableDefinition(name, columns, description, layout, restricted, newNotes);
    }

    public Layout.@Nullable Partitioning partitioning() {
        return layout == null ? null : layout.partitioning();
    }

    /** Empty for BigQuery's own ingestion time too. */
    public Optional<Column> partitionColumn() {
        return Optional.ofNullable(partitioning()).flatMap(by -> column(by.column()));
    }

    /** What follows PARTITION BY, if a column partitions it. */
    public Optional<String> partitionBy(Dialect sql) {
        return Optional.ofNullable(partitioning())
                .flatMap(by -> column(by.column())
                        .map(column -> by.expression(
                                sql.column(column.name()), column.type().kind())));
    }

    public TableDefinition withLayout(@Nullable Layout newLayout) {
        return new TableDefinition(name, columns, description, newLayout, restricted, notes);
    }

    public TableDefinition named(String other) {
        return new TableDefinition(other, columns, description, layout, restricted, notes);
    }
}
