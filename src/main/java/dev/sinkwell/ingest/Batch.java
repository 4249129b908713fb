package dev.sinkwell.ingest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.deadletter.DeadLetter;
import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.deadletter.PendingLetters;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.log.CommentWriter;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.ingest.route.Preparation;
import dev.sinkwell.ingest.route.PreparedChange;
import dev.sinkwell.ingest.route.StoredSchemaChanges;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Messages on their way: gathers their changes by table, writes them in bounded portions, and settles every record. */
final class Batch {
    private static final Set<SchemaChange.Action> RENAMES =
            Set.of(SchemaChange.Action.RENAME, SchemaChange.Action.RENAMED_FROM);

    private record Pending(PreparedChange change, RecordOutcome outcome) {}

    private final Destinations destinations;
    private final LogWriter logs;
    private final TombstoneRouter tombstones;
    private final PendingLetters letters;
    private final MemoryBudget.Share memory;
    private final BatchMemory batchMemory;

    private final Map<Destination, List<Pending>> pending = new LinkedHashMap<>();
    private final List<RecordOutcome> outcomes = new ArrayList<>();
    private final Map<Destination, List<SchemaChange>> schemaChanges = new LinkedHashMap<>();
    private final SetMultimap<Destination, String> declaredColumns = LinkedHashMultimap.create();
    private final ListMultimap<Destination, SchemaChange> comments = LinkedListMultimap.create();
    private final Set<RecordCounter> withSchemaChanges = new HashSet<>();
    private final Set<Destination> lookedUp = new HashSet<>();
    private final Map<Destination, Boolean> withErasures = new HashMap<>();

    /** A table that fails is left alone for the rest of the batch, and the others go on. */
    private final Map<Destination, RuntimeException> failedTables = new ConcurrentHashMap<>();

    Batch(
            Destinations destinations,
            LogWriter logs,
            TombstoneRouter tombstones,
            DeadLetterStore letters,
            MemoryBudget.Share memory) {
        this.tombstones = tombstones;
        this.destinations = destinations;
        this.logs = logs;
        this.letters = new PendingLetters(letters);
        this.memory = memory;
        this.batchMemory = new BatchMemory(memory);
    }

    /** Takes a message's records. {@code portionWritten} is run each time that one of them has filled a portion. */
    Decoder.Listener listenerFor(Message message, RecordCounter counter, Runnable portionWritten) {
        return new Decoder.Listener() {
            @Override
            public void decoded(RawRecord record, List<Change> changes) {
                batchMemory.add(record.size());
                RecordOutcome outcome = new RecordOutcome(message, counter, record);
                for (int i = 0; i < changes.size(); i++) {
                    Change change = changes.get(i);
                    tombstones.note(change, outcome);
                    if (!change.isTombstone()) {
                        take(change, outcome);
                    }
                }
                passed(outcome, portionWritten);
            }

            @Override
            public void skipped(RawRecord record, SkipReason reason) {
                batchMemory.add(record.size());
                RecordOutcome outcome = new RecordOutcome(message, counter, record);
                outcome.skip = reason;
                passed(outcome, portionWritten);
            }

            @Override
            public void altered(RawRecord record, List<TableChange> changes) {
                batchMemory.add(record.size());
                RecordOutcome outcome = new RecordOutcome(message, counter, record);
                outcome.skip = SkipReason.SCHEMA_CHANGE;
                takeSchemaChanges(changes, counter);
                passed(outcome, portionWritten);
            }

            @Override
            public void rejected(RawRecord record, BadRecordException cause) {
                batchMemory.add(record.size());
                RecordOutcome outcome = new RecordOutcome(message, counter, record);
                outcome.refuse("", cause);
                passed(outcome, portionWritten);
            }
        };
    }

    void finish() {
        flush();
        letters.send();
    }

    /** Good rows go first, so that they never wait for dead letters. */
    private void flush() {
        writeSchemaChanges();
        tombstones.route(this::take);
        logs.forEach(pending.keySet(), this::write);
        tombstones.afterWrites();

        for (RecordOutcome outcome : outcomes) {
            letters.countRecord(outcome.counter, outcome.record.size());
            batchMemory.settled(outcome.record.size());
            if (outcome.letter != null) {
                setAside(outcome.letter, outcome.counter);
            } else if (outcome.appendNanos >= 0) {
                outcome.counter.appended(outcome.appendNanos);
            } else {
                outcome.counter.skipped(outcome.skip);
            }
        }

        pending.clear();
        outcomes.clear();
        batchMemory.release();
    }

