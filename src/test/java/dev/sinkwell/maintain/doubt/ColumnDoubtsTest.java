package dev.sinkwell.maintain.doubt;

import static dev.sinkwell.events.Event.UNCHANGED;
import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.field;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.value.ColumnType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnDoubtsTest extends OnDuckDb {
    private static final String ID = field("id", "'type':'int32','optional':false");
    private static final String V = field("v", "'type':'int32','optional':true");
    private static final MySqlServer LOG = new MySqlServer(1, 1);

    @Test
    void aRenameIsInDoubtUntilNoRowIsOlder() {
        Object[] events = {
            snapshot(10, "{'id':1,'old':1}"), snapshot(10, "{'id':2,'old':2}"), update(20, "{'id':1,'new':1}")
        };

        assertThat(inAnyOrder(events))
                .containsExactly("public_t renamed-column new")
                .isEqualTo(planned(events));
        assertThat(after(signalled(30, "{'id':2,'new':2}"))).isEmpty();
        assertThat(after(insert(15, "{'id':3,'old':3}"))).as("with a late row").hasSize(1);
    }

    @Test
    void acceptingThatTheOlderRowsHaveVanishedClosesIt() {
        assertThat(after(
                        snapshot(10, "{'id':1,'old':1}"),
                        last(snapshot(10, "{'id':2,'old':2}")),
                        update(20, "{'id':1,'new':1}"),
                        last(snapshot(700, "{'id':1,'new':1}"))))
                .containsExactlyInAnyOrder("public_t vanished-rows", "public_t renamed-column new");

        decisions().accept(open().stream().filter(decisions()::canAccept).toList());

        assertThat(open()).isEmpty();
    }

    @Test
    void aBackfillCuresInAnyOrder() {
        String v = field("v", "'type':'int32','optional':true,'default':7");
        String w = field("w", "'type':'int32','optional':true");
        Object[] events = {
            snapshot(10, "{'id':1}").typed(ID),
            insert(20, "{'id':2,'v':7}").typed(ID, v),
            insert(30, "{'id':3,'w':7}").typed(ID, w),
            signalled(40, "{'id':1,'w':null}").typed(ID, w),
            signalled(41, "{'id':2,'w':7}").typed(ID, w),
            update(50, "{'id':3,'w':8}").typed(ID, w)
        };

        assertThat(inAnyOrder(events)).isEmpty();
        assertThat(planned(events)).isEmpty();
    }

    @Test
    void aColumnThatOnlySnapshotsHaveIsGeneratedUnlessALaterOneLacksIt() {
        Object[] events = {
            snapshot(10, "{'id':1,'total':2}"), update(20, "{'id':1}"), signalled(30, "{'id':1,'total':2}")
        };

        assertThat(inAnyOrder(events))
                .containsExactly("public_t generated-column total")
                .isEqualTo(planned(events));
        assertThat(open().get(0).evidence()).contains("generated", "dropped");
        assertThat(after(signalled(4000, "{'id':1}"))).isEmpty();
    }

    @Test
    void aDismissalHoldsThroughAMigration() {
        after(snapshot(10, "{'id':1,'total':2}"), update(20, "{'id':1}"));
        dismissAll();
        new Migration(rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t")
                .start(new Migration.Changes(Map.of("total", ColumnType.STRING), Map.of(), List.of(), List.of()));

        assertThat(after(update(30, "{'id':1}"))).isEmpty();
    }

    @Test
    void aDefaultIsInDoubtUnlessItIsCertainOrThereIsNone() {
        String certain = field("certain", "'type':'int32','optional':false,'default':7");
        String nullable = field("nullable", "'type':'int32','optional':true,'default':7");

        assertThat(inAnyOrder(
                        insert(10, "{'id':1}").typed(ID),
                        insert(20, "{'id':2,'v':1,'certain':7,'nullable':7}").typed(ID, V, certain, nullable)))
                .containsExactly("public_t unknown-default nullable");
    }

    @Test
    void aDeleteShowsANewColumnButItsValuesConfirmNoDefault() {
        String certain = field("certain", "'type':'int32','optional':false,'default':7");
        String serial = field("serial", "'type':'int32','optional':false,'default':0");

        assertThat(inAnyOrder(
                        insert(10, "{'id':1}").typed(ID),
                        insert(11, "{'id':2}").typed(ID),
                        delete(20, "{'id':2,'certain':7,'serial':0}").typed(ID, certain, serial)))
                .containsExactly("public_t unknown-default serial");
        assertThat(rig.current("id", "certain", "serial")).containsExactly("1|7|NULL");
    }

    @Test
    void aDeleteThatLacksColumnsDropsNone() {
        rig.tables("compute: {twice: row.v * 2}");

        assertThat(after(
                        insert(10, "{'id':1,'v':1}").typed(ID, V),
                        delete(20, "{'id':2,'v':null}").typed(ID, V),
                        delete(30, "{'id':3}").typed(ID),
                        insert(40, "{'id':4,'v':4}").typed(ID, V)))
                .isEmpty();
        assertThat(rig.current("id", "v", "twice")).containsExactly("1|1|2", "4|4|8");
    }

    @Test
    void whatOneShardShowsOfItsColumnsIsInDoubtUntilEveryShardsRowsHaveIt() {
        String certain = field("certain", "'type':'int32','optional':false,'default':7");
        String w = field("w", "'type':'int32','optional':true");
        rig.tables("table-name: public_t");
        after(
                insert(10, "{'id':1,'v':1}").typed(ID, V),
                ofSecondShard(insert(900, "{'id':2,'v':2}").typed(ID, V)));

        assertThat(after(
                        update(20, "{'id':1,'v':1,'certain':7}").typed(ID, V, certain),
                        update(30, "{'id':1,'w':1,'certain':7}").typed(ID, w, certain)))
                .containsExactlyInAnyOrder("public_t unknown-default certain", "public_t renamed-column w");
        assertThat(after(ofSecondShard(
                        signalled(910, "{'id':2,'w':2,'certain':7}").typed(ID, w, certain))))
                .isEmpty();
    }

    private static String ofSecondShard(Event event) {
        return event.toString().replace("db1", "db2");
    }

    @Test
    void aColumnThatComesBackIsInDoubtButOneThatOnlyGoesIsNot() {
        assertThat(after(
                        insert(10, "{'id':1,'v':1}").typed(ID, V),
                        insert(20, "{'id':2}").typed(ID)))
                .isEmpty();
        assertThat(after(insert(30, "{'id':3,'v':3}").typed(ID, V))).containsExactly("public_t replaced-column v");
        assertThat(after(signalled(40, "{'id':1,'v':null}").typed(ID, V))).isEmpty();
    }

    @Test
    void fieldsThatComeAndGoAndUnchangedValuesAreNone() {
        assertThat(after(
                        insert(10, "{'id':1,'a':1}"),
                        insert(20, "{'id':2,'b':1}"),
                        insert(30, "{'id':3,'a':1,'c':1}"),
                        snapshot(10, "{'id':1,'body':'long'}").in("large"),
                        update(20, "{'id':1,'body':" + UNCHANGED + "}").in("large"),
                        update(20, "{'id':1,'body':" + UNCHANGED + "}")
                                .in("large")
                                .emittedAt(99),
                        Event.delete(30, "{'id':2}").in("large")))
                .isEmpty();
    }

    @Test
    void documentsPartialUpdatesAndMinimalImagesAreNone() {
        rig.tables("key: [id]");
        String maxwell =
                "{'database':'s','table':'minimal','type':'update','ts':%d,'position':'b.000001:%<d','server_id':1,'data':{'id':%<d,'%s':1}}";
        String goldenGate =
                "{'table':'s.partial','op_type':'U','pos':'%d','primary_keys':['id'],'after':{'id':%<d,'%s':1}}";

        assertThat(after(
                        "{'id':1,'a':1}",
                        "{'id':2,'b':1}",
                        maxwell.formatted(1, "a"),
                        maxwell.formatted(2, "b"),
                        goldenGate.formatted(1, "a"),
                        goldenGate.formatted(2, "b")))
                .isEmpty();
    }

    @Test
    void whatTheSettingsExcludeRenameOrAddIsNone() {
        after(snapshot(10, "{'id':1,'secret':1,'v':1}"));
        rig.tables("exclude-columns: [secret], rename: {v: w}, compute: {twice: 'row.id * 2'}");

        assertThat(after(insert(20, "{'id':2,'secret':1,'v':1}"))).isEmpty();
    }

    @Test
    void aStatementSettlesARenameWheneverItArrives() {
        assertThat(inAnyOrder(
                        LOG.insert(10, "", "{'id':1,'a':1}"),
                        LOG.statement(20, "ALTER TABLE t RENAME COLUMN a TO b"),
                        LOG.insert(30, "", "{'id':2,'b':1}")))
                .isEmpty();
    }

    @Test
    void aRenamedTableWhoseRowsFollowIsNone() {
        String before = LOG.insert(10, "", "{'id':1}").replace("'table':'t'", "'table':'old'");

        assertThat(inAnyOrder(before, LOG.statement(20, "RENAME TABLE old TO t"), LOG.insert(30, "", "{'id':2}")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "DROP TABLE t, dropped-table",
        "RENAME TABLE unseen TO t, renamed-table",
        "ALTER TABLE t ADD COLUMN made DATETIME DEFAULT CURRENT_TIMESTAMP, unknown-default made",
        "ALTER TABLE t DROP PARTITION p0, unknown-statement"
    })
    void aStatementThatCannotBeFollowedIsInDoubtUntilASnapshot(String statement, String doubt) {
        assertThat(after(LOG.insert(10, "", "{'id':1}"), LOG.statement(20, statement)))
                .containsExactly("shop_t " + doubt);
        assertThat(after(LOG.lastSnapshotRow(30, "{'id':1}"))).isEmpty();
    }
}
