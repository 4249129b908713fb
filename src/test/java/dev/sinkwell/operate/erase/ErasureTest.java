package dev.sinkwell.operate.erase;

import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sinkwell.change.Transport;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.Selection;
import dev.sinkwell.deadletter.StoredLetter;
import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.table.ErasedKeys;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.telemetry.Counts;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ErasureTest extends OnBothWarehouses {
    private static final Event ANNA = insert(1, "{'id':41,'v':'anna-first'}");
    private static final Event ANNA_AGAIN =
            update(2, "{'id':41,'v':'anna-second'}").before("{'id':41,'v':'anna-first'}");
    private static final Event BOB = insert(3, "{'id':42,'v':'bob'}");

    private Erasing erasing;

    @BeforeEach
    void operate() {
        erasing = new Erasing(rig);
    }

    @Test
    void aKeysValuesLeaveEveryPlaceAndOnlyALaterChangeBringsItBack() {
        rig.tables("history: all, schema-changes: strict");
        rig.merge(ANNA, ANNA_AGAIN, BOB);
        Event refused = update(5, "{'id':41,'v':'anna-third','new':1}");
        rig.send(refused, update(4, "{'id':42,'v':'bob','new':1}"));
        assertThat(erasing.placesWith("anna-"))
                .contains("public_t", "public_t__changes", "_cdc_versions_public_t", "letter");

        KeyErasure erasure = erasing.prepare("public_t", "{'id':41}");
        assertThat(erasure.found())
                .contains(
                        entry("public_t", 1L),
                        entry("public_t__changes", 2L),
                        entry("_cdc_versions_public_t", 2L),
                        entry("dead letters", 1L));
        assertThat(rig.current("id")).as("looking removes nothing").containsExactly("41", "42");
        erasing.run(erasure);

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.letters()).singleElement().asString().contains("bob");
        assertThat(rig.rows("_cdc_erasures", "step", "table_name", "key_count", "row_count", "dead_letter_count"))
                .containsExactly("finished|public_t|1|5|1", "started|public_t|1|5|1");

        // The instance that sends these was running before the erasure.
        assertThat(rig.send(ANNA, ANNA_AGAIN, refused, BOB)).isEqualTo(new Counts(1, 3, 0));
        assertThat(rig.sinkwell().skips().totals()).containsExactly(entry("erased", 3L));
        Commands commands = new Commands(rig);
        commands.rebuild();
        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.history("v")).containsExactly("bob|3|NULL");
        assertThat(commands.faults()).isEmpty();

        rig.merge(update(6, "{'id':41,'v':'returned'}"));
        assertThat(rig.current("v")).containsExactly("bob", "returned");
    }

    @Test
    void aChangeIsLaterIfEitherItsPositionOrItsTimeIs() {
        rig.merge(insert(100, "{'id':1}"), insert(101, "{'id':2}"), insert(102, "{'id':3}"));
        erasing.erase("{'id':1}", "{'ID':'2'}", "{'id':3}");
        rig.restart("");

        rig.merge(update(103, "{'id':1}").at(100), update(7, "{'id':2}").at(200), update(99, "{'id':3}"));

        assertThat(rig.current("id")).containsExactly("1", "2");
    }

    @Test
    void aKeyThatIsItselfPersonalLeavesTombstonesAndOldImages() {
        Event[] events = {
            insert(1, "{'mail':'anna@old','n':1}"),
            update(2, "{'mail':'kept@new','n':1}").before("{'mail':'anna@old','n':1}"),
            insert(3, "{'mail':'kept@old','n':2}"),
            update(4, "{'mail':'anna@new','n':2}").before("{'mail':'kept@old','n':2}"),
            insert(5, "{'mail':'anna;%gone','n':3}"),
            delete(6, "{'mail':'anna;%gone'}")
        };
        rig.tables("key: [mail], history: all");
        rig.merge((Object[]) events);

        erasing.erase("{'mail':'anna@old'}", "{'mail':'anna@new'}", "{'mail':'anna;%gone'}");
        assertThat(erasing.placesWith("anna")).isEmpty();
        rig.merge((Object[]) events);

        assertThat(erasing.placesWith("anna")).isEmpty();
        assertThat(rig.current("mail")).containsExactly("kept@new");
    }

    @Test
    void aHashedOrTypedKeyIsGivenAsTheSourceHasIt() {
        rig.tables("key: [mail, day, amount], hash: [mail], types: {day: DATE, amount: NUMERIC}, deletes: soft");
        Event anna = insert(1, "{'mail':'a@x','day':'2026-03-01','amount':1.50,'v':'anna-first'}");
        rig.merge(anna, insert(2, "{'mail':'a@x','day':'2026-03-02','amount':1.5,'v':'bob'}"));

        String key = "{'amount':1.5,'mail':'a@x','day':'%s'}";
        for (String day : List.of("1.3.2026", "2026/03/01", "1 Mar 2026")) {
            assertThat(erasing.prepare("public_t", key.formatted(day)).found()).containsEntry("public_t", 1L);
        }
        assertThatThrownBy(() -> erasing.erase(key.formatted("01/03/2026"))).hasMessageContaining("is no DATE");
        erasing.erase("{'amount':'1.5','mail':'a@x','day':'2026-03-01'}");
        rig.merge(anna);

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("bob");
    }

    @Test
    void everyVersionOfAMigratedTableLosesThemWhateverItsKey() {
        rig.tables("history: all");
        Event anna = insert(1, "{'id':41,'code':'a','v':'anna-first'}");
        rig.merge(anna, insert(2, "{'id':42,'code':'b','v':'bob'}"));
        Migration migration = new Migration(
                rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t");
        migration.start(new Migration.Changes(Map.of(), Map.of("code", "label"), List.of("id"), List.of("label")));
        migration.cutover(false);

        erasing.erase("{'label':'a'}");
        rig.merge(anna, insert(3, "{'id':43,'code':'c','v':'cora'}"));

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("bob", "cora");
        assertThat(rig.rows("public_t__v1", "v")).containsExactly("bob", "cora");
    }

    @Test
    void aFormerNameLosesThemButNotTheRowsOfATableThatHasTakenIt() {
        rig.merge(new Binlog()
                .insert("{'id':41,'v':'anna-first'}")
                .ddl("RENAME TABLE t TO u")
                .insert("{'id':41,'v':'another'}")
                .events()
                .toArray());
        assertThat(rig.rows("public_u", "v")).containsExactly("anna-first");

        erasing.run(erasing.prepare("public_u", "{'id':41}"));
        rig.maintain(Mode.FULL);

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("another");
    }

    @Test
    void eventsAreErasedByAnyColumnAndStayOutWhenTheirMessageOrFileComesAgain() {
        rig.tables("event-id: id");
        Message pushed = rig.message("{'id':'a','user':7,'v':'anna-first'}", "{'id':'b','user':8,'v':'bob'}");
        Slice lines = Slice.of(Event.json("{'id':'c','user':7,'v':'anna-second'}"));
        Supplier<Message> file = () ->
                new Message(lines, pushed.attributes(), null, new Transport.File("f", "hash", 0, rig.clock.instant()));
        rig.send(pushed);
        rig.send(file.get());

        erasing.erase("{'user':7}");
        rig.settle();
        rig.send(pushed);
        rig.send(file.get());
        rig.merge("{'id':'d','user':7,'v':'later'}");

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("bob", "later");
    }

    @Test
    void aRecordThatTheTransformsRefuseIsErasedFromEncryptedLettersAndStaysOut() {
        rig.tables("mask: [v], filter: 'row.n > 0'");
        Event refused = update(2, "{'id':41,'n':'none','v':'anna-second'}");
        rig.merge(insert(1, "{'id':41,'n':1,'v':'anna-first'}"));
        assertThat(rig.send(refused, "{'broken").deadLetters()).isEqualTo(2);

        KeyErasure erasure = erasing.erase("{'id':41}");

        assertThat(rig.send(refused)).isEqualTo(new Counts(0, 1, 0));
        String left = new DeadLetters(rig.sinkwell().settings())
                .letters(Selection.ALL)
                .map(StoredLetter::id)
                .collect(Collectors.joining());
        assertThat(rig.letters()).hasSize(1);
        assertThat(erasure.outOfReach())
                .anyMatch(place -> place.startsWith("dead letters that cannot be read") && place.endsWith(left));
    }

    @Test
    void aRunThatWasCutOffIsFinishedByTheNextAndChangesMeanwhileAreNotMissed() {
        rig.send(ANNA, BOB);
        assertThatThrownBy(() -> erasing.prepare("public_t", "{'id':41}").run(time -> {
                    throw new IllegalStateException("killed");
                }))
                .hasMessage("killed");

        erasing.prepare("public_t", "{'id':41}").run(time -> {
            rig.send(update(4, "{'id':41,'v':'anna-meanwhile'}"), insert(5, "{'id':43,'v':'cora'}"));
            rig.clock.advance(time);
        });
        rig.settle();
        rig.merge(update(4, "{'id':41,'v':'anna-meanwhile'}"));

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("bob", "cora");
        assertThat(rig.rows("_cdc_erasures", "step")).containsExactly("finished", "started", "started");
    }

    @Test
    void wrongKeysAreRefusedWithTheirCause() {
        rig.merge(ANNA);

        assertThatThrownBy(() -> erasing.erase("{'v':'anna-first'}"))
                .hasMessageContaining("erased by its primary key [id], not by [v]");
        assertThatThrownBy(() -> erasing.erase("{'id':'forty'}")).hasMessageContaining("\"forty\" is no INT64");
        assertThatThrownBy(() -> erasing.erase("{'id':null}")).hasMessageContaining("has no value for [id]");
        assertThatThrownBy(() -> erasing.erase("{id:41}")).hasMessageContaining("--key accepts one JSON object");
        assertThatThrownBy(() -> erasing.prepare("nothing", "{'id':41}"))
                .hasMessageContaining("there is no table nothing");
        assertThat(rig.current("id")).containsExactly("41");
    }

    @Test
    void moreErasuresThanOneTableHoldsAreAllRead() {
        ErasedKeys stored = new ErasedKeys(rig.warehouse(), Names.ofTable("public_t"));
        List<Erasure> erasures = IntStream.range(0, 3)
                .mapToObj(run -> new Erasure(
                        List.of("id"),
                        IntStream.range(0, 30_000)
                                .mapToObj(key -> Erasure.hash(run + " " + key))
                                .collect(Collectors.toSet()),
                        Set.of(),
                        run,
                        "A1",
                        0))
                .toList();

        erasures.forEach(stored::add);
        stored.add(erasures.get(0));

        assertThat(stored.read()).isEqualTo(erasures);
        assertThat(rig.warehouse().tableNames()).contains("_cdc_erased_1_public_t", "_cdc_erased_2_public_t");
    }

    @Test
    void eachCopyOutOfReachIsNamedWithItsLastDay() {
        assumeTrue(backend == Backend.BIGQUERY);
        rig.bigQuery.createDataset("copies", "US");
        rig.restart("backup: {snapshot: {dataset: copies, retention: 30d}}");
        rig.merge(ANNA);

        assertThat(String.join("\n", erasing.erase("{'id':41}").outOfReach()))
                .contains(
                        "time travel: until 2026-03-17 at the latest, and its fail-safe until 2026-03-24",
                        "the snapshots in copies: until 2026-04-09",
                        "Pub/Sub retains: until 2026-03-17 by default, and 2026-04-10");
    }

    @Test
    void aTableThatSyncNumbersIsErasedByAColumn() {
        rig.merge(
                insert(1, "{'_row_number':1,'user':41,'v':'anna-first'}").keyedBy("_row_number"),
                insert(2, "{'_row_number':2,'user':42,'v':'bob'}").keyedBy("_row_number"));

        assertThatThrownBy(() -> erasing.erase("{'_row_number':1}"))
                .hasMessageContaining("must name columns among [user, v]");
        erasing.erase("{'user':41}");

        assertThat(erasing.placesWith("anna-")).isEmpty();
        assertThat(rig.current("v")).containsExactly("bob");
    }

    @Test
    void anotherDatabasesRecordsAreErasedOnlyFromItsOwnTable() {
        String other = insert(1, "{'id':41,'v':'of-crm'}").toString().replace("\"shop\"", "\"crm\"");
        rig.send(ANNA_AGAIN, other);

        erasing.erase("{'id':41}");
        assertThat(rig.letters()).singleElement().asString().contains("of-crm");
        assertThat(rig.send(other).deadLetters()).isOne();

        rig.restart("tables: {crm.public.t: {dataset: crm}}");
        rig.merge(other);
        erasing.run(erasing.prepare("crm.public_t", "{'id':41}"));
        assertThat(rig.letters()).isEmpty();
    }

    @Test
    void aMigrationToolsCopyAndAFormerNameWithOtherSettingsLoseThem() {
        rig.restart("tables: {t: {mask: [pin]}}");
        String anna = "{'id':41,'pin':1,'v':'anna-first'}";
        rig.merge(new Binlog()
                .insert(anna)
                .ddl("RENAME TABLE t TO u")
                .in("u")
                .insert(anna)
                .in("_u_gho")
                .insert(anna)
                .events()
                .toArray());

        erasing.run(erasing.prepare("public_u", "{'id':41}"));

        assertThat(erasing.placesWith("anna-")).isEmpty();
    }

    @Test
    void anEarlierVersionsHistoryIsFoundWhenItsLogNoLongerHasTheKey() {
        rig.tables("history: all");
        rig.merge(insert(1, "{'id':41,'code':'a','v':'anna-first'}"), insert(2, "{'id':42,'code':'b','v':'bob'}"));
        Migration migration = new Migration(
                rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t");
        migration.start(new Migration.Changes(Map.of(), Map.of(), List.of(), List.of("code")));
        migration.cutover(false);
        new Commands(rig).tamper("DELETE FROM <log> WHERE id = 41");

        erasing.erase("{'code':'a'}");

        assertThat(erasing.placesWith("anna-")).isEmpty();
    }

    @Test
    void aKeyThatWasStoredBeforeItWasHashedIsErasedInBothSpellings() {
        rig.tables("key: [mail]");
        rig.merge(insert(1, "{'mail':'anna@x','v':'anna-first'}"));
        rig.tables("key: [mail], hash: [mail]");
        rig.merge(update(2, "{'mail':'anna@x','v':'anna-second'}"));
        assertThatThrownBy(erasing::mask).hasMessageContaining("load the table afresh");

        assertThat(erasing.erase("{'mail':'anna@x'}").keys()).isOne();

        assertThat(erasing.placesWith("anna")).isEmpty();
    }

    @Test
    void changesOfALiveSourceThatWereStillOnTheirWayStayOut() {
        Clock clock = backend == Backend.DUCKDB ? Clock.systemUTC() : rig.clock;
        long now = clock.instant().getEpochSecond() - Event.START / 1000;
        rig.merge(
                insert(1, "{'id':41,'v':'anna-first'}").at(now - 60),
                insert(2, "{'id':42,'v':'bob'}").at(now - 60));

        erasing.run(new KeyErasure(
                rig.warehouse(),
                rig.sinkwell().settings(),
                rig.sinkwell().maintenance(),
                clock,
                "public_t",
                new KeyInput(List.of("{\"id\":41}"), null, List.of())));
        rig.merge(
                update(3, "{'id':41,'v':'anna-second'}").at(now - 30),
                update(4, "{'id':42,'v':'bob-second'}").at(now - 30));

        assertThat(erasing.placesWith("anna-")).isEmpty();
        rig.merge(insert(5, "{'id':41,'v':'returned'}").at(clock.instant().getEpochSecond() - Event.START / 1000));
        assertThat(rig.current("v")).containsExactly("bob-second", "returned");
    }
}
