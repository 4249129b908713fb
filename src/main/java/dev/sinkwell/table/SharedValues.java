package dev.sinkwell.table;

import dev.sinkwell.remote.Retries;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Values that instances share, each as JSON in the description of an empty table. Ingest may read no rows, and a description changes
 * in one step.
 *
 * @param absent the value of a table that does not exist
 */
record SharedValues<T>(Warehouse warehouse, T absent, Function<Map<String, Object>, T> reader) {
    private static final long FORMAT = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    Optional<T> read(String table) {
        return warehouse.describe(table).map(this::parse);
    }

    /** Makes the table if need be, and returns what it then holds. */
    T update(String table, UnaryOperator<T> change, Function<T, Map<String, Object>> writer) {
        return Retries.within(PATIENCE).get(TableChangedException.class, e -> true, previous -> {
            TableDefinition old = warehouse.describe(table).orElse(null);
            T stored = old == null ? absent : parse(old);
            T changed = change.apply(stored);
            if (changed.equals(stored)) {
                return stored;
            }
            Map<String, Object> members = new TreeMap<>(writer.apply(changed));
            members.put("format", FORMAT);
            TableDefinition wanted = MappingLine.write(
                    old != null ? old : new TableDefinition(table, List.of(Meta.INGESTED_AT), "", Layout.NONE),
                    members,
                    warehouse.dialect().longestDescription());
            if (old == null ? warehouse.create(wanted) : warehouse.update(old, wanted)) {
                return changed;
            }
            throw new TableChangedException(table);
        });
    }

    private T parse(TableDefinition table) {
        try {
            Map<String, Object> json = MappingLine.read(table).orElse(null);
            if (json != null && !Long.valueOf(FORMAT).equals(json.get("format"))) {
                throw new StoreException(table.name() + " was written by a newer Sinkwell; upgrade to use it", null);
            }
            return json == null ? absent : reader.apply(json);
        } catch (IOException | ClassCastException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new StoreException("the description of " + table.name() + " is damaged; restore it", e);
        }
    }
}
