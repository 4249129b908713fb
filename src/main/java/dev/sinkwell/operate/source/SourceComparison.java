package dev.sinkwell.operate.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.verify.Findings;
import dev.sinkwell.operate.verify.Verification;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.transform.Transform;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.warehouse.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Compares tables with their source. Where they disagree it waits, once for all tables, and compares again. */
public final class SourceComparison {
    /** What is done about the keys that are proven to differ. */
    public enum Faults {
        REPORT,
        REPAIR
    }

    @FunctionalInterface
    private interface Work {
        void on(Plan plan, ComparisonPass pass, Database database, Transform transform) throws SQLException;
    }

    private static final int MOST_PASSES = 3;
    private static final long MEMORY = 16 << 20;

    private final Warehouse warehouse;
    private final Address address;
    private final Runnable pause;
    private final KeyFile.Space space;

    /** {@code wait} is the longest that a change may take from the source to the log. */
    public SourceComparison(Warehouse warehouse, Address address, Duration wait) {
        this(
                warehouse,
                address,
                () -> pause(wait),
                new KeyFile.Space(Path.of(System.getProperty("java.io.tmpdir")), MEMORY));
    }

    SourceComparison(Warehouse warehouse, Address address, Runnable pause, KeyFile.Space space) {
        this.warehouse = warehouse;
        this.address = address;
        this.pause = pause;
        this.space = space;
    }

    /** Does all the work, and returns a check that gives each table's result. */
    public Verification.Check run(TableChoice chosen, Faults faults) {
        Transforms transforms = new Transforms(chosen.plans().settings());
        List<TableComparison> comparisons = chosen.tables().stream()
                .map(names -> new TableComparison(names, space))
                .toList();
        try {
            for (int pass = 0; pass < MOST_PASSES && comparisons.stream().anyMatch(TableComparison::isOpen); pass++) {
                if (pass > 0) {
                    pause.run();
                }
                comparisons.stream()
                        .filter(TableComparison::isOpen)
                        .forEach(comparison -> compare(comparison, chosen.plans(), transforms));
            }
            if (faults == Faults.REPAIR) {
                comparisons.stream()
                        .filter(comparison -> !comparison.faulty().isEmpty())
                        .forEach(comparison -> repair(comparison, chosen.plans(), transforms));
            }
            // A comparison of nothing must not pass for one that found no fault.
            if (comparisons.stream().allMatch(TableComparison::isSkipped)) {
                if (comparisons.isEmpty()) {
                    throw new SettingsException(
                            "there are no tables to compare with the source; check --warehouse and --config");
                }
                comparisons.forEach(comparison -> comparison.fail("no table could be compared with the source"));
            }
            Map<String, Findings> byLog = comparisons.stream()
                    .collect(toMap(comparison -> comparison.names.log(), TableComparison::findings));
            return plan -> requireNonNull(byLog.get(plan.names().log()));
        } finally {
            comparisons.forEach(TableComparison::close);
        }
    }

    private void compare(TableComparison comparison, Plans plans, Transforms transforms) {
        withBothSides(comparison, plans, transforms, (plan, pass, database, transform) -> {
            KeyFile differences = new KeyFile(space);
            try {
                pass.compare(warehouse, database, transform, space, differences);
            } catch (SQLException | RuntimeException e) {
                differences.close();
                throw e;
            }
            comparison.record(pass, differences);
        });
    }

    private void repair(TableComparison comparison, Plans plans, Transforms transforms) {
        withBothSides(comparison, plans, transforms, (plan, pass, database, transform) -> {
            if (comparison.faulty().size() > Repair.MOST_KEYS) {
                throw RepairPlace.refusal(String.format(Locale.ROOT, "over %,d keys differ", Repair.MOST_KEYS));
            }
            Repair repair = new Repair(plans, plan, pass, transforms);
            // What the source shows must be no older than the repair's place.
            database.lookAgain();
            repair.mend(comparison.faulty(), database, transform);
            comparison.noteRepair(pass.uncompared());
        });
    }

    private void withBothSides(TableComparison comparison, Plans plans, Transforms transforms, Work work) {
        try {
            Plan plan = plans.read(comparison.names).orElse(null);
            if (plan == null || !plan.isKeyed()) {
                comparison.skip("it has no key", List.of());
            } else if (!plan.settings()
                    .transforms()
                    .includes(plan.mapping().owner().source())) {
                comparison.skip("the settings exclude it", List.of());
            } else {
                withSource(
                        comparison,
                        plan,
                        transforms.forTable(plan.mapping().owner().source(), plan.settings()),
                        work);
            }
        } catch (StoreException | SettingsException | BadRecordException e) {
            comparison.fail(Log.describe(e));
        }
    }

    private void withSource(TableComparison comparison, Plan plan, Transform transform, Work work) {
        SourceTable table = plan.mapping().owner().source();
        try (Database database = new Database(address)) {
            if (!database.mayHold(table)) {
                comparison.skip("it comes from the database " + table.database(), List.of());
                return;
            }
            ComparisonPass pass = new ComparisonPass(plan, database.attributes(table));
            if (!pass.hasWholeKey()) {
                comparison.skip("a column of its key cannot be compared", pass.leftOut());
                return;
            }
            work.on(plan, pass, database, transform);
        } catch (SQLException e) {
            if (mayBeMissing(plan) && Database.isNoSuchTable(e)) {
                comparison.skip("the database has no table " + table.qualified(), List.of());
            } else {
                comparison.fail("could not read " + table.qualified() + " from the source: " + address.describe(e));
            }
        }
    }

    /** A dropped table has its doubt, and a renamed one's rows have moved. */
    private static boolean mayBeMissing(Plan plan) {
        return plan.mapping().owner().plain()
                || Stream.of(SchemaChange.Action.DROP_TABLE, SchemaChange.Action.RENAMED_TO)
                        .anyMatch(action ->
                                !plan.mapping().schemaChanges().of(action).isEmpty());
    }

    private static void pause(Duration wait) {
        if (!wait.isZero()) {
            Log.info("Some rows differ; comparing again in " + wait.toSeconds() + " s.", Map.of());
            Uninterruptibles.sleepUninterruptibly(wait);
        }
    }
}
