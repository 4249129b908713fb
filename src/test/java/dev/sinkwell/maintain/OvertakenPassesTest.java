package dev.sinkwell.maintain;

import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.plan.State;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.maintain.timeline.Sample;
import dev.sinkwell.rig.OnBigQuery;
import dev.sinkwell.table.Names;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Another run merges the table while this one judges its snapshots and doubts, and judges nothing itself. */
class OvertakenPassesTest extends OnBigQuery {
    private static final String MERGE = "BEGIN TRANSACTION";
    private static final String COUNT_OF_VANISHED = "AS absent";
    private static final String FINDINGS = "doubts = ";

    @Test
    void vanishedRowsAreRemovedAllTheSame() {
        awaitSnapshotThatLacksARow();
        bigQuery.faults().beforeJob(COUNT_OF_VANISHED, this::overtake);

        assertThat(rig.maintain().notes()).singleElement().asString().startsWith("removed 1 of 4 rows");
        assertThat(rig.current("id")).containsExactly("1", "2", "3", "7");
    }

    @Test
    void aRunThatIsOvertakenEveryTimeClaimsNoRemovalAndLeavesItToTheNext() {
        awaitSnapshotThatLacksARow();
        bigQuery.faults().failJobs(FINDINGS, 3, "invalidQuery", Statements.OVERTAKEN);

        assertThat(rig.maintain().notes()).isEmpty();
        assertThat(rig.current("id")).containsExactly("1", "2", "3", "4");

        assertThat(rig.maintain().notes()).singleElement().asString().startsWith("removed 1 of 4 rows");
        assertThat(rig.current("id")).containsExactly("1", "2", "3");
    }

    @Test
    void aDoubtIsOpenedAllTheSame() {
        sendRename();
        bigQuery.faults().beforeJob(FINDINGS, this::overtake);

        assertThat(rig.maintain().doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.RENAMED_COLUMN);
    }

    @Test
    void findingsDoNotOverwriteWhatWasSeenJustAfterTheMerge() {
        sendRename();
        bigQuery.faults().afterJob(MERGE, this::overtake);

        assertThat(rig.maintain().doubts()).hasSize(1);
        assertThat(sampledPositions()).anyMatch(position -> position.contains("900"));
    }

    @Test
    void findingsDoNotOverwriteWhatWasSeenJustAfterAVerdict() {
        rig.merge(insert(1, "{'id':1}"), insert(2, "{'id':2}"), insert(3, "{'id':3}"));
        awaitSnapshotOf(1);
        bigQuery.faults().afterJob(FINDINGS, this::overtake);

        TableReport report = rig.maintain();
        assertThat(report.doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.VANISHED_ROWS);
        assertThat(sampledPositions()).anyMatch(position -> position.contains("900"));
    }

    private void awaitSnapshotThatLacksARow() {
        rig.merge(insert(1, "{'id':1}"), insert(2, "{'id':2}"), insert(3, "{'id':3}"), insert(4, "{'id':4}"));
        rig.send(snapshot(100, "{'id':1}"), snapshot(100, "{'id':2}"));
        awaitSnapshotOf(3);
    }

    private void awaitSnapshotOf(int lastId) {
        rig.merge(snapshot(100, "{'id':" + lastId + "}").endingSnapshot());
        rig.clock.advance(Duration.ofMinutes(61));
    }

    private void sendRename() {
        rig.send(snapshot(10, "{'id':1,'old':1}"), snapshot(10, "{'id':2,'old':2}"), update(20, "{'id':1,'new':1}"));
        rig.settle();
    }

    private void overtake() {
        rig.send(insert(900, "{'id':7,'new':1}"));
        rig.settle();
        rig.maintain(Mode.NOW);
    }

    private List<String> sampledPositions() {
        return State.read(rig.warehouse(), Names.ofTable("public_t")).orElseThrow().timeline().samples().stream()
                .map(Sample::position)
                .toList();
    }
}
