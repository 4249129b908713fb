package dev.sinkwell.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.sinkwell.config.LimitSettings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.table.schema.SchemaChangeLog;
import dev.sinkwell.table.schema.SchemaChanges;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Finds, creates and extends logs. Instances need no coordinator: a change is refused if another came first. */
public final class Catalog {
    /** Names come from events, so what is remembered of them is bounded. */
    private static final int MOST_COLUMNS_REMEMBERED = 100_000;

    private record Lock(String log) {}

    private final Warehouse warehouse;
    private final Map<String, LogTable> seen = Caches.builder()
            .maximumWeight(MOST_COLUMNS_REMEMBERED)
            .weigher((String name, LogTable log) -> width(log))
            .build()
            .asMap();
    private final Interner<Lock> locks = Interners.newWeakInterner();
    private final AtomicLong created = new AtomicLong();

    private final SchemaChangeLog schemaChanges;
    private final Datasets datasets;

    public Catalog(Warehouse warehouse) {
        this.warehouse = warehouse;
        schemaChanges = new SchemaChangeLog(warehouse);
        datasets = new Datasets(warehouse);
    }

    public SchemaChangeLog schemaChanges() {
        return schemaChanges;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public List<Names> tables() {
        return datasets.tableNames().stream()
                .flatMap(name -> Names.ofLog(name).stream())
                .sorted(Comparator.comparing(Names::table))
                .toList();
    }

    /** Has each log read again before it is next used. */
    public void forget() {
        seen.clear();
    }

    public boolean remembers(Names names) {
        return seen.containsKey(names.log());
    }

    /** The log as this instance last saw it. An outdated mapping is safe to write with, since mappings only grow. */
    public LogTable remembered(Names names) {
        LogTable log = seen.get(names.log());
        return log != null && log.mapping() != null ? log : read(names);
    }

    public LogTable read(Names names) {
        synchronized (lock(names)) {
            Optional<TableDefinition> definition = warehouse.describe(names.log());
            LogTable log = new LogTable(
                    names,
                    definition.orElse(null),
                    definition.flatMap(MappingText::read).orElse(null));
            remember(log);
            return log;
        }
    }

    /** The schema changes that ingest can know of: the mapping's, or the renames from before the log. */
    public SchemaChanges knownSchemaChanges(Names names) {
        Mapping mapping = read(names).mapping();
        return mapping != null
                ? mapping.schemaChanges()
                : SchemaChanges.NONE.with(schemaChanges.keptRenames(names.log()), "");
    }

    /** The columns of the current table, which the user may have made beforehand or added to. */
    public List<Column> currentColumns(LogTable log) {
        Mapping mapping = log.mapping();
        return warehouse
                .describe((mapping == null ? log.names() : log.names().in(mapping)).table())
                .map(TableDefinition::columns)
                .orElse(List.of());
    }

    /** Refuses a record for a table that does not exist, once this instance has created as many as it may. */
    public void checkRoomFor(LogTable log, LimitSettings limits) {
        if (log.definition() == null && created.get() >= limits.newTables()) {
            throw new BadRecordException(
                    BadRecordException.Reason.TOO_LARGE,
                    "this instance has created " + limits.newTables()
                            + " tables, and may create no more; if the events name their tables rightly, raise limits.new-tables");
        }
    }

    /** Makes the log hold this mapping, in one update. False if it is no longer as it was read: start again. */
    public boolean save(LogTable log, Mapping mapping, TableSettings settings) {
        Names names = log.names();
        synchronized (lock(names)) {
            TableDefinition old = log.definition();
            TableDefinition wanted = MappingText.write(
                    mapping,
                    old == null ? new TableDefinition(names.log(), List.of(), "", firstLayout(mapping, settings)) : old,
                    warehouse.dialect().longestDescription());
            boolean saved = old == null ? warehouse.create(wanted) : warehouse.update(old, wanted);
            if (saved && old == null) {
                created.incrementAndGet();
            }
            read(names);
            return saved;
        }
    }

    /** A wrong layout must not stop changes from being stored, so it is maintenance that refuses it. */
    private static Layout firstLayout(Mapping mapping, TableSettings settings) {
        try {
            return new Layouts(mapping, settings, warning -> {}).log();
        } catch (SettingsException refusedLater) {
            return Layouts.DEFAULT_LOG;
        }
    }

    private void remember(LogTable log) {
        if (log.mapping() == null) {
            seen.remove(log.names().log());
            return;
        }
        datasets.note(log.names().log());
        seen.put(log.names().log(), log);
    }

    private static int width(LogTable log) {
        return requireNonNull(log.mapping()).rowColumns().size();
    }

    private Object lock(Names names) {
        return locks.intern(new Lock(names.log()));
    }
}
