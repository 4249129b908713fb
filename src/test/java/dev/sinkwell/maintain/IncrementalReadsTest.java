package dev.sinkwell.maintain;

import static dev.sinkwell.events.Event.UNCHANGED;
import static dev.sinkwell.events.Event.delete;
import static dev.sinkwell.events.Event.insert;
import static dev.sinkwell.events.Event.snapshot;
import static dev.sinkwell.events.Event.truncate;
import static dev.sinkwell.events.Event.update;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.erase.Erasing;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.value.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code _cdc_merged_at} and {@code <t>__deletes}, as a reader that keeps a copy of the table uses them. */
class IncrementalReadsTest extends OnBothWarehouses {
    /** By key: the row's stamp, and its value. */
    private final Map<String, String[]> copy = new TreeMap<>();

    @Test
    void aLateChangeStampsWhatItFillsInOrClosesAndARepeatStampsNothing() {
        rig.tables("history: all");
        Event first = insert(1, "{'id':1,'v':'a'}");
        rig.merge(
                first,
                update(5, "{'id':2,'v':" + UNCHANGED + "}"),
                insert(6, "{'id':3,'v':'c'}"),
                update(9, "{'id':3,'v':'e'}"));
        long seen = newest("public_t");

        rig.merge(first, insert(2, "{'id':2,'v':'b'}"), update(7, "{'id':3,'v':'d'}"));

        assertThat(since(seen, "public_t", "id, v")).containsExactly("2|b");
        assertThat(since(seen, "public_t__history", "id, v, _cdc_op"))
                .containsExactly("2|b|c", "2|b|u", "3|c|c", "3|d|u");

        seen = newest("public_t");
        rig.maintain(Mode.FULL);
        assertThat(since(seen, "public_t", "id")).isEmpty();
        assertThat(since(seen, "public_t__history", "id")).isEmpty();
    }

    @Test
    void theDeletesAreTheKeysThatAreGoneNowWithTheTimeOfTheirMerge() {
        rig.merge(insert(1, "{'id':1}"), insert(2, "{'id':2}"), insert(9, "{'id':3}"), delete(3, "{'id':5}"));
        long seen = newest("public_t");

        rig.merge(delete(4, "{'id':1}"), update(5, "{'id':4}").before("{'id':2}"), delete(6, "{'id':3}"));

        assertThat(since(seen, "public_t__deletes", "id, _cdc_op")).containsExactly("1|d", "2|d");
        rig.merge(insert(10, "{'id':1}"));
        assertThat(rig.rows("public_t__deletes", "id")).containsExactly("2", "5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hard", "soft"})
    void aCopyFollowsDeletesAndATruncate(String deletes) {
        rig.tables("deletes: " + deletes);
        rig.merge(insert(1, "{'id':1,'v':'a'}"), insert(2, "{'id':2,'v':'b'}"), insert(8, "{'id':3,'v':'c'}"));
        assertThat(refreshed()).containsExactly("1|a", "2|b", "3|c");

        rig.merge(delete(3, "{'id':1}"));
        assertThat(refreshed()).containsExactly("2|b", "3|c");

        rig.merge(truncate(5));
        assertThat(refreshed()).containsExactly("3|c");

        long seen = newest("public_t");
        rig.merge(truncate(5));
        assertThat(since(seen, "public_t", "id")).isEmpty();
        assertThat(since(seen, "public_t__deletes", "id")).isEmpty();
    }

    @Test
    void aCopyLosesTheRowsThatASnapshotLacks() {
        rig.merge(insert(1, "{'id':1,'v':'a'}"), insert(2, "{'id':2,'v':'b'}"), insert(3, "{'id':3,'v':'c'}"));
        refreshed();

        rig.merge(
                snapshot(100, "{'id':1,'v':'a'}"),
                snapshot(100, "{'id':2,'v':'b'}").toString().replace("\"true\"", "\"last\""));
        rig.clock.advance(Duration.ofHours(1));
        rig.maintain();

        assertThat(refreshed()).containsExactly("1|a", "2|b");
        assertThat(rig.rows("public_t__deletes", "id", "_cdc_op")).contains("3|d");
    }

    @Test
    void aDefaultThatFillsOldRowsStampsThemAndTheirVersions() {
        rig.tables("history: changes");
        List<Object> events = new Binlog()
                .insert("{'id':1}")
                .ddl("ALTER TABLE t ADD v int NOT NULL DEFAULT 5")
                .insert("{'id':2,'v':6}")
                .events();
        rig.merge(events.get(0));
        long seen = newest("public_t");

        rig.merge(events.get(1), events.get(2));

        assertThat(since(seen, "public_t", "id, v")).containsExactly("1|5", "2|6");
        assertThat(since(seen, "public_t__history", "id, v"))
                .containsExactlyElementsOf(rig.rows("public_t__history", "id", "v"))
                .contains("1|5");
    }

