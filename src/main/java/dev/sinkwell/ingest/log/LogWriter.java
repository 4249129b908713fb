package dev.sinkwell.ingest.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.ImmutableIntArray;
import dev.sinkwell.change.Change;
import dev.sinkwell.config.LimitSettings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Preparation;
import dev.sinkwell.ingest.route.PreparedChange;
import dev.sinkwell.ingest.row.ColumnAssigner;
import dev.sinkwell.ingest.row.LogRows;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.remote.ParallelCalls;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.DeclaredColumns;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.warehouse.Appender;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Appends changes to their log, having first made the log fit them. */
public final class LogWriter {
    /** How long to go on when other instances keep changing the table first. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Warehouse warehouse;
    private final Appender appender;
    private final Catalog catalog;
    private final DependencyHealth health;
    private final ErasureWatch erasures;
    private final HidingMarker marker;

    public LogWriter(Warehouse warehouse, DependencyHealth health, Clock clock) {
        this.warehouse = warehouse;
        this.health = health;
        appender = warehouse;
        catalog = new Catalog(warehouse);
        erasures = new ErasureWatch(catalog, clock);
        marker = new HidingMarker(warehouse);
    }

    private LogWriter(LogWriter like, Appender appender) {
        this.appender = appender;
        warehouse = like.warehouse;
        catalog = like.catalog;
        health = like.health;
        erasures = like.erasures;
        marker = like.marker;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public boolean knows(Destination destination) {
        return catalog.remembers(destination.names());
    }

    /** A writer to the same logs, whose rows take another way. */
    public LogWriter through(Appender other) {
        return new LogWriter(this, other);
    }

    /** By their indexes, the changes that had rows to write, those of erased keys, and those that can never be stored. The rest are skipped. */
    public record WriteResult(BitSet written, BitSet erased, Map<Integer, BadRecordException> refused) {}

    /** Writes to known logs side by side. New ones follow in turn, so that the message's order decides who makes them. */
    public void forEach(Collection<Destination> destinations, Consumer<Destination> write) {
        if (destinations.size() == 1 || !appender.gainsFromThreads()) {
            destinations.forEach(write);
            return;
        }
        List<Destination> known = new ArrayList<>();
        List<Destination> unknown = new ArrayList<>();
        destinations.forEach(one -> (catalog.remembers(one.names()) ? known : unknown).add(one));
        ParallelCalls.forEach(known, write);
        unknown.forEach(write);
    }

    public void writeSchemaChanges(Map<Destination, List<SchemaChange>> changes) {
        health.watch(() -> {
            new SchemaChangeWriter(catalog).write(changes);
            return true;
        });
    }

    public CommentWriter comments() {
        return new CommentWriter(warehouse);
    }

    /** Lets the table's first rows be judged by these columns, so that one which overtakes a rename is held back. */
    public void declareColumns(Destination destination, Collection<String> columns) {
        Names names = destination.names();
        if (!catalog.remembered(names).hasColumns()) {
            new DeclaredColumns(warehouse).add(names, columns);
        }
    }

    /** Has the destination's settings follow the renames that its log knows of now. */
    public Preparation followRenames(Destination destination) {
        if (!destination.mayHaveStatements()) {
            return destination.preparation();
        }
        LogTable log = catalog.read(destination.names());
        awaitRenames(log, destination);
        Mapping mapping = log.mapping();
        return mapping == null ? destination.preparation() : destination.following(mapping.schemaChanges(), catalog);
    }

    /** Another instance may have had a rename before the table had a log. */
    private void awaitRenames(LogTable log, Destination destination) {
        if (log.mapping() == null && destination.mayHaveStatements()) {
            destination.await(catalog.schemaChanges().keptRenames(log.names().log()), catalog);
        }
    }

    /** Stores changes of one source table. */
    public WriteResult write(Destination destination, List<PreparedChange> changes) {
        WriteResult result = new WriteResult(new BitSet(), new BitSet(), new TreeMap<>());
        for (int next = 0; next < changes.size(); ) {
            next = writeFrom(next, destination, changes, result);
        }
        if (!result.written().isEmpty()) {
            comments()
                    .writeOfSchema(
                            destination,
                            changes.get(result.written().length() - 1).original());
        }
        return result;
    }

    public boolean hasErasures(Destination destination) {
        erasures.lookIfDue();
        Mapping mapping = catalog.remembered(destination.names()).mapping();
        return mapping != null && mapping.hasErasures();
    }

    /** For a change that the transforms refuse, which must not come back as a dead letter either. */
    public boolean isErased(Destination destination, Change change) {
        LogTable log = catalog.remembered(destination.names());
        Mapping mapping = log.mapping();
        return mapping != null
                && erasures.filterOf(log)
                                .remainder(destination.preparation().asFarAsPossible(change), destination, mapping)
                        == null;
    }

    /** Empty while the table has no log. */
    public Optional<Mapping.Owner> owner(Destination destination) {
        return Optional.ofNullable(catalog.remembered(destination.names()).mapping())
                .map(Mapping::owner);
    }

    /** Has maintenance raise a doubt, since a tombstone may have been meant for this table. */
    public void noteUnplacedDelete(Destination destination, Instant time) {
        onLatest(destination, () -> catalog.remembered(destination.names()), log -> {
            Mapping stored = log.mapping();
            if (stored != null) {
                save(log, log.upgraded(stored).withUnplacedDelete(time), destination.settings());
            }
            return true;
        });
    }

