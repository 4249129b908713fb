package dev.sinkwell.maintain;

import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.timeline.Snapshot;
import dev.sinkwell.maintain.timeline.Snapshot.Outcome;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.table.Names;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Six rows are streamed, and then a connector that lost its place takes a snapshot at position 100. */
class VanishedRowsTest extends OnBothWarehouses {
    private static final String KEEPING = "history: all, cleanup: {after: 0s, interval: 0s}";

    @BeforeEach
    void streamSixRows() {
        rig.tables(KEEPING);
        rig.merge(IntStream.rangeClosed(1, 6)
                .mapToObj(id -> insert(id, "{'id':" + id + "}"))
                .toArray());
    }

    @Test
    void aWholeSnapshotRemovesWhatItLacksAndThatCanBeTakenBack() {
        rig.merge(row(1), row(2), row(3));
        assertThat(settled()).hasSize(6);

        // The first transaction lies below the snapshot, and is not in it.
        rig.merge(last(4), insert(90, "{'id':7}").withoutLastCommit().at(101));
        if (backend == Backend.BIGQUERY) {
            assertThat(rig.current("id")).as("while rows may still be arriving").hasSize(7);
        }
        assertThat(settled()).containsExactly("1", "2", "3", "4", "7");
        assertThat(rig.history("id")).contains("1|1|100", "1|100|NULL", "5|5|100", "6|6|100");
        assertThat(new Commands(rig).faults()).isEmpty();

        rig.merge(row(5), update(50, "{'id':6}").at(50));
        assertThat(settled()).containsExactly("1", "2", "3", "4", "5", "7");
        assertThat(rig.history("id")).contains("5|5|100", "5|100|NULL", "6|6|50", "6|50|100");

        rig.tables(KEEPING + ", vanished-rows: keep");
        assertThat(settled()).hasSize(7);
        assertThat(rig.history("id")).contains("6|50|NULL");
    }

    @Test
    void moreThanAThirdIsHeldBackUntilMoreOfTheSnapshotComes() {
        rig.tables("deletes: soft, log: {partition: {expiration-days: 30}}");
        // New rows do not make up for those that would go.
        rig.merge(row(1), row(2), row(10), row(11), row(12), row(13), last(3));
        settled();
        assertThat(outcomes("public_t")).containsExactly(Outcome.HELD);
        assertThat(rig.current("_cdc_deleted")).containsOnly("false");

        rig.merge(row(4));
        settled();
        assertThat(rig.current("id", "_cdc_deleted")).contains("4|false", "5|true", "6|true");
    }

    @Test
    void aRowThatIsBackInALaterSnapshotStillHasItsGap() {
        rig.send(row(1), row(2), row(3), row(4), last(5));
        rig.merge(IntStream.rangeClosed(1, 6)
                .mapToObj(id -> snapshot(200, "{'id':" + id + "}"))
                .toArray());
        assertThat(settled()).hasSize(6);
        assertThat(rig.history("id")).contains("6|6|100", "6|200|NULL");
    }

    @Test
    void aRemovalThatALateDeleteMadeNeedlessDoesNotDelayTheNextVersion() {
        rig.merge(row(1), row(2), row(3), last(4));
        assertThat(settled()).hasSize(4);

        // The snapshot's time is the connector's, whose clock is ahead of the database's.
        rig.merge(Event.delete(50, "{'id':6}"), insert(110, "{'id':6}").at(80).emittedAt(110));
        assertThat(settled()).hasSize(5);
        assertThat(rig.history("id")).contains("6|6|50", "6|80|NULL");
    }

    @Test
    void cleanupBeforeTheSnapshotHasComeDoesNotSwayTheGuard() {
        rig.merge(IntStream.rangeClosed(1, 5)
                .mapToObj(id -> update(200 + id, "{'id':" + id + "}"))
                .toArray());
        rig.merge(row(1), row(2), row(3), row(4), last(5));
        assertThat(settled()).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void rowsThatAFirstTransactionDeletedHaveNotVanished() {
        rig.send(row(1), row(2), row(3), row(4), row(5), last(6));
        rig.merge(IntStream.rangeClosed(4, 6)
                .mapToObj(id -> Event.delete(90 + id, "{'id':" + id + "}")
                        .withoutLastCommit()
                        .at(101))
                .toArray());
        rig.merge(snapshot(200, "{'id':1}"), snapshot(200, "{'id':2}").endingTable());
        assertThat(settled()).containsExactly("1", "2");
    }

    @Test
    void aSignalInTheFirstTransactionRemovesNothing() {
        rig.merge(
                insert(100, "{'id':1}").in("signals").withoutLastCommit().at(99),
                row(1),
                row(2),
                row(3),
                row(4),
                last(5));
        assertThat(settled()).hasSize(6);
        assertThat(outcomes("public_t")).containsExactly(Outcome.SIGNALLED);
    }

    @Test
    void aSignalIsSeenThoughItsTableWaitsForItsInterval() {
        rig.tables("interval: 7d");
        rig.merge(insert(7, "{'id':0}").in("signals"));
        rig.send(insert(100, "{'id':1}").in("signals").withoutLastCommit().at(99));
        rig.merge(row(1), row(2), row(3), row(4), last(5));
        assertThat(settled()).hasSize(6);
        assertThat(outcomes("public_t")).containsExactly(Outcome.SIGNALLED);
    }

    @Test
    void aSnapshotIsNotJudgedWhileATableThatMayHoldItsSignalCannotBeMerged() {
        assumeThat(backend).isEqualTo(Backend.BIGQUERY);
        rig.merge(insert(7, "{'id':0}").in("signals"));
        rig.bigQuery.faults().failJobs("public_signals__changes", 2, "accessDenied", "Access Denied");
        rig.send(
                insert(100, "{'id':1}").in("signals").withoutLastCommit().at(99),
                row(1),
                row(2),
                row(3),
                row(4),
                last(5));
        rig.tryToMaintain(Mode.DUE);
        rig.clock.advance(Duration.ofMinutes(61));
        rig.tryToMaintain(Mode.DUE);
        assertThat(rig.current("id")).hasSize(6);
        assertThat(settled()).hasSize(6);
        assertThat(outcomes("public_t")).containsExactly(Outcome.SIGNALLED);
    }

    @Test
    void aSnapshotWithADeadLetterWaitsForIt() {
        rig.send(row(1), row(2), row(3), row(4), last(5), "{'cut off");
        rig.maintain();
        assertThat(settled()).hasSize(6);
        assertThat(outcomes("public_t")).containsExactly(Outcome.HAS_LETTERS);
    }

    @Test
    void aTableThatTheSnapshotLacksKeepsItsRowsInDoubt() {
        rig.merge(snapshot(100, "{'id':1}").in("u").endingSnapshot());
        assertThat(settled()).hasSize(6);
        assertThat(outcomes("public_t")).containsExactly(Outcome.HELD);
    }

    private List<String> settled() {
        rig.clock.advance(Duration.ofMinutes(61));
        rig.maintain();
        return rig.current("id");
    }

    private List<Outcome> outcomes(String table) {
        return State.read(rig.warehouse(), Names.ofTable(table)).orElseThrow().timeline().snapshots().stream()
                .map(Snapshot::outcome)
                .toList();
    }

    private static Event row(int id) {
        return snapshot(100, "{'id':" + id + "}").offset(100 + id);
    }

    private static String last(int id) {
        return row(id).endingTable();
    }
}
