package dev.sinkwell.table;

import dev.sinkwell.remote.StoreException;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The other datasets that hold tables. Their names come from events, and listing a project's takes wider grants, so an
 * empty table in the warehouse's own dataset stands for each.
 */
public final class Datasets {
    private static final String MARKER = "_cdc_dataset_";
    private static final List<Column> COLUMNS = List.of(new Column(Warehouse.INGESTED_AT, ColumnType.TIMESTAMP));

    private final Warehouse warehouse;
    private final Set<String> noted = ConcurrentHashMap.newKeySet();

    public Datasets(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    public List<String> others() {
        return markedAmong(warehouse.tableNames());
    }

    /** The tables of every dataset. */
    List<String> tableNames() {
        List<String> own = warehouse.tableNames();
        return Stream.concat(own.stream(), markedAmong(own).stream().flatMap(this::tablesOf))
                .toList();
    }

    /** To be called before a row is written to the table, or maintenance might never find it. */
    void note(String table) {
        String dataset = TableId.of(table).dataset();
        if (dataset.isEmpty() || noted.contains(dataset)) {
            return;
        }
        if (warehouse.describe(MARKER + dataset).isEmpty()) {
            String description =
                    "Sinkwell maintains tables in dataset " + dataset + ". Keep this table for as long as it should.";
            warehouse.create(new TableDefinition(MARKER + dataset, COLUMNS, description, Layout.NONE));
        }
        noted.add(dataset);
    }

    private Stream<String> tablesOf(String dataset) {
        try {
            return warehouse.tableNames(dataset).stream();
        } catch (StoreException e) {
            throw new StoreException(
                    e.getMessage() + "; if that dataset is no longer in use, drop " + MARKER + dataset, e.getCause());
        }
    }

    private static List<String> markedAmong(List<String> tables) {
        return tables.stream()
                .filter(name -> name.startsWith(MARKER))
                .map(name -> name.substring(MARKER.length()))
                .toList();
    }
}
