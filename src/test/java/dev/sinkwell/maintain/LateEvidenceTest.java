package dev.sinkwell.maintain;

import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.truncate;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A snapshot, a boundary or a truncate that is learnt of when the changes around it have been merged and cleaned up. */
class LateEvidenceTest {
    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) {
        rig = new Rig(Backend.DUCKDB, folder);
        rig.tables("history: all, deletes: soft, cleanup: {after: 0s, interval: 0s}");
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aVanishedRowWhoseKeyCameBackStillEndsAtTheSnapshot() {
        rig.merge(insert(1, "{'id':1}"), insert(2, "{'id':2}"), insert(3, "{'id':3}"), insert(200, "{'id':3}"));
        assertThat(rig.log("id")).hasSize(3);

        rig.merge(snapshot(100, "{'id':1}"), last(snapshot(100, "{'id':2}")));
        assertThat(rig.history("id")).contains("3|3|100", "3|200|NULL");
    }

    @Test
    void aVersionKeepsItsSideOfABoundaryWhereTheSourcesClockIsBehind() {
        rig.merge(
                update(6, "{'id':1,'v':'b'}").at(98).emittedAt(101).offset(101),
                update(7, "{'id':1,'v':'c'}").at(99).emittedAt(102).offset(102));
        rig.merge(
                insert(900, "{'id':2}").at(10).emittedAt(13).offset(10),
                insert(5, "{'id':1,'v':'a'}").at(97).emittedAt(100).offset(100));
        assertThat(rig.history("id", "v")).contains("1|a|97|98", "1|b|98|99", "1|c|99|NULL");
    }

    @Test
    void aDeleteThatOnlyHistoryStillHasCrossesItsOwnShardsBoundary() {
        rig.tables("history: all, cleanup: {after: 0s, interval: 0s}, table-name: public_t");
        rig.merge(insert(1, "{'id':1}"));
        rig.merge(ofSecondShard(
                insert(5, "{'id':2}").at(100).offset(100),
                Event.delete(6, "{'id':2}").at(101).offset(101),
                insert(7, "{'id':2}").at(102).offset(102)));
        rig.merge(ofSecondShard(insert(900, "{'id':3}").at(10).offset(10)));
        assertThat(rig.history("id")).contains("2|100|101", "2|102|NULL");
    }

    @Test
    void aSnapshotIsJudgedAgainWhenItsTablesOldNameHasNews() {
        List<Object> events = new Binlog()
                .in("old")
                .insert("{'id':1}", "{'id':2}")
                .delete("{'id':2}")
                .in("t")
                .ddl("RENAME TABLE old TO t")
                .snapshot("{'id':1}")
                .events();
        Object late = events.remove(2);
        rig.merge(events.toArray());
        assertThat(doubts()).hasSize(1);

        rig.send(late);
        assertThat(doubts()).isEmpty();
    }

    @Test
    void oneRunSettlesTheSnapshotsOfBothNames() {
        rig.send(new Binlog()
                .in("was")
                .insert("{'id':1}", "{'id':2}", "{'id':3}", "{'id':4}")
                .snapshot("{'id':1}", "{'id':2}", "{'id':3}")
                .in("t")
                .ddl("RENAME TABLE was TO t")
                .snapshot("{'id':1}", "{'id':2}")
                .events()
                .toArray());
        assertThat(doubts()).isEmpty();
        assertThat(rig.current("id", "_cdc_deleted")).containsExactly("1|false", "2|false", "3|true", "4|true");
    }

    @Test
    void aTruncatedRowDoesNotComeBackAsOneThatVanished() {
        rig.merge(LongStream.of(1, 3, 4, 5, 6, 7)
                .mapToObj(id -> insert(id, "{'id':" + id + "}"))
                .toArray());
        rig.merge(
                snapshot(100, "{'id':4}"),
                snapshot(100, "{'id':5}"),
                snapshot(100, "{'id':6}"),
                last(snapshot(100, "{'id':7}")));
        assertThat(rig.current("id", "_cdc_deleted")).contains("1|true", "3|true");

        rig.merge(truncate(2));
        assertThat(rig.current("id")).containsExactly("3", "4", "5", "6", "7");
        assertThat(new Commands(rig).faults()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotBelowOnlyTheLastOfManyChangesIsARestart(boolean late) {
        // The new log has passed the old one's end by the time that it is streamed.
        rig.send(LongStream.rangeClosed(1, 400)
                .mapToObj(n -> n <= 201 ? update(n, "{'id':" + n + ",'v':'old'}") : update(n + 1000, "{'id':0}"))
                .toArray());
        if (late) {
            rig.maintain();
        }
        rig.merge(snapshot(200, "{'id':201,'v':'new'}").at(500));
        assertThat(rig.current("id", "v")).contains("201|new");
    }

    @Test
    void aFirstTransactionThatIsReadAgainMayLieBelowItsSnapshot() {
        TableReport report = rig.merge(
                snapshot(100, "{'id':1}"),
                update(120, "{'id':1}"),
                insert(90, "{'id':2}")
                        .withoutLastCommit()
                        .at(110)
                        .emittedAt(500)
                        .offset(500));
        assertThat(report.notes()).isEmpty();
        assertThat(report.doubts()).isEmpty();
    }

    @Test
    void theRunThatFirstTrimsTheLogStillRaisesItsDoubts() {
        TableReport report =
                rig.merge(insert(1, "{'id':1}"), update(500, "{'id':1}").withoutLastCommit());
        assertThat(rig.log("id")).hasSize(1);
        assertThat(report.doubts()).hasSize(1);
    }

    private List<Doubt> doubts() {
        return rig.tryToMaintain(Mode.DUE).tables().stream()
                .flatMap(table -> table.doubts().stream())
                .toList();
    }

    private static Object[] ofSecondShard(Event... events) {
        return Stream.of(events)
                .map(event -> event.toString().replace("db1", "db2"))
                .toArray();
    }

    private static String last(Event row) {
        return row.endingSnapshot();
    }
}
