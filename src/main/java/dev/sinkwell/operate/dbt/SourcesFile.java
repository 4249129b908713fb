package dev.sinkwell.operate.dbt;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A dbt project's {@code sources.yml}. */
public record SourcesFile(Map<String, Object> content) {
    /** A source for each dataset. A migrated table is listed once, under the names that readers use. */
    public static SourcesFile of(TableChoice choice, String name, Freshness freshness) {
        Plans plans = choice.plans();
        ListMultimap<String, Map<String, Object>> byDataset =
                MultimapBuilder.treeKeys().arrayListValues().build();
        Multimaps.index(choice.tables(), Names::base)
                .asMap()
                .forEach((base, versions) -> plans.read(new TableChoice(plans, List.copyOf(versions)).served())
                        .ifPresent(plan -> byDataset.putAll(
                                TableId.of(base).dataset(),
                                new SourceTables(plan, plans.catalog().warehouse(), freshness).entries())));
        if (byDataset.isEmpty()) {
            throw new SettingsException("there are no tables for dbt yet; load or sync some, and run maintain");
        }
        List<Map<String, Object>> sources = byDataset.keySet().stream()
                .map(dataset -> source(name, dataset, plans.settings(), List.copyOf(byDataset.get(dataset))))
                .toList();
        return new SourcesFile(ImmutableMap.of("version", 2, "sources", sources));
    }

    /** {@code dataset} is empty for the warehouse's own. Without a database, dbt takes that of its profile. */
    private static Map<String, Object> source(
            String name, String dataset, Settings settings, List<Map<String, Object>> tables) {
        Map<String, Object> source = new LinkedHashMap<>();
        source.put("name", Jinja.text(dataset.isEmpty() ? name : name + "_" + dataset));
        source.put("loader", "Sinkwell");
        String project = settings.isLocal() ? null : settings.bigQuery().project();
        if (project != null) {
            source.put("database", project);
        }
        source.put(
                "schema",
                !dataset.isEmpty()
                        ? dataset
                        : settings.isLocal() ? "main" : settings.bigQuery().dataset());
        source.put("quoting", ImmutableMap.of("schema", true, "identifier", true));
        source.put("tables", tables);
        return source;
    }

    public String yaml() {
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        style.setDereferenceAliases(true);
        style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        style.setIndicatorIndent(2);
        style.setIndentWithIndicator(true);
        style.setWidth(120);
        return "# Written by sinkwell dbt sources.\n" + new Yaml(style).dump(content);
    }
}
