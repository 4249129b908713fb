package dev.sinkwell.operate.dbt;

import static dev.sinkwell.events.Event.insert;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import dev.sinkwell.events.Event;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.migrate.Migration;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.OnBothWarehouses;
import dev.sinkwell.value.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** The step {@code dbt} of CI gives such a file to dbt itself. */
class SourcesFileTest extends OnBothWarehouses {
    @Test
    void listsWhatReadersUseWithTestsThatFitEachKindOfTable() {
        rig.restart(
                "tables: {t: {history: all}, clicks: {event-id: id}, live: {current: false}, '2026': {table-name: '{table}', key: [id]}}");
        rig.merge(
                insert(1, "{'id':1,'no':2}").keyedBy("id", "no"),
                insert(2, "{'id':1}").in("clicks"),
                insert(3, "{'id':1}").in("live"),
                insert(4, "{'id':1}").in("2026"),
                insert(5, "{'id':1}").in("keyless").keyless());
        new Migration(rig.warehouse(), rig.sinkwell().settings(), rig.sinkwell().maintenance(), "public_t")
                .start(new Migration.Changes(Map.of("no", ColumnType.STRING), Map.of(), List.of(), List.of()));

        JsonNode source = sources().get(0);
        assertThat(source.get("schema").textValue()).isEqualTo(backend == Backend.BIGQUERY ? "cdc" : "main");
        Map<String, JsonNode> tables = Maps.uniqueIndex(
                source.get("tables"), table -> table.get("name").textValue());
        assertThat(tables.keySet())
                .containsExactly(
                        "2026",
                        "2026__deletes",
                        "public_clicks",
                        "public_live__latest",
                        "public_t",
                        "public_t__history",
                        "public_t__deletes");
        tables.forEach((name, table) -> assertThat(rig.rows(
                        name, table.get("columns").findValuesAsText("name").toArray(String[]::new)))
                .hasSize(name.endsWith("__deletes") ? 0 : 1));

        JsonNode history = tables.get("public_t__history");
        assertThat(history.get("config"))
                .hasToString(Event.json(
                        "{'loaded_at_field':'_cdc_merged_at','freshness':{'warn_after':{'count':2,'period':'minute'},"
                                + "'error_after':{'count':24,'period':'hour'}}}"));
        assertThat(rig.query("SELECT "
                        + history.at("/data_tests/0/unique/arguments/column_name")
                                .textValue() + " FROM "
                        + rig.warehouse().dialect().table("public_t__history") + " WHERE "
                        + history.at("/data_tests/0/unique/config/where").textValue()))
                .singleElement()
                .asString()
                .matches(".*1.*2.*");
        assertThat(history.get("columns").findValues("data_tests")).hasSize(2);
        assertThat(tables.get("2026").get("columns").findValues("data_tests"))
                .as("a named key may be NULL")
                .isEmpty();
        assertThat(tables.get("public_clicks").has("data_tests"))
                .as("an event's id may come again")
                .isFalse();
    }

    @Test
    void eachDatasetIsASourceWithItsDescriptions() {
        rig.restart("tables: {t: {dataset: sales}}");
        rig.merge(
                insert(1, "{'id':1}").typed(Event.field("id", "'type':'int32','doc':'no: #1'")),
                insert(2, "{'id':1}").in("u"));

        JsonNode other = sources().get(1);

        assertThat(Stream.of("/name", "/schema", "/tables/0/name", "/tables/0/columns/0/description")
                        .map(path -> other.at(path).textValue()))
                .containsExactly("shop_sales", "sales", "public_t", "no: #1");
    }

    private JsonNode sources() {
        String yaml = SourcesFile.of(
                        TableChoice.of(rig.warehouse(), rig.sinkwell().settings(), List.of()),
                        "shop",
                        new Freshness(Duration.ofSeconds(90), Duration.ofDays(1)))
                .yaml();
        return new ObjectMapper().<JsonNode>valueToTree(new Yaml().load(yaml)).get("sources");
    }
}
