package dev.sinkwell.warehouse.sql;

/**
 * A table's name, taken apart. Outside the warehouse's own dataset it is spelled {@code dataset.table}.
 *
 * @param dataset empty for the warehouse's own
 */
public record TableId(String dataset, String name) {
    /** No table has a dot in its own name. */
    public static TableId of(String table) {
        int dot = table.indexOf('.');
        return new TableId(table.substring(0, Math.max(dot, 0)), table.substring(dot + 1));
    }

    public String datasetOr(String own) {
        return dataset.isEmpty() ? own : dataset;
    }

    /** Another table of the same dataset. */
    public String sibling(String other) {
        return dataset.isEmpty() ? other : dataset + "." + other;
    }

    @Override
    public String toString() {
        return sibling(name);
    }
}
