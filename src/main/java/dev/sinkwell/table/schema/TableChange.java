package dev.sinkwell.table.schema;

import dev.sinkwell.change.SourceTable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema change as an event has it, with the source table that it concerns. */
public record TableChange(SourceTable table, SchemaChange change) {
    private static final Pattern COPY = Pattern.compile("_(.+)_gho|_+(.+)_new");

    /** Null unless the table is named like the copy that gh-ost or pt-online-schema-change alters. */
    public static @Nullable SourceTable originalOf(SourceTable table) {
        Matcher copy = COPY.matcher(table.table());
        return copy.matches()
                ? new SourceTable(
                        table.server(), table.database(), table.schema(), copy.group(copy.group(1) != null ? 1 : 2))
                : null;
    }

    /** The names that those tools give their copy of the table, and the original once it is swapped out. */
    public static List<SourceTable> copiesOf(SourceTable table) {
        return Stream.of("_%s_gho", "_%s_del", "_%s_new", "__%s_new", "_%s_old")
                .map(name -> table.sibling(table.schema(), name.formatted(table.table())))
                .toList();
    }
}
