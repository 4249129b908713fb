package dev.sinkwell.ingest;

import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.telemetry.Counts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Table {@code t} is renamed to {@code u}, and no statement says so. */
class RenamedTableGuardTest extends OnBothWarehouses {
    private static final String ROW = "{'id':1,'name':'a','email':'secret'}";
    private static final Event BEFORE_RENAME = insert(1, ROW);
    private static final Event AFTER_RENAME = update(5, ROW).in("u");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t: {mask: [email]}",
                "public.t: {exclude-columns: ['em*']}",
                "PUBLIC_T: {mask: [address], rename: {email: address}}",
                "db1.public.t: {mask: [email], compute: {twice: row.id * 2}, table-name: people}",
                "'t*': {mask: [email], compute: {name: row.id}}",
                "t: {include-columns: [id, name]}"
            })
    void rowsUnderTheNewNameAreHeldBackAlsoAfterARestart(String entry) {
        rig.restart("tables: {" + entry + "}");
        rig.send(BEFORE_RENAME);
        rig.restart("tables: {" + entry + "}");

        assertThat(rig.send(AFTER_RENAME, snapshot(9, ROW).in("u")).deadLetters())
                .isEqualTo(2);
        assertThat(rig.warehouse().tableNames()).noneMatch(table -> table.startsWith("public_u"));
        assertThat(rig.letters())
                .allMatch(letter -> letter.contains("columns of public.t") && !letter.contains("secret"));
    }

    @Test
    void onceTheSettingsHideTheColumnTheLettersGoIn() {
        assertThat(emailAfter("mask: [email]")).isEqualTo("****");
    }

    @Test
    void clearColumnsSaysThatTheTableIsAnother() {
        assertThat(emailAfter("clear-columns: [email]")).isEqualTo("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask: [email]", "hash: [id]"})
    void aDeleteThatComesFirstDoesNotOpenTheWay(String hiding) {
        rig.restart("tables: {t: {" + hiding + "}}");
        rig.send(BEFORE_RENAME);

        assertThat(rig.send(delete(4, "{'id':7}").in("u")).deadLetters()).isZero();
        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void aColumnThatWasHiddenOnlyLaterCounts() {
        rig.send(BEFORE_RENAME);
        rig.restart("tables: {t: {exclude-columns: [email]}}");
        rig.send(update(2, ROW));

        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void aDeleteMayBeTheFirstChangeUnderANewMask() {
        rig.send(BEFORE_RENAME);
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(delete(2, "{'id':7}"));
        rig.send(update(3, ROW));

        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void aNewColumnThatIsLeftOutCounts() {
        String wider = "{'id':1,'name':'a','email':'secret','phone':'secret'}";
        rig.restart("tables: {t: {include-columns: [id, name]}}");
        rig.send(BEFORE_RENAME);
        rig.send(update(2, wider));

        assertThat(rig.send(update(3, wider).in("u")).deadLetters()).isEqualTo(1);
    }

    @Test
    void soDoesOneThatTheDefaultsHideOnlyUnderTheNameThatItIsGiven() {
        rig.restart("defaults: {mask: [address]}, tables: {t: {rename: {email: address}}}");
        rig.send(BEFORE_RENAME);

        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void documentsDoNotLeaveAMarkForEachOfTheirShapes() {
        String line = "{'topic':'db1.shop.t','partition':0,'offset':0,'ts':1,'key':{'id':1},'payload':{'id':1,%s}}";
        rig.restart("tables: {t: {mask: [email]}}");
        for (String fields : List.of("'a':1,'b':1,'c':1", "'a':1", "'b':1", "'a':1,'c':1")) {
            rig.send(rig.underItsTopic(line.formatted("'email':'secret'," + fields)));
        }

        assertThat(rig.warehouse().tableNames())
                .filteredOn(table -> table.startsWith("_cdc_hiding_"))
                .hasSize(1);
    }

    @Test
    void theOldNameMayHaveAnotherSchemaAndLetterCaseThanItsEntry() {
        rig.restart("tables: {customers: {mask: [email]}}");
        rig.send(insert(1, ROW).in("Customers").toString().replace("public", "crm"));

        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void aTableThatIsLoadedAfreshMayShowWhatItHid() {
        rig.restart("tables: {t: {mask: [email], table-name: before}}");
        rig.send(BEFORE_RENAME);
        rig.restart("tables: {other: {mask: [email]}}");

        assertThat(rig.send(BEFORE_RENAME).appended()).isEqualTo(1);
    }

    @Test
    void whatEveryTableHidesLeavesNoMark() {
        rig.restart("defaults: {mask: [email]}, tables: {other: {mask: [name]}}");
        rig.send(BEFORE_RENAME);

        assertThat(rig.warehouse().tableNames()).noneMatch(table -> table.startsWith("_cdc_hiding_"));
    }

    @Test
    void aMySqlRowThatOvertakesTheRenameWaitsForIt() {
        List<?> events = new Binlog()
                .insert(ROW)
                .ddl("RENAME TABLE t TO u")
                .in("u")
                .insert(ROW)
                .events();
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(events.get(0));
        assertThat(rig.send(events.get(2)).deadLetters()).isEqualTo(1);
        rig.send(events.get(1));

        assertThat(rig.replay()).isEqualTo(1);
        assertThat(rig.rows("public_u__changes", "email")).containsExactly("****");
    }

    @Test
    void aColumnThatWasDroppedLongBeforeDoesNotMatter() {
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(insert(0, "{'id':0,'name':'a','email':'secret','legacy':1}"), BEFORE_RENAME);

        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }

    @Test
    void aTableThatMovesToAnotherSchemaIsHeldBack() {
        rig.restart("tables: {public.t: {mask: [email]}}");
        rig.send(BEFORE_RENAME);

        assertThat(rig.send(update(5, ROW).toString().replace("public", "crm")).deadLetters())
                .isEqualTo(1);
    }

    @Test
    void flattenedRowsAreHeldBackByTheirTopic() {
        String line = "{'topic':'db1.public.%s','partition':0,'offset':0,'ts':1,'key':{'id':1},'payload':" + ROW + "}";
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(rig.underItsTopic(line.formatted("t")));

        assertThat(rig.send(rig.underItsTopic(line.formatted("u"))).deadLetters())
                .isEqualTo(1);
    }

    @Test
    void tablesThatAreKnownToBeOthersPass() {
        rig.send(insert(0, ROW).in("older"));
        rig.restart("tables: {t: {mask: [email], exclude-columns: [ssn]}}");
        String row = "{'id':1,'name':'a','email':'secret','ssn':'1'}";
        rig.send(snapshot(1, row));

        Counts others = rig.send(
                snapshot(1, row).in("in_the_same_snapshot"),
                insert(2, row).in("in_the_same_snapshot"),
                insert(3, ROW).in("older"),
                insert(4, ROW).in("without_the_excluded_column"),
                insert(4, row).in("elsewhere").toString().replace("db1", "db2"),
                insert(5, "{'id':1,'email':'e','ssn':'1'}").in("narrower"),
                insert(6, "{'id':1,'name':'a','email':'e','ssn':'1','since':1}").in("wider"));
        assertThat(others.appended()).isEqualTo(7);
    }

    private String emailAfter(String cure) {
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(BEFORE_RENAME, AFTER_RENAME);
        rig.restart("tables: {t: {mask: [email]}, u: {" + cure + "}}");

        assertThat(rig.replay()).isEqualTo(1);
        rig.maintain();
        return rig.rows("public_u", "email").get(0);
    }
}
