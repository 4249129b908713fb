package dev.sinkwell.table;

import com.google.common.collect.Sets;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChanges;
import dev.sinkwell.table.schema.TableChange;
import java.util.Set;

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

    private TableSettings after(
            SourceTable source,
            TableSettings configured,
            SchemaChanges changes,
            Catalog catalog,
            Set<SourceTable> passed) {
        TableSettings table = configured.following(changes.aliases());
        for (SchemaChange rename : changes.of(SchemaChange.Action.HIDES_LIKE)) {
            SourceTable former = source.sibling(rename.column(), rename.detail());
            if (passed.add(former)) {
                SchemaChanges its = catalog.knownSchemaChanges(Names.of(settings, former));
                table = table.hidingLike(after(former, configured(former, 1), its, catalog, passed));
            }
        }
        return table;
    }
}
