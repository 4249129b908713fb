package dev.sinkwell.operate.erase;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.remote.Retries;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.ErasedKeys;
import dev.sinkwell.table.LogTable;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.erasure.ErasureLog;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Erases keys: it records their hashes, so that ingest keeps their old changes out, and then deletes what is stored. */
public final class KeyErasure implements ValueRemoval {
    /** A merge or a migration's copy may have been under way during a pass. */
    private static final int MOST_PASSES = 4;

    private final TableFamily family;
    private final Maintenance maintenance;
    private final Transforms transforms;
    private final Clock clock;
    private final Keys keys;
    private final int count;
    private final DeadLetters deadLetters;
    private final List<StoredKeys> stored = new ArrayList<>();
    private KeyLetters letters;

    public KeyErasure(
            Warehouse warehouse,
            Settings settings,
            Maintenance maintenance,
            Clock clock,
            String table,
            KeyInput input) {
        this.maintenance = maintenance;
        this.clock = clock;
        family = TableFamily.of(warehouse, settings, maintenance, table);
        transforms = new Transforms(settings);
        deadLetters = new DeadLetters(settings);
        List<Keys> spellings = input.read(family, transforms);
        count = spellings.get(0).values().size();
        keys = new Keys(
                spellings.get(0).columns(),
                spellings.stream().flatMap(some -> some.values().stream()).toList(),
                true);
        // The served version goes last, since a second run needs its rows to find the others' keys.
        for (TableFamily.Member member : Lists.reverse(family.members())) {
            keysIn(member)
                    .parts(member.plan().mapping())
                    .forEach(part -> stored.add(StoredKeys.find(family, member, part, clock.instant())));
        }
        letters = new KeyLetters(family, stored, deadLetters, transforms);
    }

    public int keys() {
        return count;
    }

    @Override
    public Map<String, Long> found() {
        Map<String, Long> found = new TreeMap<>();
        stored.forEach(part -> part.rows().forEach((table, rows) -> found.merge(table, rows, Long::sum)));
        found.put(DEAD_LETTERS, (long) letters.own.size());
        return found;
    }

    @Override
    public void run(Consumer<Duration> pause) {
        ErasureLog log = new ErasureLog(family.warehouse());
        ErasureLog.Entry entry = new ErasureLog.Entry(
                UUID.randomUUID().toString(),
                family.served().names().base(),
                keys.columns(),
                keys(),
                stored.stream().mapToLong(StoredKeys::total).sum(),
                letters.own.size());
        record(log);
        log.add(entry, "started");
        // One interval until every instance knows, and as long again for the appends that were under way.
        pause.accept(log.pollInterval().multipliedBy(2));
        for (int pass = 1; findAgain(log); pass++) {
            if (pass > MOST_PASSES) {
                throw new StoreException(
                        "changes of these keys keep arriving; delete the rows in the source, and erase again", null);
            }
            letters.remove();
            stored.forEach(part -> family.run("erase", new KeyStatements(family, part.member(), part.keys()).delete()));
        }
        maintenance.runOrThrow(Mode.NOW, family::has);
        family.warehouse().purge();
        log.add(entry, "finished");
    }

    @Override
    public List<String> outOfReach() {
        List<String> places = new ArrayList<>(Copies.of(family, clock.instant()));
        if (family.warehouse().isBilled()) {
            places.add("BigQuery's job history and audit log, which hold the keys but no other values: until "
                    + Copies.day(clock.instant(), 180) + ", or as long as you keep the log");
        }
        if (!letters.unknown.isEmpty()) {
            places.add("dead letters that cannot be read as rows of one key, until you replay or delete them: "
                    + String.join(" ", letters.unknown));
        }
        return places;
    }

    /** A member with another key, as after a migration, is asked which of its own hold the same records. */
    private Keys keysIn(TableFamily.Member member) {
        Plan plan = member.plan();
        List<String> names = keys.columns().stream()
                .map(column -> family.nameIn(member, column))
                .toList();
        if (!names.contains("")
                && (!Keys.areNeededFor(plan)
                        || Set.copyOf(plan.mapping().visible(names)).equals(Set.copyOf(plan.keyColumns())))) {
            return keys.named(names);
        }
        if (!Keys.areNeededFor(plan)) {
            throw new SettingsException(plan.names().table() + " lacks one of " + keys.columns()
                    + ", so its rows cannot be found; drop that version's tables first");
        }
        List<String> columns = plan.identity().columns();
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (Keys part : keys.parts(family.served().mapping())) {
            for (ResultRow row : family.run(
                    "erase", new KeyStatements(family, family.members().get(0), part).keysIn(member))) {
                List<@Nullable Object> key = new ArrayList<>();
                columns.forEach(column -> key.add(plan.mapping().visible(List.of(column)).stream()
                        .map(visible -> row.get(visible.column().name()))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null)));
                values.add(key);
            }
        }
        return new Keys(columns, values, false);
    }

    /** Whether anything is stored. What has come meanwhile goes too, and so must stay out too. */
    private boolean findAgain(ErasureLog log) {
        long before = total();
        stored.replaceAll(part -> StoredKeys.find(family, part.member(), part.keys(), clock.instant()));
        letters = new KeyLetters(family, stored, deadLetters, transforms);
        if (total() > 0 && total() != before) {
            record(log);
        }
        return total() > 0;
    }

    private long total() {
        return found().values().stream().mapToLong(Long::longValue).sum();
    }

    private void record(ErasureLog log) {
        letters.erasures.forEach((part, erasure) ->
                new ErasedKeys(family.warehouse(), part.member().names()).add(erasure));
        Catalog catalog = family.plans().catalog();
        for (TableFamily.Member member : family.members()) {
            Retries.within(Duration.ofSeconds(30)).run(TableChangedException.class, e -> true, () -> {
                LogTable table = catalog.read(member.names());
                Mapping mapping = requireNonNull(table.mapping());
                if (!mapping.hasErasures()
                        && !catalog.save(
                                table, mapping.withErasures(), member.plan().settings())) {
                    throw new TableChangedException(member.names().log());
                }
            });
        }
        log.announce();
    }
}
