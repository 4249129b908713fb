package dev.sinkwell.warehouse;

import dev.sinkwell.remote.StoreException;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Dialect;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import dev.sinkwell.warehouse.sql.Templates;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A dataset, and others beside it whose tables are named as {@link TableId} says. Every method is safe to call from several
 * threads, and fails with a {@link StoreException}.
 */
public interface Warehouse extends Appender, AutoCloseable {
    /** The column that {@link #append} stamps. It must come first in the columns that it is given. */
    String INGESTED_AT = "_cdc_ingested_at";

    Dialect dialect();

    default List<String> tableNames() {
        return tableNames("");
    }

    /** None if the dataset does not exist. */
    List<String> tableNames(String dataset);

    /** Empty for a view too. */
    Optional<TableDefinition> describe(String table);

    /** Creates the table, and the dataset if need be. False if the table exists. */
    boolean create(TableDefinition table);

    /**
     * Adds columns, and changes the description, clustering and expiration, in one step. False, with nothing changed,
     * if the table is no longer as {@code seen}.
     */
    boolean update(TableDefinition seen, TableDefinition wanted);

    /**
     * Changes a column's type, in a table that is not streamed to. Values that neither widen nor convert exactly become
     * NULL. If they are copied, each of the {@code slices} gets a statement, and adds to its condition on {@code _cdc_t}.
     */
    void retype(String table, Column column, ColumnType type, List<String> slices, Job job);

    /** Renames a column of a table that is not streamed to. */
    default void renameColumn(String table, Column column, String name, Job job) {
        run(
                Templates.render(
                        "column-rename",
                        Map.of(
                                "table",
                                dialect().table(table),
                                "column",
                                dialect().column(column.name()),
                                "name",
                                dialect().column(name))),
                job,
                row -> {});
    }

    /** The descriptions that a table's columns have, by name, and its own under the empty name. */
    default Map<String, String> descriptions(String table) {
        return Map.of();
    }

    /** Sets some of those in one step. False, with nothing changed, if they are no longer as {@code seen}. */
    default boolean putDescriptions(String table, Map<String, String> seen, Map<String, String> changed) {
        return false;
    }

    /** Creates the view, or changes its query and nothing else. */
    void putView(String name, String query);

    /** A writer whose streams are its own, and whose retries repeat no row. */
    FencedAppender fenced(FencedAppender.Announcer announcer);

    /** The row of a table that has only one, read without a query. */
    Optional<ResultRow> onlyRow(String table);

    /** Runs a statement or a script, and hands over the rows of its last query. */
    JobState run(String sql, Job job, Consumer<ResultRow> rows);

    /** How a job stands that was left running; empty if the warehouse no longer knows it. */
    default Optional<JobState> findJob(String id) {
        return Optional.empty();
    }

    /** What a script's last statement on this table did, as {@code inserted}, {@code updated} and {@code deleted}. */
    default Optional<ResultRow> changedRows(JobState script, String table) {
        return Optional.empty();
    }

    /** SQL for the present on the warehouse's clock: a row stamped {@link #overlap} before it is visible. */
    String now();

    /** How long after its stamp an acknowledged row may become visible, clock skew included. */
    Duration overlap();

    /** What can be told of a table's rows at no charge. One that does not exist has none. Locally it must be a log. */
    default Activity activity(String table) {
        return Activity.UNKNOWN;
    }

    /** Whether its jobs cost money. */
    default boolean isBilled() {
        return false;
    }

    /** Leaves no bytes of deleted or replaced values, where that is in Sinkwell's hands. */
    default void purge() {}

    /** Fails unless the warehouse answers. */
    void ping();

    @Override
    void close();
}
