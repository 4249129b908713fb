package dev.sinkwell.table;

import dev.sinkwell.warehouse.Warehouse;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns that statements gave a table before its first row, where some are hidden. */
public final class DeclaredColumns {
    private final SharedValues<List<String>> declared;

    public DeclaredColumns(Warehouse warehouse) {
        declared = new SharedValues<>(warehouse, List.of(), json -> MappingText.texts(json.get("columns")));
    }

    public List<String> of(Names names) {
        return declared.read(names.declaredColumns()).orElse(List.of());
    }

    public void add(Names names, Collection<String> columns) {
        declared.update(
                names.declaredColumns(),
                known -> Stream.concat(known.stream(), columns.stream())
                        .distinct()
                        .toList(),
                all -> Map.of("columns", all));
    }
}
