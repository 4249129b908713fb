package dev.sinkwell.ingest;

import static dev.sinkwell.events.Event.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Counts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is hidden stays hidden when the source renames it before its table has a row, or renames its table. */
class HiddenRenamesTest extends OnBothWarehouses {
    private static final String BY_DEFAULT = "defaults: {mask: [email]}";
    private static final String RENAME = "ALTER TABLE t RENAME COLUMN email TO contact";
    private static final String RENAMED_ROW = "{'id':1,'contact':'secret'}";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFirstRowThatOvertakesTheRenameIsHeldBackByTheStatementThatMadeTheTable(boolean bySnapshot) {
        Binlog log = bySnapshot
                ? new Binlog().described("CREATE TABLE t (email text)", "email", "TEXT")
                : new Binlog().created("CREATE TABLE t (id int, email text)", "id", "email");
        List<Object> events = log.ddl(RENAME).insert(RENAMED_ROW).events();
        sendElsewhere(BY_DEFAULT, events.get(0));
        assertThat(sendElsewhere(BY_DEFAULT, events.get(2)).deadLetters()).isEqualTo(1);

        sendElsewhere(BY_DEFAULT, events.get(1));
        sendElsewhere(BY_DEFAULT, events.get(2));
        assertThat(rig.log("contact")).containsExactly("****");
    }

    @Test
    void aFirstRowThatOnlyLacksTheHiddenColumnIsStored() {
        Binlog log = new Binlog().created("CREATE TABLE t (id int, email text, a int)", "id", "email", "a");

        assertThat(sendElsewhere(
                                BY_DEFAULT,
                                log.insert("{'id':1,'a':1}").events().toArray())
                        .appended())
                .isEqualTo(1);
    }

    @Test
    void aRenameThatComesAfterRowsInClearIsADoubt() {
        List<Object> events = new Binlog().ddl(RENAME).insert(RENAMED_ROW).events();
        sendElsewhere(BY_DEFAULT, events.get(1));
        sendElsewhere(BY_DEFAULT, events.get(0));

        assertThat(rig.maintain().doubts()).extracting(Doubt::kind).containsExactly(Doubt.Kind.STORED_IN_CLEAR);
    }

    @Test
    void withoutStatementsARowFromBeforeTheRenameHoldsTheLaterOnesBack() {
        sendElsewhere(BY_DEFAULT, insert(2, RENAMED_ROW));
        sendElsewhere(BY_DEFAULT, insert(1, "{'id':2,'email':'secret'}"));

        assertThat(sendElsewhere(BY_DEFAULT, insert(3, RENAMED_ROW)).deadLetters())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {BY_DEFAULT, "tables: {t: {mask: [email]}}"})
    void hidingFollowsATableThroughItsNames(String settings) {
        Binlog log = new Binlog()
                .ddl(RENAME, "RENAME TABLE t TO u", "RENAME TABLE u TO v")
                .in("v")
                .insert(RENAMED_ROW);
        log.events().forEach(event -> sendElsewhere(settings, event));

        assertThat(rig.rows("public_v__changes", "contact")).containsExactly("****");
        Plans plans = new Plans(new Catalog(rig.warehouse()), rig.sinkwell().settings());
        assertThat(plans.read(Names.ofTable("public_v"))
                        .orElseThrow()
                        .settings()
                        .transforms()
                        .hides("contact"))
                .as("what a comparison with the source expects")
                .isTrue();
    }

    @Test
    void aMigrationToolsCopyHidesWhatItsOriginalDoes() {
        Binlog log = new Binlog().in("_t_gho").insert("{'id':1,'email':'secret'}");
        sendElsewhere("tables: {t: {mask: [email]}}", log.events().toArray());

        assertThat(rig.rows("public__t_gho__changes", "email")).containsExactly("****");
    }

    @Test
    void andGoesOnDoingSoAfterTheOriginalsRenames() {
        rig.restart("tables: {t: {mask: [email]}}");
        new Binlog()
                .in("_u_gho")
                .insert("{'id':0}")
                .in("t")
                .insert("{'id':1,'email':'secret'}")
                .ddl(RENAME, "RENAME TABLE t TO u")
                .in("_u_gho")
                .insert(RENAMED_ROW)
                .events()
                .forEach(rig::send);

        assertThat(rig.rows("public__u_gho__changes", "contact")).containsExactlyInAnyOrder("NULL", "****");
    }

    private Counts sendElsewhere(String settings, Object... events) {
        rig.restart(settings);
        return rig.send(events);
    }
}
