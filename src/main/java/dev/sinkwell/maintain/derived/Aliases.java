package dev.sinkwell.maintain.derived;

import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.sql.merge.Statements;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.Warehouse;

/** Keeps a migrated table's name, and those of its views, pointing at the version that is served. */
public final class Aliases {
    private Aliases() {}

    /** Each view changes in one step, so a reader sees one version or the other. */
    public static void point(Warehouse warehouse, Plan served) {
        Names names = served.names();
        Names readers = names.publicNames();
        Statements sql = new Statements(served, warehouse.dialect());
        warehouse.putView(readers.table(), sql.aliasView(served.settings().current() ? names.table() : names.latest()));
        warehouse.putView(readers.latest(), sql.aliasView(names.latest()));
        if (served.hasDeletes()) {
            DeletesView.put(warehouse, readers, sql.aliasView(names.deletes()));
        }
        if (served.hasHistory()) {
            warehouse.putView(readers.history(), sql.aliasView(names.history()));
        }
    }
}
