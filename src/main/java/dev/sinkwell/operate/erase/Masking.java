package dev.sinkwell.operate.erase;

import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.config.TransformSettings.Treatment;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.LetterFile;
import dev.sinkwell.maintain.Maintenance;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.warehouse.Warehouse;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Applies {@code mask}, {@code exclude-columns} and {@code hash} to the rows that were stored before the settings had them. */
public final class Masking implements ValueRemoval {
    private final TableFamily family;
    private final Maintenance maintenance;
    private final Clock clock;
    private final DeadLetters letters;
    private final List<MaskStatements> statements = new ArrayList<>();
    private final Set<String> columns = new TreeSet<>();
    private final List<LetterFile> clearLetters;

    public Masking(Warehouse warehouse, Settings settings, Maintenance maintenance, Clock clock, String table) {
        this.maintenance = maintenance;
        this.clock = clock;
        family = TableFamily.of(warehouse, settings, maintenance, table);
        for (TableFamily.Member member : family.members()) {
            Map<String, Treatment> hidden = hiddenIn(member);
            if (!hidden.isEmpty()) {
                statements.add(new MaskStatements(family, member, hidden));
                hidden.keySet().stream()
                        .filter(column -> !member.plan().identity().columns().contains(column))
                        .forEach(columns::add);
            }
        }
        if (statements.isEmpty()) {
            throw new SettingsException("the settings hide no column of " + table
                    + "; name them under mask or exclude-columns first, and give that file with --config");
        }
        letters = new DeadLetters(settings);
        clearLetters =
                family.letterFiles(letters).stream().filter(letters::isClear).toList();
    }

    public Set<String> columns() {
        return columns;
    }

    @Override
    public Map<String, Long> found() {
        Map<String, Long> found = new TreeMap<>();
        statements.forEach(sql -> family.run("mask", sql.count())
                .forEach(row -> found.put(row.text("table_name"), row.count("row_count"))));
        found.put(
                DEAD_LETTERS,
                clearLetters.stream().mapToLong(LetterFile::letters).sum());
        return found;
    }

    @Override
    public void run(Consumer<Duration> pause) {
        // Earlier versions first, so that no copy brings clear values into a later one.
        statements.stream()
                .sorted(Comparator.comparingInt(MaskStatements::version))
                .forEach(sql -> family.run("mask", sql.update()));
        clearLetters.forEach(letters::storeAgain);
        maintenance.runOrThrow(Mode.NOW, family::has);
        family.warehouse().purge();
    }

    @Override
    public List<String> outOfReach() {
        return Copies.of(family, clock.instant());
    }

    /** A column that any member's settings hide is hidden in all, under each one's name for it. */
    private Map<String, Treatment> hiddenIn(TableFamily.Member member) {
        Map<String, Treatment> hidden = new TreeMap<>(hiddenByOwnSettings(member.plan()));
        for (SourceColumn column : family.served().mapping().columns()) {
            String own = family.nameIn(member, column.source());
            family.members().stream()
                    .map(other -> treatment(other.plan(), family.nameIn(other, column.source())))
                    .filter(treatment -> treatment != Treatment.KEPT && !own.isEmpty())
                    .forEach(treatment -> hidden.putIfAbsent(own, treatment));
        }
        return hidden;
    }

    private static Map<String, Treatment> hiddenByOwnSettings(Plan plan) {
        return plan.mapping().columns().stream()
                .map(SourceColumn::source)
                .filter(column -> treatment(plan, column) != Treatment.KEPT)
                .collect(Collectors.toMap(column -> column, column -> treatment(plan, column)));
    }

    private static Treatment treatment(Plan plan, String stored) {
        TransformSettings settings = plan.settings().transforms();
        return stored.isEmpty() ? Treatment.KEPT : settings.treatment(settings.sourceName(stored));
    }
}
