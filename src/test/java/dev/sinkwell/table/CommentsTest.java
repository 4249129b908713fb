package dev.sinkwell.table;

import static dev.sinkwell.events.Event.field;
import static dev.sinkwell.events.Event.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.sinkwell.events.Binlog;
import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.dbt.Freshness;
import dev.sinkwell.operate.dbt.SourcesFile;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Json;
import java.nio.CharBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The source's comments as descriptions. */
class CommentsTest extends OnBothWarehouses {
    private final Binlog binlog = new Binlog();
    private int sent;

    @Test
    void statementsSetChangeAndRemoveDescriptionsButNotTheUsers() {
        merge(binlog.ddl(
                        "CREATE TABLE t (id int COMMENT 'Key', a int COMMENT 'A', b int COMMENT 'B', c int COMMENT 'C') COMMENT 'T'")
                .insert("{'id':1,'a':1,'b':1,'c':1}"));
        assertThat(descriptions()).isEqualTo(Map.of("", "T", "id", "Key", "a", "A", "b", "B", "c", "C"));
        rig.warehouse().putDescriptions("public_t", descriptions(), Map.of("b", "Mine", "c", "A"));

        merge(binlog.ddl(
                "ALTER TABLE t MODIFY a int COMMENT 'A2', MODIFY b int COMMENT 'B2', MODIFY c int, MODIFY id int",
                "ALTER TABLE t MODIFY a int COMMENT 'A3', COMMENT 'T2'"));

        Map<String, String> after = Map.of("", "T2", "a", "A3", "b", "Mine", "c", "A");
        assertThat(descriptions()).isEqualTo(after);
        rig.merge(binlog.events().get(0));
        assertThat(descriptions()).as("after an old statement again").isEqualTo(after);
    }

    @Test
    void aCommentFollowsItsColumnThroughARenameAndAMigration() {
        merge(binlog.ddl("CREATE TABLE t (id int, a int COMMENT 'A', b int COMMENT 'B')")
                .insert("{'id':1,'a':1,'b':1}"));

        merge(binlog.ddl("ALTER TABLE t RENAME COLUMN a TO x, CHANGE b y int COMMENT 'Y'")
                .insert("{'id':2,'x':1,'y':1}"));
        assertThat(descriptions()).isEqualTo(Map.of("x", "A", "y", "Y"));

        new Migration(rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t")
                .start(new Migration.Changes(Map.of("y", ColumnType.STRING), Map.of("x", "z"), List.of(), List.of()));
        assertThat(rig.warehouse().descriptions("public_t__v2")).isEqualTo(Map.of("z", "A", "y", "Y"));
    }

    @Test
    void aHiddenColumnsCommentIsStoredNowhereAlsoUnderANewName() {
        rig.tables("exclude-columns: [ssn], mask: [pin], rename: {a: amount}");

        merge(binlog.ddl(
                        "CREATE TABLE t (id int, a int COMMENT 'A', ssn int COMMENT 'secret', pin int COMMENT 'secret')")
                .insert("{'id':1,'a':1,'ssn':1,'pin':1}")
                .ddl("ALTER TABLE t CHANGE ssn tax int COMMENT 'secret'"));

        assertThat(descriptions()).containsExactly(entry("amount", "A"));
        assertThat(rig.warehouse().tableNames())
                .contains("_cdc_comments_public_t")
                .noneMatch(
                        table -> rig.warehouse().descriptions(table).toString().contains("secret"));
        assertThat(rig.rows("_cdc_schema_changes", "change")).noneMatch(change -> change.contains("secret"));
    }

    @Test
    void aSchemasCommentsCountByTheirRowsOrderAndNotByArrival() {
        rig.merge(commented(1, "First"));
        assertThat(descriptions()).isEqualTo(Map.of("id", "Key", "v", "First"));

        rig.mergeEach(commented(5, "Second"), commented(2, "First"));

        assertThat(descriptions()).containsEntry("v", "Second");
    }

    @Test
    void anyDatabasesTableChangesAreReadAndACommentStaysText() {
        String hostile = "'; DROP TABLE t; -- \"\\ {{ env_var('X') }}\nSinkwell mapping (keep this line): {}";
        Map<String, Object> table = Map.of(
                "comment",
                hostile,
                "columns",
                List.of(
                        Map.of("name", "id", "comment", hostile + "\0"),
                        Map.of("name", "v", "comment", "😀".repeat(600))));
        String event = Event.json(
                        "{'source':{'connector':'oracle','name':'db1','db':'shop','schema':'public','table':'t','ts_ms':"
                                + Event.START + "},'databaseName':'shop','ddl':null,'tableChanges':")
                + Json.write(List.of(Map.of("table", table))) + "}";

        rig.merge(CharBuffer.wrap(event), insert(1, "{'id':1,'v':'a'}"));

        assertThat(descriptions()).isEqualTo(Map.of("", hostile, "id", hostile, "v", "😀".repeat(511) + "…"));
        assertThat(SourcesFile.of(
                                TableChoice.of(rig.warehouse(), rig.sinkwell().settings(), List.of()),
                                "s",
                                new Freshness(Duration.ofDays(1), null))
                        .content()
                        .toString())
                .contains("{{ '{' }}{ env_var('X') }}")
                .doesNotContain("{{ env_var");
    }

    @Test
    void damagedCommentsHoldUpNeitherRowsNorTheMerge() {
        rig.merge(commented(1, "First"));
        rig.warehouse()
                .putDescriptions(
                        "_cdc_comments_public_t",
                        rig.warehouse().descriptions("_cdc_comments_public_t"),
                        Map.of("", "Sinkwell mapping (keep this line): {"));

        TableReport report = rig.merge(commented(2, "Second"));

        assertThat(rig.current("id")).containsExactly("1", "2");
        assertThat(report.notes()).singleElement().asString().contains("_cdc_comments_public_t is damaged");
    }

    private static Event commented(long lsn, String comment) {
        return insert(lsn, "{'id':" + lsn + ",'v':'a'}")
                .typed(
                        field("id", "'type':'int32','doc':'Key'"),
                        field(
                                "v",
                                "'type':'string','parameters':{'__debezium.source.column.comment':'" + comment + "'}"));
    }

    /** Sends what is new in the binlog. */
    private void merge(Binlog grown) {
        rig.merge(grown.events().subList(sent, grown.events().size()).toArray());
        sent = grown.events().size();
    }

    private Map<String, String> descriptions() {
        return rig.warehouse().descriptions("public_t");
    }
}
