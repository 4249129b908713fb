package dev.sinkwell.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Transport;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.telemetry.Counts;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** By default, Debezium's flattening sends a delete only as a tombstone, which has no table, time or position. */
class FlattenedDeletesTest extends OnBothWarehouses {
    private static final String TOPIC = "db.public.t";
    private static final String ALL = "op,table,db,source_ts_ms,lsn";
    private static final long DAY = 86_400;

    private static final String DELETE_EVENT =
            "{'before':{'id':1},'op':'d','source':{'connector':'postgresql','name':'db1','schema':'public','table':'t','lsn':5}}";

    private int published;
    private String fields = ALL;
    private String settings = "history: all, cleanup: {after: 0s}";

    @ParameterizedTest
    @ValueSource(strings = {"op", "op,table,db", "op,source_ts_ms", "lsn", "table,source_ts_ms", ALL})
    void aTombstoneDeletesWhatWasSentBeforeItAndNothingElse(String added) {
        fields = added;
        String table = added.contains("table") ? "public_t" : "db_public_t";
        mergeElsewhere(row(0, 1), row(1, 2));
        mergeElsewhere(tombstone(2, 1), tombstone(3, 2), row(4, 2));

        assertThat(rig.rows(table, "id", "v")).containsExactly("2|4");
        assertThat(rig.warehouse().tableNames())
                .filteredOn(name -> name.endsWith("__changes"))
                .containsExactly(table + "__changes");
        assertThat(rig.maintain().doubts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0123456", "6543210", "2051463", "5213640"})
    void theOrderOfArrivalDoesNotMatter(String order) {
        List<String> sent =
                List.of(row(0, 1), row(1, 1), tombstone(2, 1), row(3, 1), row(4, 2), tombstone(5, 2), tombstone(6, 3));
        settings = "history: all, deletes: " + (order.startsWith("5") ? "soft" : "hard");
        order.chars().forEach(digit -> mergeElsewhere(sent.get(digit - '0')));
        mergeElsewhere(row(1, 1), row(4, 2));

        assertThat(rig.current("id", "v", "_cdc_deleted"))
                .filteredOn(row -> row.endsWith("false"))
                .containsExactly("1|3|false");
        assertThat(rig.history("id", "v")).containsExactly("1|0|0|1", "1|1|1|2", "1|3|3|NULL", "2|4|4|5");
    }

    @Test
    void latestShowsTheDeleteBeforeAMerge() {
        mergeElsewhere(row(0, 1), row(1, 2));
        send(tombstone(2, 1), tombstone(3, 2), row(4, 2));

        assertThat(rig.latest("id", "v")).containsExactly("2|4");
    }

    @Test
    void aTombstoneThatIsSentLateDoesNotDelayTheNextVersion() {
        mergeElsewhere(row(0, 1), line(0, 1, 500, 1, null), line(0, 2, 500, 1, value(2, 1)));

        assertThat(rig.history("v")).containsExactly("0|0|2", "2|2|NULL");
    }

    @Test
    void timeDecidesWhereOffsetsDoNotCompare() {
        mergeElsewhere(line(0, 900, 1, 1, value(1, 1)), line(0, 901, 2, 2, value(2, 2)), line(0, 902, 3, 2, null));
        // The topic gains a partition, and later is made again.
        mergeElsewhere(line(1, 0, 100, 1, null), line(0, 0, 2 * DAY, 2, value(2 * DAY, 2)));

        assertThat(rig.current("id")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hash: [id]"})
    void aTombstoneThatOvertakesAPlainTableOutlivesItsInstance(String hiding) {
        settings = hiding;
        mergeElsewhere(tombstone(2, 1));
        mergeElsewhere(line(0, 0, 0, 1, "{'id':1,'v':1}"), line(0, 1, 1, 2, "{'id':2,'v':2}"));

        assertThat(rig.rows("db_public_t", "v")).containsExactly("2");
        assertThat(rig.letters()).isEmpty();
    }

    @Test
    void aTopicWithAShortNameGetsNoTableOfItsOwn() {
        mergeElsewhere(tombstone(2, 1).replace(TOPIC, "rerouted"));
        mergeElsewhere(row(0, 1).replace(TOPIC, "rerouted"), row(1, 2).replace(TOPIC, "rerouted"));

        assertThat(rig.rows("shop_t", "id")).containsExactly("2");
        assertThat(rig.warehouse().tableNames()).noneMatch(name -> name.contains("rerouted"));
    }

    @Test
    void onPubSubTheKeysSchemaNamesTheTableAndThePublishTimeOrders() {
        Message first = published("t", value(0, 1), true);
        Message other = published("u", value(1, 1).replace("'t'", "'u'"), true);
        Message delete = published("t", "", true);
        Stream.of(delete, other, first).forEach(this::mergeElsewhere);

        assertThat(rig.rows("shop_t", "id")).isEmpty();
        assertThat(rig.rows("shop_u", "id")).containsExactly("1");
        assertThat(rig.maintain().doubts()).isEmpty();
    }

    @Test
    void aTombstoneThatNothingOrdersIsADoubt() {
        mergeElsewhere(published("t", value(0, 1), false));
        mergeElsewhere(published("t", "", false));

        assertThat(rig.maintain().doubts())
                .singleElement()
                .satisfies(doubt -> assertThat(doubt.cure()).contains("delete.tombstone.handling.mode=rewrite"));
    }

    @Test
    void aTombstoneThatFitsTwoTablesDeletesInNeitherAndIsADoubt() {
        mergeElsewhere(row(0, 1), line(0, 1, 1, 1, value(1, 1).replace("'t'", "'u'")));
        mergeElsewhere(tombstone(2, 1));

        assertThat(rig.current("id")).containsExactly("1");
        assertThat(rig.tryToMaintain(Mode.DUE).tables())
                .allMatch(table -> table.doubts().size() == 1);
    }

    @Test
    void tombstonesThatFollowDeleteEventsStopBeingKept() {
        send(tombstone(2, 1));
        send(Event.delete(1, "{'id':1}").toString().replace("db1.public.t", TOPIC));
        List<?> before = definitions();
        rig.tables("");

        assertThat(send(tombstone(3, 2)).skipped()).isEqualTo(1);
        assertThat(definitions()).isEqualTo(before);
    }

    @Test
    void aChangeEventsTombstoneDeletesNoFlattenedRowOfItsSubscription() {
        rig.send(withBareKey(value(0, 1).replace("'t'", "'u'"), Map.of()));
        rig.send(withBareKey(DELETE_EVENT, Map.of()));
        rig.send(withBareKey("", Map.of()));
        mergeElsewhere(withBareKey("", Map.of()));

        assertThat(rig.rows("shop_u", "id")).containsExactly("1");
        assertThat(rig.tryToMaintain(Mode.DUE).tables())
                .flatExtracting(TableReport::doubts)
                .extracting(Doubt::table)
                .containsExactly("shop_u");
    }

    @Test
    void aTombstoneThatNamesItsTableWaitsForItAlsoBesideChangeEvents() {
        Message row = withBareKey("{'id':1}", Map.of("table", "p"));
        Message delete = withBareKey("", Map.of("table", "p"));
        rig.send(withBareKey(DELETE_EVENT, Map.of()));
        rig.send(delete);
        mergeElsewhere(row);

        assertThat(rig.rows("p", "id")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t-u", "u-t"})
    void aTombstoneThatOvertookASecondTableBecomesADoubtOfBoth(String order) {
        order.chars()
                .forEach(table -> mergeElsewhere(withBareKey(
                        table == '-' ? "" : value(0, 1).replace("'t'", "'" + (char) table + "'"), Map.of())));

        assertThat(doubtedTables()).containsExactlyInAnyOrder("shop_t", "shop_u");
    }

    @Test
    void aSecondTableOfAKafkaTopicPutsItsEarlierTombstonesInDoubt() {
        mergeElsewhere(row(0, 1), tombstone(1, 1));
        mergeElsewhere(line(0, 2, 2, 2, value(2, 2).replace("'t'", "'u'")));

        assertThat(doubtedTables()).containsExactlyInAnyOrder("public_t", "shop_u");
    }

    @Test
    void twoTablesOfATopicWithoutTombstonesAreNoDoubt() {
        mergeElsewhere(withBareKey(value(0, 1), Map.of()));
        mergeElsewhere(withBareKey(value(0, 1).replace("'t'", "'u'"), Map.of()));
        mergeElsewhere(withBareKey(DELETE_EVENT, Map.of()));

        assertThat(doubtedTables()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'op,table,db', shop_u", "op, changes"})
    void aTombstoneThatWasSkippedBesideChangeEventsBecomesADoubtOfTheRowThatItOvertook(String added, String table) {
        fields = added;
        Message row = withBareKey(value(0, 1).replace("'t'", "'u'"), Map.of());
        rig.send(withBareKey(DELETE_EVENT, Map.of()));
        rig.send(withBareKey("", Map.of()));
        mergeElsewhere(row);

        assertThat(doubtedTables()).containsExactly(table);
    }

    @Test
    void aTombstoneThatOvertookItsDeleteEventBecomesADoubtOfTheTableThatItDeletedIn() {
        mergeElsewhere(withBareKey(value(0, 1).replace("'t'", "'u'"), Map.of()));
        Message event = withBareKey(DELETE_EVENT, Map.of());
        mergeElsewhere(withBareKey("", Map.of()));
        mergeElsewhere(event);

        assertThat(doubtedTables()).containsExactly("shop_u");
    }

    private List<String> doubtedTables() {
        return rig.tryToMaintain(Mode.DUE).tables().stream()
                .flatMap(table -> table.doubts().stream())
                .map(Doubt::table)
                .toList();
    }

    private Message withBareKey(String value, Map<String, String> attributes) {
        Message message = rig.message(value);
        Transport transport = new Transport.PubSub(
                "changes", message.transport().id(), rig.clock.instant().plusMillis(++published), true);
        return new Message(message.body(), attributes, Message.keyOf("{\"id\":1}"), transport);
    }

    private List<?> definitions() {
        return rig.warehouse().tableNames().stream()
                .filter(name -> name.startsWith("_cdc_topic_"))
                .map(name -> rig.warehouse().describe(name))
                .toList();
    }

    private void mergeElsewhere(String... lines) {
        mergeElsewhere(message(lines));
    }

    /** Each message meets a new instance. */
    private void mergeElsewhere(Message message) {
        rig.tables(settings);
        assertThat(rig.send(message).deadLetters()).as("%s", rig.letters()).isZero();
        rig.settle();
        assertThat(rig.tryToMaintain(Mode.NOW).tables())
                .allSatisfy(table -> assertThat(table.error()).isNull());
    }

    private Counts send(String... lines) {
        return rig.send(message(lines));
    }

    private Message message(String... lines) {
        Message message = rig.message((Object[]) lines);
        return new Message(message.body(), Map.of(), null, message.transport());
    }

    private Message published(String table, String value, boolean timed) {
        String key = "{'schema':{'type':'struct','name':'db.public." + table + ".Key','fields':["
                + Event.field("id", "int64") + "]},'payload':{'id':1}}";
        Message message = rig.message(value);
        Transport transport =
                new Transport.PubSub("changes", message.transport().id(), rig.clock.instant(), timed);
        return new Message(message.body(), Map.of("key", Event.json(key)), null, transport);
    }

    private String row(long offset, int id) {
        return line(0, offset, offset, id, value(offset, id));
    }

    private static String tombstone(long offset, int id) {
        return line(0, offset, offset, id, null);
    }

    private String value(long second, int id) {
        Map<String, Object> added = Map.of(
                "op",
                "'u'",
                "table",
                "'t'",
                "db",
                "'shop'",
                "lsn",
                second + 1,
                "source_ts_ms",
                Event.START + second * 1000);
        return Stream.of(fields.split(","))
                .map(name -> ",'__" + name + "':" + added.get(name))
                .collect(Collectors.joining("", "{'id':" + id + ",'v':" + second, "}"));
    }

    private static String line(int partition, long offset, long second, int id, String value) {
        return "{'topic':'%s','partition':%d,'offset':%d,'ts':%d,'key':{'id':%d},'payload':%s}"
                .formatted(TOPIC, partition, offset, Event.START + second * 1000, id, value);
    }
}
