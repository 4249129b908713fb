package dev.sinkwell.maintain.derived;

import dev.sinkwell.remote.StoreException;
import dev.sinkwell.table.Names;
import dev.sinkwell.warehouse.Warehouse;
import java.util.Optional;

/** Makes {@code <t>__deletes}, unless a table has that name. A source's table may, and then goes first. */
final class DeletesView {
    private DeletesView() {}

    /** Returns a note if the view gave way. */
    static Optional<String> put(Warehouse warehouse, Names names, String query) {
        try {
            warehouse.putView(names.deletes(), query);
            return Optional.empty();
        } catch (StoreException e) {
            if (warehouse.describe(names.deletes()).isEmpty()) {
                throw e;
            }
            return Optional.of("there is no view of its deletes, since a table has the name " + names.deletes());
        }
    }
}
