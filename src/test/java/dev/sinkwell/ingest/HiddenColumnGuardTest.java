package dev.sinkwell.ingest;

import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.rig.OnBothWarehouses;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiddenColumnGuardTest extends OnBothWarehouses {
    private static final Event BEFORE_RENAME = insert(1, "{'id':1,'email':'secret@a'}");
    private static final Event AFTER_RENAME = insert(2, "{'id':2,'contact':'secret@b','region':'EU'}");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tables: {t: {mask: [email]}}",
                "defaults: {mask: [EMAIL]}",
                "defaults: {exclude-columns: ['em*']}",
                "tables: {t: {mask: [address], rename: {email: address}}}"
            })
    void aHiddenColumnThatIsRenamedInTheSourceIsHeldBackAlsoAfterARestart(String settings) {
        rig.restart(settings);
        rig.send(BEFORE_RENAME);
        rig.restart(settings);

        assertThat(rig.send(AFTER_RENAME, delete(3, "{'id':1,'contact':null}")).deadLetters())
                .isEqualTo(2);
        assertThat(rig.columns("public_t__changes")).noneMatch(column -> column.startsWith("contact"));
        assertThat(rig.letters()).allMatch(letter -> letter.contains("contact") && !letter.contains("secret"));
    }

    @Test
    void theOrderOfArrivalDoesNotMatter() {
        rig.restart("tables: {t: {mask: [email]}, '*': {exclude-columns: [ssn]}}");
        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
        assertThat(rig.send(BEFORE_RENAME).deadLetters()).isZero();
        assertThat(rig.send(
                                insert(4, "{'id':2,'social':'secret'}").in("u"),
                                insert(3, "{'id':1,'ssn':'secret'}").in("u"))
                        .deadLetters())
                .isEqualTo(1);
        assertThat(rig.columns("public_u__changes")).containsExactly("id INT64");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask: [contact]", "mask: [email, contact]", "mask: [email], rename: {contact: email}"})
    void onceTheSettingsNameTheColumnTheLettersGoInAndSoDoLaterColumns(String cure) {
        rig.restart("tables: {t: {mask: [email]}}");
        rig.send(BEFORE_RENAME, AFTER_RENAME);
        rig.restart("tables: {t: {" + cure + "}}");

        assertThat(rig.replay()).isEqualTo(1);
        rig.merge(update(3, "{'id':2,'contact':'secret@c','region':'EU','tier':1}"));
        assertThat(rig.current("id", cure.contains("rename") ? "email" : "contact", "tier"))
                .contains("2|****|1");
    }

    @Test
    void anotherHiddenColumnDoesNotStandInForTheOneThatIsGone() {
        rig.tables("mask: [email, phone]");
        rig.send(BEFORE_RENAME);
        assertThat(rig.send(insert(2, "{'id':2,'contact':'secret','phone':'5'}"))
                        .deadLetters())
                .isEqualTo(1);
    }

    @Test
    void aColumnThatIsOnlyInTheOldImageIsLacking() {
        rig.tables("mask: [email]");
        rig.send(BEFORE_RENAME);
        assertThat(rig.send(update(2, "{'id':1,'contact':'secret'}").before("{'id':1,'email':'secret'}"))
                        .deadLetters())
                .isEqualTo(1);
    }

    @Test
    void aFlattenedDeleteOutranksTheRowsThatAreHeldBack() {
        String line = "{'topic':'s.p.c','partition':0,'offset':%d,'ts':1,'key':{'id':1},'payload':%s}";
        rig.restart("tables: {c: {mask: [emial]}}");
        rig.send(rig.underItsTopic(String.format(line, 0, "{'id':1,'email':'secret'}")));
        rig.send(rig.underItsTopic(String.format(line, 1, "null")));
        rig.restart("tables: {c: {mask: [email]}}");

        assertThat(rig.replay()).isEqualTo(1);
        rig.maintain();
        assertThat(rig.rows("s_p_c", "id")).isEmpty();
    }

    @Test
    void aFlattenedDeleteThatOvertakesItsTablesFirstRowIsApplied() {
        String line = "{'topic':'s.p.c','partition':0,'offset':%d,'ts':1,'key':{'id':1},'payload':%s}";
        rig.send(rig.underItsTopic(String.format(line, 1, "null")));
        assertThat(rig.warehouse().tableNames()).noneMatch(table -> table.startsWith("s_p_c"));
        rig.send(rig.underItsTopic(String.format(line, 0, "{'id':1}")));
        rig.maintain();
        assertThat(rig.rows("s_p_c", "id")).isEmpty();
    }

    @Test
    void aKeyOfSeveralBareValuesIsHiddenColumnByColumn() {
        String line = "{'topic':'public_t','partition':0,'offset':%d,'ts':1,'key':'[1,2]','payload':{'after':%s}}";
        rig.tables("mask: [x], key: [org, id]");
        rig.mergeEach(String.format(line, 0, "{'org':1,'id':2,'x':'secret'}"), String.format(line, 1, "null"));
        assertThat(rig.current("id")).isEmpty();
    }

    @Test
    void clearColumnsSaysThatANewColumnHoldsNothingHidden() {
        rig.tables("mask: [email]");
        rig.send(BEFORE_RENAME, insert(2, "{'id':2,'region':'EU'}"));
        rig.tables("mask: [email], clear-columns: [region]");

        assertThat(rig.replay()).isEqualTo(1);
        assertThat(rig.log("id", "region")).containsExactly("1|NULL", "2|EU");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tables: {t: {mask: [phone, emial]}}", "defaults: {mask: [phone, e-mail]}"})
    void aMisspeltColumnStaysHidden(String settings) {
        rig.restart(settings);
        assertThat(rig.send(insert(1, "{'id':1,'name':'a','email':'secret','phone':'secret'}"))
                        .appended())
                .isZero();
        assertThat(rig.letters()).singleElement().asString().contains("the nearest name is \\\"email\\\"");
    }

    @Test
    void anOrdinaryStreamIsNotHeldBack() {
        rig.restart("defaults: {mask: [ssn]}, tables: {t: {mask: [email]}}");
        rig.mergeEach(delete(1, "{'id':0}"), Event.truncate(2));
        rig.merge(insert(3, "{'id':1,'name':'no address'}"), insert(4, "{'id':2,'name':'b','email':'secret'}"));
        rig.mergeEach(
                update(5, "{'id':2,'name':'b','email':null,'added':1}"),
                update(6, "{'id':1,'name':'dropped','added':2}"),
                insert(7, "{'id':1}").in("u"),
                insert(8, "{'id':1,'added':1}").in("u"));
        assertThat(rig.current("id", "added")).containsExactly("1|2", "2|1");
    }

    @Test
    void aColumnThatAnotherInstanceAddedIsNotNew() {
        rig.tables("mask: [email]");
        rig.send(BEFORE_RENAME);
        Ingest ingest = rig.sinkwell().newIngest(List.of());
        ingest.accept(rig.message(insert(2, "{'id':2,'email':'secret','region':'EU'}")));

        assertThat(rig.send(update(3, "{'id':1,'region':'US'}")).deadLetters()).isZero();
    }

    @Test
    void aTableThatNeverRememberedItsHiddenColumnsGoesByItsMaskedOnes() {
        rig.send(insert(1, "{'id':1,'email':'****'}"));
        rig.tables("mask: [email]");
        assertThat(rig.send(AFTER_RENAME).deadLetters()).isEqualTo(1);
    }
}
