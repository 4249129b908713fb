package dev.sinkwell.table;

import com.google.common.collect.Sets;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChanges;
import dev.sinkwell.table.schema.TableChange;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A table goes on hiding what it hid under its former names, and a migration tool's copy what its original hides. */
public record InheritedHiding(Settings settings) {
    /** A table's settings before any statement. */
    public TableSettings configured(SourceTable source, int version) {
        TableSettings table = settings.table(source, version);
        SourceTable original = TableChange.originalOf(source);
        return original == null ? table : table.hidingLike(settings.table(original));
    }

    /** The settings as renames of the table and of its columns leave them. */
    public TableSettings after(SourceTable source, TableSettings configured, SchemaChanges changes, Catalog catalog) {
        return after(source, configured, changes, catalog, Sets.newHashSet(source));
    }

    /** The statements of the table that this one is a migration tool's copy of, if it is one. */
    public SchemaChanges ofOriginal(SourceTable source, Catalog catalog) {
        SourceTable original = TableChange.originalOf(source);
        return original == null ? SchemaChanges.NONE : catalog.knownSchemaChanges(Names.of(settings, original));
    }

    private TableSettings after(
            SourceTable source,
            TableSettings configured,
            SchemaChanges changes,
            Catalog catalog,
            Set<SourceTable> passed) {
        TableSettings table = configured.following(changes.aliases());
        List<SourceTable> earlier = Stream.concat(
                        changes.of(SchemaChange.Action.HIDES_LIKE).stream()
                                .map(rename -> source.sibling(rename.column(), rename.detail())),
                        Stream.ofNullable(TableChange.originalOf(source)))
                .toList();
        for (SourceTable former : earlier) {
            if (passed.add(former)) {
                SchemaChanges its = catalog.knownSchemaChanges(Names.of(settings, former));
                table = table.hidingLike(after(former, configured(former, 1), its, catalog, passed));
            }
        }
        return table;
    }
}
