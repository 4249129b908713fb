package dev.sinkwell.operate.dbt;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ImmutableMap;
import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.Warehouse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** A dbt project's {@code sources.yml}. */
public record SourcesFile(Map<String, Object> content) {
    /** A migrated table is listed once, under the names that readers use. */
    public static SourcesFile of(TableChoice choice, String name, Freshness freshness) {
        Warehouse warehouse = choice.plans().catalog().warehouse();
        List<Map<String, Object>> tables =
                choice.tables().stream()
                        .collect(groupingBy(Names::base, TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .flatMap(versions ->
                                choice.plans().read(new TableChoice(choice.plans(), versions).served()).stream())
                        .flatMap(plan -> new SourceTables(plan, warehouse, freshness).entries().stream())
                        .toList();
        if (tables.isEmpty()) {
            throw new SettingsException("there are no tables for dbt yet; load or sync some, and run maintain");
        }
        Map<String, Object> source = new LinkedHashMap<>();
        source.put("name", Jinja.text(name));
        source.put("loader", "Sinkwell");
        source.putAll(place(choice.plans().settings()));
        source.put("quoting", Map.of("identifier", true));
        source.put("tables", tables);
        return new SourcesFile(ImmutableMap.of("version", 2, "sources", List.of(source)));
    }

    /** Without a database, dbt takes that of its profile. */
    private static Map<String, String> place(Settings settings) {
        if (settings.isLocal()) {
            return Map.of("schema", "main");
        }
        BigQuerySettings bigQuery = settings.bigQuery();
        String project = bigQuery.project();
        return project == null
                ? Map.of("schema", bigQuery.dataset())
                : ImmutableMap.of("database", project, "schema", bigQuery.dataset());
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
