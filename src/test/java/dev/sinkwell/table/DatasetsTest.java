package dev.sinkwell.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sinkwell.events.Event;
import dev.sinkwell.maintain.Rebuild;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.status.TableStatus;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Commands;
import dev.sinkwell.rig.OnBothWarehouses;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DatasetsTest extends OnBothWarehouses {
    static final Pattern ADVICE = Pattern.compile("set (tables: \\{.*}) and replay");

    @Test
    void eachDatabaseGetsADatasetThatEveryCommandFinds() {
        rig.tables("dataset: 'raw_{database}', history: all");
        Commands commands = new Commands(rig);
        rig.merge(Event.insert(1, "{'id':1,'v':7}"), inDatabase("real-estate", Event.insert(2, "{'id':1,'v':'b'}")));
        // Maintenance is another instance, and learns of the datasets from the warehouse.
        rig.tables("dataset: 'raw_{database}', history: all");
        rig.merge(
                Event.update(3, "{'id':1,'v':2.5,'n':1}"),
                Event.insert(4, "{'id':2,'v':8.5}"),
                Event.delete(5, "{'id':2}"));

        assertThat(rig.rows("raw_shop.public_t", "id", "v")).containsExactly("1|2.5");
        assertThat(rig.rows("raw_shop.public_t__history", "id")).containsExactly("1", "1", "2");
        assertThat(rig.rows("raw_real_estate.public_t__latest", "id", "v")).containsExactly("1|b");
        assertThat(rig.query("SELECT v FROM " + rig.warehouse().dialect().table("raw_real_estate.public_t__as_of")
                        + "(TIMESTAMP '2030-01-01 00:00:00')"))
                .containsExactly("b");
        assertThat(rig.warehouse().tableNames()).noneMatch(name -> name.contains("public_t"));
        assertThat(commands.status())
                .extracting(TableStatus::table)
                .containsExactly("raw_real_estate.public_t", "raw_shop.public_t");
        assertThat(commands.faults()).isEmpty();

        rig.query("DELETE FROM " + rig.warehouse().dialect().table("raw_shop.public_t") + " WHERE TRUE");
        assertThat(commands.rebuild("raw_shop.public_t", Rebuild.Scope.EVERYTHING)
                        .error())
                .isNull();
        assertThat(rig.rows("raw_shop.public_t", "id", "v")).containsExactly("1|2.5");
    }

    @Test
    void aDatasetForEachSchemaLeavesTheSchemaOutOfTheTablesName() {
        rig.tables("dataset: '{schema}', key: [id]");

        rig.merge(Event.insert(1, "{'id':1}"), "{'id':2}");

        assertThat(rig.rows("public.t", "id")).containsExactly("1");
        assertThat(rig.current("id")).as("a plain record has no schema").containsExactly("2");
    }

    @Test
    void namingTheWarehousesOwnDatasetChangesNothing() {
        rig.merge(Event.insert(1, "{'id':1}"));
        rig.tables("dataset: " + (rig.bigQuery == null ? "main" : "cdc"));

        rig.send(Event.insert(2, "{'id':2}"));

        assertThat(rig.tryToMaintain(Mode.NOW).tables())
                .extracting(TableReport::table)
                .containsExactly("public_t");
        assertThat(rig.current("id")).containsExactly("1", "2");
    }

    @Test
    void aDatasetMayBeNamedLikeOneOfDuckDbsCatalogs() {
        rig.tables("dataset: '{database}'");

        rig.merge(
                inDatabase("warehouse", Event.insert(1, "{'id':1}")), inDatabase("temp", Event.insert(2, "{'id':2}")));

        String prefix = backend == Backend.DUCKDB ? "source_" : "";
        assertThat(rig.rows(prefix + "warehouse.public_t", "id")).containsExactly("1");
        assertThat(rig.rows(prefix + "temp.public_t__latest", "id")).containsExactly("2");
    }

    @Test
    void theSettingThatAClashNamesPartsTwoDatabases() {
        String other = inDatabase("crm", Event.insert(2, "{'id':1,'v':'crm'}"));
        assertThat(rig.send(Event.insert(1, "{'id':1,'v':'shop'}"), other).deadLetters())
                .isOne();
        Matcher advice = ADVICE.matcher(rig.letters().get(0).replace("\\\"", "\""));
        assertThat(advice.find()).isTrue();
        assertThat(advice.group(1)).isEqualTo("tables: {\"crm.public.t\": {dataset: \"{database}\"}}");

        rig.restart(advice.group(1));
        rig.merge(other, Event.insert(3, "{'id':2,'v':'shop'}"));

        assertThat(rig.current("id", "v")).containsExactly("1|shop", "2|shop");
        assertThat(rig.rows("crm.public_t", "id", "v")).containsExactly("1|crm");
    }

    private static String inDatabase(String database, Event event) {
        return event.toString().replace("\"db\":\"shop\"", "\"db\":\"" + database + "\"");
    }

    @Test
    void aDatasetIsMadeBesideTheWarehousesOwnAndOneElsewhereIsRefused() {
        assumeTrue(backend == Backend.BIGQUERY);
        rig.bigQuery.createDataset("cdc", "EU");
        rig.bigQuery.createDataset("far", "US");
        rig.tables("dataset: '{database}'");

        rig.merge(Event.insert(1, "{'id':1}"));

        assertThat(rig.bigQuery.dataset("shop").getLocation()).isEqualTo("EU");
        assertThatThrownBy(() -> rig.send(inDatabase("far", Event.insert(2, "{'id':1}"))))
                .hasMessageContaining("dataset far is in US, but must be in EU like cdc");
    }

    @Test
    void aSnapshotIsNamedAfterItsTablesDataset() {
        assumeTrue(backend == Backend.BIGQUERY);
        rig.bigQuery.createDataset("copies", "US");
        rig.restart("backup: {snapshot: {dataset: copies}}, defaults: {dataset: real_estate}");

        rig.merge(Event.insert(1, "{'id':1}"));

        assertThat(rig.warehouse().tableNames("copies"))
                .anyMatch(name -> name.matches("copies.real_estate_public_t_\\w+_current"));
        assertThat(rig.warehouse().tableNames("real_estate")).contains("real_estate._cdc_backups_public_t");
    }

    @Test
    void datasetsThatDifferInLetterCaseKeepTheirColumnsTypes() {
        rig.tables("dataset: '{database}', types: {n: BIGNUMERIC}");
        rig.merge(inDatabase("Shop", Event.insert(1, "{'id':1}").in("u")), Event.insert(2, "{'id':1,'n':1.5}"));
        rig.tables("dataset: '{database}', types: {n: BIGNUMERIC}");

        rig.merge(Event.insert(3, "{'id':2,'n':2.5}"));

        assertThat(rig.rows("shop.public_t", "n")).containsExactly("1.5", "2.5");
    }
}
