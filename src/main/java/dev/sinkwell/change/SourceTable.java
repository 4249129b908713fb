package dev.sinkwell.change;

import dev.sinkwell.value.Json;
import java.util.List;

/** A table as its source names it. A part that the source does not give is empty; MySQL's database is its schema. */
public record SourceTable(String server, String database, String schema, String table) {

    public static SourceTable named(String table) {
        return new SourceTable("", "", "", table);
    }

    public boolean mayBeMySql() {
        return !database.isEmpty() && database.equals(schema);
    }

    /** Another table of the same source. */
    public SourceTable sibling(String otherSchema, String otherTable) {
        return new SourceTable(server, mayBeMySql() ? otherSchema : database, otherSchema, otherTable);
    }

    /** {@code schema.table}, or the bare name where there is no schema. */
    public String qualified() {
        return schema.isEmpty() ? table : schema + "." + table;
    }

    /** As {@code _cdc_source} holds it. */
    public String asJson() {
        return Json.write(List.of(server, database, schema, table));
    }

    @Override
    public String toString() {
        return server.isEmpty() && database.isEmpty()
                ? qualified()
                : qualified() + " (server " + server + ", database " + database + ")";
    }
}
