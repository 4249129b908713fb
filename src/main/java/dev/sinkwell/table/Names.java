package dev.sinkwell.table;

import com.google.common.base.CharMatcher;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.value.ColumnNames;
import dev.sinkwell.warehouse.sql.TableId;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of everything that belongs to one version of a replicated table. They are a promise to users.
 *
 * @param base with its dataset, as {@link TableId} spells it
 * @param aliased whether the base name is a view of whichever version is served, so that the first needs another
 */
public record Names(String base, int version, boolean aliased) {
    private static final String LOG = "__changes";
    private static final String DELETES = "__deletes";
    private static final int LONGEST = 200;
    private static final Pattern RESERVED = Pattern.compile("(?i)_cdc_.*|.*__(changes|latest|history|as_of|v\\d+)|");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}(_?)");
    private static final Pattern VERSIONED = Pattern.compile("(.+)__v([1-9]\\d{0,3})");

    public static Names of(Settings settings, SourceTable source) {
        return of(settings.table(source), source);
    }

    /** Fills in the settings {@code dataset} and {@code table-name}. */
    static Names of(TableSettings settings, SourceTable source) {
        String filled = fill(settings.tableName(), source);
        String name = ColumnNames.shortened(filled.replaceAll("[^\\p{L}\\p{M}\\p{N}_ -]", "_"), filled, LONGEST);

        TableId table = new TableId(
                settings.datasetCalled(dataset(settings.dataset(), source)),
                RESERVED.matcher(name).matches() ? "source_" + name + "_" : name);
        return new Names(table.toString(), 1, false);
    }

    /** A dataset's name is ASCII, so a hash keeps names in other scripts apart. One that starts with _ would be hidden. */
    static String dataset(String template, SourceTable source) {
        String filled = fill(template, source);
        String plain = filled.replaceAll("\\W", "_")
                + (CharMatcher.ascii().matchesAllOf(filled) ? "" : ColumnNames.tag(filled));
        return ColumnNames.shortened(plain.startsWith("_") ? "source" + plain : plain, filled, LONGEST);
    }

    /** A part that the source lacks takes its underscore with it. */
    private static String fill(String template, SourceTable source) {
        Map<String, String> parts = Map.of(
                "server",
                source.server(),
                "database",
                source.database(),
                "schema",
                source.schema(),
                "table",
                source.table());
        return PLACEHOLDER.matcher(template).replaceAll(placeholder -> {
            String part = parts.getOrDefault(placeholder.group(1), "");
            return part.isEmpty() ? "" : Matcher.quoteReplacement(part + placeholder.group(2));
        });
    }

    /** The names that go with a current table's. */
    public static Names ofTable(String table) {
        Matcher versioned = VERSIONED.matcher(table);
        return versioned.matches()
                ? new Names(versioned.group(1), Integer.parseInt(versioned.group(2)), true)
                : new Names(table, 1, false);
    }

    /** The table whose log has this name, if it is a log's. */
    public static Optional<Names> ofLog(String name) {
        return name.endsWith(LOG)
                ? Optional.of(ofTable(name.substring(0, name.length() - LOG.length())))
                : Optional.empty();
    }

    public Names version(int other) {
        return new Names(base, other, true);
    }

    /** The names that readers use, whichever version stands behind them. */
    public Names publicNames() {
        return new Names(base, 1, false);
    }

    /** These names, as the table's mapping has them. */
    public Names in(Mapping mapping) {
        return version > 1 || mapping.lineage().serving() > 0 ? version(version) : publicNames();
    }

    public String table() {
        return aliased ? base + "__v" + version : base;
    }

    public String latest() {
        return table() + "__latest";
    }

    public String history() {
        return table() + "__history";
    }

    public String deletes() {
        return table() + DELETES;
    }

    /** Whether a source's table has a name of the kind that {@link #deletes} gives. Format 1 did not reserve those. */
    public boolean isNamedLikeDeletes() {
        return table().endsWith(DELETES);
    }

    /** A function's name takes fewer characters than a table's, and the hash keeps {@code a-b} apart from {@code a_b}. */
    public String asOf() {
        TableId table = TableId.of(table());
        String plain = table.name().replaceAll("\\W", "_");
        return table.sibling((plain.equals(table.name()) ? plain : plain + ColumnNames.tag(table.name())) + "__as_of");
    }

    public String log() {
        return stem() + LOG;
    }

    public String versions() {
        return own("versions");
    }

    public String tombstones() {
        return own("tombstones");
    }

    public String declaredColumns() {
        return own("columns");
    }

    public String comments() {
        return own("comments");
    }

    public String state() {
        return own("state");
    }

    /** Counted from 1. */
    public String erasedKeys(int number) {
        return own("erased_" + number);
    }

    public String backups() {
        return own("backups");
    }

    private String own(String kind) {
        TableId stem = TableId.of(stem());
        return stem.sibling("_cdc_" + kind + "_" + stem.name());
    }

    /** A migration moves only what readers see: a log cannot be renamed while it is streamed to. */
    private String stem() {
        return version == 1 ? base : table();
    }
}
