package dev.sinkwell.entry.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sinkwell.entry.sync.engine.Captured;
import dev.sinkwell.entry.sync.event.Generated;
import dev.sinkwell.entry.sync.event.Outbox;
import dev.sinkwell.entry.sync.event.RowLayout;
import dev.sinkwell.entry.sync.state.TrackedTable;
import dev.sinkwell.operate.capture.CatalogTable;
import dev.sinkwell.operate.capture.CatalogTable.Column;
import dev.sinkwell.operate.capture.MySqlDatabase;
import dev.sinkwell.operate.capture.PostgreSqlDatabase;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * Passes on one round's changes under the names that their tables and columns had at its start; the statements that follow the
 * round bring the new ones. A change that cannot be placed for sure is left to a snapshot.
 */
final class StreamedRows {
    /** After these, a table may hold rows that no change has brought. */
    private static final Pattern MOVES_ROWS =
            Pattern.compile("(?is).*\\b(RENAME|PARTITION|TABLESPACE|(CREATE|DROP)\\s+TABLE)\\b.*");

    private final Run run;
    private final CatalogChange catalog;
    private final Outbox outbox;
    private final IdentityHashMap<Schema, Optional<RowLayout>> layouts = new IdentityHashMap<>();
    private final Set<String> deletedFrom = new HashSet<>();

    StreamedRows(Run run, CatalogChange catalog, Outbox outbox) {
        this.run = run;
        this.catalog = catalog;
        this.outbox = outbox;
    }

    void change(Captured record) {
        Struct row = record.row();
        if (row == null) {
            streamed(record).ifPresent(tracked -> outbox.truncate(tracked.table, record, run.state().epoch));
            return;
        }
        if (record.isDelete() && run.database() instanceof MySqlDatabase) {
            noteDelete(String.join("/", record.tableName()));
        }
        // PostgreSQL's connector makes a new schema whenever the server describes the table again.
        if (layouts.size() > 10_000) {
            layouts.clear();
        }
        layouts.computeIfAbsent(row.schema(), schema -> streamed(record).flatMap(tracked -> layout(tracked, schema)))
                .ifPresent(layout -> outbox.row(record, layout, run.state().epoch, null));
    }

    void statement(Captured record) {
        List<String> name = record.tableName();
        if (name.get(1).isEmpty()) {
            return;
        }
        outbox.statement(record, run.state().epoch);
        if (MOVES_ROWS.matcher(record.value().getString("ddl")).matches()) {
            for (String table : name.get(1).split(",", -1)) {
                TrackedTable tracked = catalog.named(List.of(name.get(0), table));
                if (tracked != null) {
                    tracked.dueBecause("a statement may have changed its rows");
                }
            }
        }
    }

    private void noteDelete(String parent) {
        if (deletedFrom.add(parent)) {
            for (TrackedTable child : catalog.was()) {
                CatalogTable now = requireNonNullElse(catalog.successor(child), child.table);
                if (child.table.cascadesFrom().contains(parent)
                        || now.cascadesFrom().contains(parent)) {
                    child.cascaded = true;
                    noteDelete(child.table.id());
                }
            }
        }
    }

    private Optional<TrackedTable> streamed(Captured record) {
        List<String> name = record.tableName();
        if (!catalog.knows(name)
                && run.database() instanceof PostgreSqlDatabase
                && run.settings().transforms().includes(run.database().sourceOf(name.get(0), name.get(1)))) {
            catalog.was().forEach(tracked -> tracked.dueBecause("a table has had another name for a while"));
        }
        return Optional.ofNullable(catalog.named(name)).filter(tracked -> tracked.table.streams() && !tracked.guarded);
    }

    private Optional<RowLayout> layout(TrackedTable tracked, Schema schema) {
        CatalogTable was = tracked.table;
        CatalogTable now = catalog.successor(tracked);
        Map<String, Column> known = new HashMap<>();
        was.columns().forEach(column -> known.put(column.name(), column));
        Map<Column, Column> former = new HashMap<>();
        if (now != null) {
            was.columns()
                    .forEach(column ->
                            CatalogChange.successor(column, was, now).ifPresent(later -> former.put(later, column)));
            for (Column column : now.columns()) {
                Column meant = former.getOrDefault(column, column);
                if (!known.computeIfAbsent(column.name(), name -> meant).equals(meant)) {
                    return unplaced(tracked, "a name has passed from one of its columns to another");
                }
            }
        }
        Function<Column, String> formerName =
                column -> former.getOrDefault(column, column).name();
        boolean sameKey = now == null
                || Set.copyOf(was.key())
                        .equals(now.key().stream()
                                .map(name ->
                                        now.columnNamed(name).map(formerName).orElse(name))
                                .collect(toSet()));
        List<String> names = schema.fields().stream().map(Field::name).toList();
        if (!known.keySet().containsAll(names)) {
            return unplaced(tracked, "it has had other columns for a while");
        }
        if (!sameKey
                || !names.stream()
                        .map(name -> requireNonNull(known.get(name)).name())
                        .toList()
                        .containsAll(was.key())) {
            return unplaced(tracked, "its key has changed");
        }
        Generated generated = now == null ? null : Generated.of(run.database(), now, formerName);
        return Optional.of(new RowLayout(was, schema, known, generated));
    }

    private static Optional<RowLayout> unplaced(TrackedTable tracked, String reason) {
        tracked.dueBecause(reason);
        return Optional.empty();
    }
}
