package dev.sinkwell.table;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.names.TableNames;
import dev.sinkwell.value.ColumnNames;
import dev.sinkwell.value.Json;
import java.util.List;

/** Two source tables that the settings give one table. */
public record TableClash(SourceTable owner, SourceTable newcomer, TableSettings settings) {
    /** Names a setting that moves the newcomer alone, so that no stored table is left behind. */
    public String describe() {
        TableNames ownerNames = new TableNames(owner);
        List<String> names = new TableNames(newcomer)
                .all().stream()
                        .filter(name -> name.contains(newcomer.qualified()))
                        .toList();
        String entries = names.stream()
                .filter(name -> !ownerNames.areMatchedBy(name))
                .findFirst()
                .map(name -> entry(name, partingSetting()))
                // An entry also holds for names that are spelled nearly so, unless they have one of their own.
                .orElseGet(() -> entry(names.get(0), partingSetting()) + ", "
                        + entry(owner.qualified(), "table-name: " + Json.write(settings.tableName())));
        return newcomer + " would get the table that holds " + owner + "; to part them, set tables: {" + entries
                + "} and replay, or give both one fixed table-name if they are one source";
    }

    private String partingSetting() {
        String taken = Names.dataset(settings.dataset(), newcomer);
        for (String dataset : List.of("{database}", "{server}", "{schema}")) {
            String theirs = Names.dataset(dataset, newcomer);
            if (!settings.datasetCalled(theirs).isEmpty()
                    && !theirs.equalsIgnoreCase(taken)
                    && !theirs.equalsIgnoreCase(Names.dataset(dataset, owner))) {
                return "dataset: " + Json.write(dataset);
            }
        }
        return "table-name: " + Json.write(settings.tableName() + ColumnNames.tag(newcomer.asJson()));
    }

    private static String entry(String table, String setting) {
        return Json.write(table) + ": {" + setting + "}";
    }
}
