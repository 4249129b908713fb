package dev.sinkwell.maintain.doubt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.doubt.Decisions;
import dev.sinkwell.operate.doubt.DoubtChoice;
import dev.sinkwell.operate.plan.BillEstimate;
import dev.sinkwell.operate.plan.DryRun;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Rig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The many variations run on DuckDB alone; SnapshotsTest puts the doubts' statements through BigQuery. */
abstract class OnDuckDb {
    static final String CLEANING = "history: all, cleanup: {after: 0s, interval: 0s}";

    Rig rig;
    private Path folder;
    private int rigs;

    @BeforeEach
    void start(@TempDir Path temporary) {
        folder = temporary;
        rig = new Rig(Backend.DUCKDB, folder.resolve("" + rigs));
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    /** Merges the records, and gives each open doubt as its table, its kind and its column. */
    List<String> after(Object... records) {
        if (records.length > 0) {
            rig.send(records);
        }
        Report report = rig.tryToMaintain(Mode.DUE);
        assertThat(report.tables()).extracting(TableReport::error).containsOnlyNulls();
        assertThat(report.tables().stream().flatMap(table -> table.doubts().stream()))
                .containsExactlyElementsOf(open());
        return open().stream().map(OnDuckDb::summary).toList();
    }

    /** Merges the records one by one, backwards and in a seeded shuffle, with cleanup on; each must end with the same doubts. */
    List<String> inAnyOrder(Object... records) {
        List<Object> order = new ArrayList<>(List.of(records));
        List<String> atOnce = after(records);
        for (int round = 0; round < 2; round++) {
            if (round == 0) {
                Collections.reverse(order);
            } else {
                Collections.shuffle(order, new Random(records.length));
            }
            rig.close();
            rig = new Rig(Backend.DUCKDB, folder.resolve("" + ++rigs));
            rig.tables(CLEANING);
            order.forEach(this::after);
            assertThat(after()).as("%s", order).isEqualTo(atOnce);
        }
        return atOnce;
    }

    List<String> planned(Object... records) {
        DryRun plan = new DryRun(rig.sinkwell().settings(), List.of(), rig.clock);
        plan.accept(rig.message(records));
        return plan.maintain(new BillEstimate(List.of())).stream()
                .flatMap(table -> table.doubts().stream())
                .map(OnDuckDb::summary)
                .toList();
    }

    List<Doubt> open() {
        return choice().open();
    }

    void dismissAll() {
        decisions().dismiss(open());
    }

    Decisions decisions() {
        return new Decisions(rig.warehouse(), rig.sinkwell().maintenance(), choice(), rig.clock);
    }

    /** The last row of its table in a whole snapshot. */
    static String last(Event row) {
        return row.endingTable();
    }

    /** A row of a snapshot that a signal asked for. */
    static Event signalled(long lsn, String row) {
        return Event.snapshot(lsn, row).afterCommit(lsn);
    }

    private DoubtChoice choice() {
        return new DoubtChoice(rig.warehouse(), rig.sinkwell().settings());
    }

    private static String summary(Doubt doubt) {
        return (doubt.table() + " " + doubt.kind().code() + " " + doubt.column()).strip();
    }
}