    @Test
    void aCopyFollowsARebuildAndAMigrationBothWays() {
        rig.merge(insert(1, "{'id':1,'v':'07'}"), insert(2, "{'id':2,'v':'08'}"));
        new Commands(rig).tamper("UPDATE <t> SET id = 9 WHERE id = 2");
        assertThat(refreshed()).containsExactly("1|07", "9|08");

        new Commands(rig).rebuild();
        assertThat(refreshed()).containsExactly("1|07", "2|08");

        Migration migration = new Migration(
                rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t");
        migration.start(new Migration.Changes(Map.of("v", ColumnType.INT64), Map.of(), List.of(), List.of()));
        rig.merge(update(3, "{'id':2,'v':'09'}"));
        refreshed();
        rig.settle();
        migration.cutover(false);
        assertThat(refreshed()).containsExactly("1|7", "2|9");

        rig.settle();
        migration.rollback();
        assertThat(refreshed()).containsExactly("1|07", "2|09");
    }

    @Test
    void aCopyLosesWhatIsErasedOrMasked() {
        rig.merge(insert(1, "{'id':1,'v':'a'}"), insert(2, "{'id':2,'v':'b'}"));
        refreshed();

        new Erasing(rig).erase("{'id':1}");
        rig.maintain();
        assertThat(refreshed()).containsExactly("2|b");

        rig.tables("mask: [v]");
        new Erasing(rig).run(new Erasing(rig).mask());
        rig.maintain();
        assertThat(refreshed()).isEqualTo(rig.current("id", "v")).doesNotContain("2|b");
    }

    @Test
    void aLateEventIsStampedAfterThoseBeforeIt() {
        rig.tables("event-id: id, event-time: at");
        rig.merge("{'id':'a','at':'2026-03-02T00:00:00Z'}");
        long seen = newest("public_t");

        rig.merge("{'id':'a','at':'2026-03-02T00:00:00Z'}", "{'id':'b','at':'2026-03-01T00:00:00Z'}");

        assertThat(since(seen, "public_t", "id")).containsExactly("b");
    }

    @Test
    void theStampRisesWhereTheClockHasRunBackwards() {
        rig.merge(insert(1, "{'id':1}"));
        long seen = newest("public_t");
        rig.clock.advance(Duration.ofMinutes(-1));

        rig.send(insert(2, "{'id':2}"));
        rig.maintain(Mode.NOW);

        assertThat(since(seen, "public_t", "id")).containsExactly("2");
    }

    @Test
    void aSourceTableThatIsNamedLikeTheViewKeepsItsName() {
        rig.merge(insert(1, "{'id':1}"));
        rig.merge(insert(2, "{'id':2}").in("t__deletes"));

        assertThat(rig.tryToMaintain(Mode.NOW).tables())
                .allMatch(table -> table.error() == null)
                .flatMap(TableReport::notes)
                .containsExactly("there is no view of its deletes, since a table has the name public_t__deletes");
        assertThat(rig.rows("public_t__deletes", "id")).containsExactly("2");
    }

    /** What the example's incremental model does. */
    private List<String> refreshed() {
        for (String row : since(0, "public_t__deletes", "_cdc_op, id, " + stamp())) {
            String[] deleted = row.split("\\|", -1);
            copy.remove(deleted[1]);
            copy.values()
                    .removeIf(held -> deleted[0].equals("t") && Long.parseLong(held[0]) < Long.parseLong(deleted[2]));
        }
        long seen = copy.values().stream()
                .mapToLong(held -> Long.parseLong(held[0]))
                .max()
                .orElse(0);
        for (String row : since(seen, "public_t", stamp() + ", v, id, _cdc_deleted")) {
            String[] changed = row.split("\\|", -1);
            if (changed[3].equals("false")) {
                copy.put(changed[2], changed);
            }
        }
        return copy.values().stream().map(held -> held[2] + "|" + held[1]).toList();
    }

    private long newest(String table) {
        return Long.parseLong(since(0, table, "MAX(" + stamp() + ")").get(0));
    }

    private List<String> since(long micros, String table, String columns) {
        return rig.query("SELECT " + columns + " FROM "
                + rig.warehouse().dialect().table(table) + " WHERE " + stamp() + " > " + micros);
    }

    private String stamp() {
        return rig.warehouse().dialect().micros("_cdc_merged_at");
    }
}
