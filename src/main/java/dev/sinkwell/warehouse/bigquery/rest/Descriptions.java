package dev.sinkwell.warehouse.bigquery.rest;

import com.google.api.services.bigquery.model.Table;
import com.google.common.base.Strings;
import java.util.HashMap;
import java.util.Map;

/** The descriptions of a table's fields by name, and its own under the empty name. */
final class Descriptions {
    private Descriptions() {}

    static Map<String, String> of(Table table) {
        Map<String, String> all = new HashMap<>();
        all.put("", Strings.nullToEmpty(table.getDescription()));
        Definitions.fields(table)
                .forEach(field -> all.put(field.getName(), Strings.nullToEmpty(field.getDescription())));
        all.values().removeIf(String::isEmpty);
        return all;
    }

    static Table patch(Table stored, Map<String, String> changed) {
        Definitions.fields(stored).stream()
                .filter(field -> changed.containsKey(field.getName()))
                .forEach(field -> field.setDescription(changed.get(field.getName())));
        return new Table().setSchema(stored.getSchema()).setDescription(changed.get(""));
    }
}