    /** Stores as many of the changes as fit in memory as rows, and returns the index of the next. */
    private int writeFrom(int first, Destination destination, List<PreparedChange> changes, WriteResult result) {
        return health.watch(() -> onLatest(
                destination,
                () -> logToStartWith(destination, changes),
                log -> write(log, destination, changes, first, result)));
    }

    /** Does the work again, on the log as it is then, while other instances change it first. */
    private <T> T onLatest(Destination destination, Supplier<LogTable> first, Function<LogTable, T> work) {
        return Retries.within(PATIENCE)
                .get(
                        TableChangedException.class,
                        e -> true,
                        previous -> work.apply(previous == null ? first.get() : catalog.read(destination.names())));
    }

    private void save(LogTable log, Mapping mapping, TableSettings settings) {
        if (!mapping.equals(log.mapping()) && !catalog.save(log, mapping, settings)) {
            throw new TableChangedException(log.names().log());
        }
    }

    /** No change is held back for a column that is new only to this instance. */
    private LogTable logToStartWith(Destination destination, List<PreparedChange> changes) {
        erasures.lookIfDue();
        LogTable log = catalog.remembered(destination.names());
        if (!log.hasColumns()) {
            return log.mapping() == null ? log : catalog.read(destination.names());
        }
        HiddenColumnGuard guard = guard(log, destination, destination.preparation(), changes);
        return destination.isDueForReading() || (guard != null && guard.holdsAny())
                ? catalog.read(destination.names())
                : log;
    }

    /** Null for a table that hides nothing. */
    private @Nullable HiddenColumnGuard guard(
            LogTable log, Destination destination, Preparation preparation, List<PreparedChange> changes) {
        if (!preparation.sourceColumns.hidesAny()) {
            return null;
        }
        return new HiddenColumnGuard(
                preparation.settings.transforms(),
                log.mappingOr(owner(changes)),
                log.hasColumns() || !destination.mayHaveStatements()
                        ? List.of()
                        : new DeclaredColumns(warehouse).of(log.names()),
                changes.stream().map(PreparedChange::sourceColumns).distinct().toList());
    }

    private static Mapping.Owner owner(List<PreparedChange> changes) {
        Change first = changes.get(0).change();
        return new Mapping.Owner(first.table(), first.plain());
    }

    private int write(
            LogTable log, Destination destination, List<PreparedChange> given, int first, WriteResult result) {
        awaitRenames(log, destination);
        Mapping known = destination.withAwaited(log.mappingOr(owner(given)), log.mapping() != null);
        Preparation preparation = destination.following(known.schemaChanges(), catalog);
        Map<Integer, BadRecordException> unprepared = new TreeMap<>();
        List<PreparedChange> changes = preparedBy(preparation, given, unprepared);
        TableSettings settings = preparation.settings;
        ColumnAssigner assigner =
                new ColumnAssigner(log, known, settings, Suppliers.memoize(() -> catalog.currentColumns(log)));
        HiddenColumnGuard guard = guard(log, destination, preparation, changes);
        if (guard != null) {
            assigner.use(guard.rememberedIn(known));
            destination.noteNeverSeen(guard.neverSeen());
        }
        RenamedTableGuard renamed = new RenamedTableGuard(warehouse, destination, settings.transforms());
        LogRows rows = new LogRows(assigner, destination);
        Map<Integer, BadRecordException> refused = new TreeMap<>();
        int next = first;
        LimitSettings limits = settings.limits();
        ErasureFilter erased = erasures.filterOf(log);
        for (; next < changes.size() && !rows.isFull(); next++) {
            Change change = erased.remainder(changes.get(next).change(), destination, known);
            if (change == null) {
                result.erased().set(next);
                continue;
            }
            if (unprepared.containsKey(next)) {
                refused.put(next, unprepared.get(next));
                continue;
            }
            try {
                catalog.checkRoomFor(log, limits);
                if (guard != null) {
                    guard.check(changes.get(next).sourceColumns());
                }
                renamed.check(changes.get(next), assigner.mapping());
                rows.add(change, next);
            } catch (BadRecordException e) {
                refused.put(next, e);
            }
        }
        ImmutableIntArray written = rows.changes();
        if (written.isEmpty()) {
            result.refused().putAll(refused);
            return next;
        }
        Mapping mapping = assigner.mapping();
        if (settings.transforms().hidesColumns()) {
            written.forEach(index -> marker.note(changes.get(index), destination, mapping));
        }
        save(log, mapping, settings);
        appender.append(log.names().log(), mapping.rowColumns(), rows.finish())
                .forEach((row, why) -> refused.put(
                        written.get(row),
                        new BadRecordException(BadRecordException.Reason.REFUSED, "BigQuery cannot store it: " + why)));
        written.forEach(result.written()::set);
        result.refused().putAll(refused);
        return next;
    }

    /** Prepares again the changes that were prepared before a rename was known. */
    private static List<PreparedChange> preparedBy(
            Preparation preparation, List<PreparedChange> changes, Map<Integer, BadRecordException> refused) {
        if (!preparation.namesColumns) {
            return changes;
        }
        List<PreparedChange> prepared = new ArrayList<>(changes);
        for (int i = 0; i < prepared.size(); i++) {
            if (!prepared.get(i).by().equals(preparation)) {
                try {
                    prepared.set(
                            i,
                            requireNonNull(preparation.prepare(prepared.get(i).original())));
                } catch (BadRecordException e) {
                    refused.put(i, e);
                }
            }
        }
        return prepared;
    }
}