    private void take(Change change, RecordOutcome outcome) {
        Destination destination = destinations.of(change, outcome.message);
        try {
            RuntimeException failure = failedTables.get(destination);
            if (failure != null) {
                throw failure;
            }
            PreparedChange prepared;
            try {
                prepared = prepare(destination, change);
            } catch (BadRecordException e) {
                if (!hasErasures(destination) || !logs.isErased(destination, change)) {
                    throw e;
                }
                outcome.skip = SkipReason.ERASED;
                return;
            }
            if (prepared != null) {
                pending.computeIfAbsent(destination, unused -> new ArrayList<>())
                        .add(new Pending(prepared, outcome));
            } else {
                outcome.skip = SkipReason.EXCLUDED_TABLE;
            }
        } catch (BadRecordException e) {
            outcome.refuse(destination.names().table(), e);
        } catch (RuntimeException e) {
            failedTables.put(destination, e);
            outcome.counter.fail(e);
        }
    }

    /** Asked once, since a table without a log is looked for each time. */
    private boolean hasErasures(Destination destination) {
        return withErasures.computeIfAbsent(destination, logs::hasErasures);
    }

    /** A filter may fail only for want of a rename that another instance has seen. */
    private @Nullable PreparedChange prepare(Destination destination, Change change) {
        Preparation known = destination.preparation();
        try {
            return known.prepare(change);
        } catch (BadRecordException e) {
            if (!lookedUp.add(destination) || logs.followRenames(destination).equals(known)) {
                throw e;
            }
            return destination.preparation().prepare(change);
        }
    }

    /** The rows after a rename need it at once. Other statements wait, since a snapshot sends one for each table. */
    private void takeSchemaChanges(List<TableChange> changes, RecordCounter counter) {
        for (TableChange change : changes) {
            for (Destination destination : destinations.all(change.table())) {

                StoredSchemaChanges forTable = new StoredSchemaChanges(destinations, destination);
                declaredColumns.putAll(destination, forTable.declaredColumns(change));
                if (CommentWriter.concerns(change)) {
                    comments.put(destination, change.change());
                }
                List<SchemaChange> stored = forTable.of(change);
                if (!stored.isEmpty()) {
                    schemaChanges
                            .computeIfAbsent(destination, unused -> new ArrayList<>())
                            .addAll(stored);
                }
            }
        }
        withSchemaChanges.add(counter);
        if (changes.stream().anyMatch(change -> RENAMES.contains(change.change().action()))) {
            writeSchemaChanges();
        }
    }

    private void writeSchemaChanges() {
        try {
            declaredColumns.asMap().forEach(logs::declareColumns);
            if (!schemaChanges.isEmpty()) {
                logs.writeSchemaChanges(schemaChanges);
            }
            // Only now is it known which columns the renames hide.
            comments.asMap().forEach(logs.comments()::writeStated);
        } catch (RuntimeException e) {
            withSchemaChanges.forEach(counter -> counter.fail(e));
            // Their rows wait too, so that none is stored without a mask that a rename brings.
            Sets.union(schemaChanges.keySet(), declaredColumns.keySet())
                    .forEach(destination -> failedTables.put(destination, e));
        }
        schemaChanges.clear();
        declaredColumns.clear();
        comments.clear();
        withSchemaChanges.clear();
    }

    private void passed(RecordOutcome outcome, Runnable portionWritten) {
        outcomes.add(outcome);
        if (batchMemory.isFull()) {
            flush();
            portionWritten.run();
        }
    }

    private void write(Destination destination) {
        List<Pending> changes = requireNonNull(pending.get(destination));
        // A row is as wide as its table, which the size of its record does not tell.
        try (MemoryBudget.Share rows = memory.another()) {
            RuntimeException failure = failedTables.get(destination);
            if (failure != null) {
                throw failure;
            }
            long start = System.nanoTime();
            LogWriter.WriteResult result =
                    rows.covering(() -> logs.write(destination, Lists.transform(changes, Pending::change)));
            settle(destination.names().table(), changes, result, System.nanoTime() - start);
        } catch (RuntimeException e) {
            failedTables.put(destination, e);
            fail(changes, e);
        }
    }

    /** Tables are written side by side, and may share a record or a message. */
    private synchronized void settle(String table, List<Pending> changes, LogWriter.WriteResult result, long nanos) {
        result.refused().forEach((index, cause) -> changes.get(index).outcome().refuse(table, cause));
        result.erased().stream().forEach(index -> changes.get(index).outcome().skip = SkipReason.ERASED);
        result.written().stream().forEach(index -> changes.get(index).outcome().appendNanos = nanos);
    }

    private synchronized void fail(List<Pending> changes, RuntimeException failure) {
        changes.forEach(change -> change.outcome().counter.fail(failure));
    }

    private void setAside(DeadLetter letter, RecordCounter counter) {
        batchMemory.letterHeld();
        letters.add(
                letter,
                location -> {
                    batchMemory.lettersSent();
                    counter.setAside(letter, location);
                },
                failure -> {
                    batchMemory.lettersSent();
                    counter.fail(failure);
                });
    }
}
