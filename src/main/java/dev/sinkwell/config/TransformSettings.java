package dev.sinkwell.config;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.names.ColumnAliases;
import dev.sinkwell.config.names.NamePatterns;
import dev.sinkwell.config.names.TableNames;
import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is done to one table's changes on their way. docs/transforms.md says what each setting does. */
public final class TransformSettings {
    private static final Key<NamePatterns> INCLUDE_TABLES = NamePatterns.key("include-tables", "table");
    private static final Key<NamePatterns> EXCLUDE_TABLES = NamePatterns.key("exclude-tables", "table");
    private static final Key<String> HASH_SECRET_VARIABLE = Key.text(
            "hash-secret-variable",
            "the name of an environment variable that does not start with SINKWELL_",
            "(?!SINKWELL_)[A-Za-z_]\\w*");

    private static final Key<NamePatterns> INCLUDE_COLUMNS = NamePatterns.key("include-columns", "column");
    private static final Key<NamePatterns> EXCLUDE_COLUMNS =
            NamePatterns.key("exclude-columns", "column").mergedBy(NamePatterns::plus);
    private static final Key<NamePatterns> MASK =
            NamePatterns.key("mask", "column").mergedBy(NamePatterns::plus);
    private static final Key<NamePatterns> HASH =
            NamePatterns.key("hash", "column").mergedBy(NamePatterns::plus);
    private static final Key<NamePatterns> CLEAR_COLUMNS = NamePatterns.key("clear-columns", "column");

    /** No setting: the hidden columns that an entry for this very table names, which its rows should therefore have. */
    private static final Key<NamePatterns> EXPECTED =
            NamePatterns.key("(expected)", "column").mergedBy(NamePatterns::plus);

    private static final Key<Map<String, String>> RENAME =
            new Key<>("rename", "source names with different new names, such as {cust_no: customer_id}", value -> {
                Map<String, String> names = texts(value);
                return names != null && Set.copyOf(names.values()).size() == names.size() ? names : null;
            });
    private static final Key<List<LookupSettings>> ENRICH = LookupSettings.key("enrich");
    private static final Key<Map<String, String>> COMPUTE = new Key<>(
            "compute",
            "column names with CEL expressions, such as {total: row.price * row.quantity}",
            TransformSettings::texts);
    private static final Key<String> FILTER =
            Key.text("filter", "a CEL expression such as row.status != 'draft'", "(?s).*\\S.*");

    /** No setting: what the source has renamed. */
    static final Key<ColumnAliases> ALIASES = new Key<>("(aliases)", "aliases", ColumnAliases.class::cast);

    static final List<Key<?>> TOP_LEVEL = List.of(INCLUDE_TABLES, EXCLUDE_TABLES, HASH_SECRET_VARIABLE);
    static final List<Key<?>> PER_TABLE =
            List.of(INCLUDE_COLUMNS, EXCLUDE_COLUMNS, MASK, HASH, CLEAR_COLUMNS, RENAME, ENRICH, COMPUTE, FILTER);

    /** A table's own list must not uncover what the defaults hide, so these add up where other settings override. */
    static final List<Key<NamePatterns>> CUMULATIVE = List.of(EXCLUDE_COLUMNS, MASK, HASH, EXPECTED);

    static final List<Key<NamePatterns>> HIDING = List.of(INCLUDE_COLUMNS, EXCLUDE_COLUMNS, MASK, HASH);

    /** What becomes of a column's values. */
    public enum Treatment {
        KEPT,
        HASHED,
        MASKED,
        EXCLUDED;

        /** Whether different values can no longer be told apart, so that the column can be no key. */
        public boolean erases() {
            return this == MASKED || this == EXCLUDED;
        }
    }

    private final Values values;

    TransformSettings(Values values) {
        this.values = values;
    }

    static Values expectingHiddenColumns(Values entry) {
        List<String> names = new TransformSettings(entry).hiddenNames();
        Values expected = new Values();
        if (!names.isEmpty()) {
            expected.put(EXPECTED, names, EXPECTED.name());
        }
        return entry.then(expected);
    }

    /** A table goes by the same names here as under {@code tables}. */
    public boolean includes(SourceTable source) {
        TableNames names = new TableNames(source);
        List<String> included = patterns(INCLUDE_TABLES).written();
        return (included.isEmpty() || included.stream().anyMatch(names::areMatchedBy))
                && patterns(EXCLUDE_TABLES).written().stream().noneMatch(names::areMatchedBy);
    }

    /** Whether both do the same to a row. */
    public boolean isLike(TransformSettings other) {
        return PER_TABLE.stream().allMatch(key -> Objects.equals(written(key), other.written(key)));
    }

    private @Nullable Object written(Key<?> key) {
        Object value = values.get(key);
        return value instanceof NamePatterns patterns ? Set.copyOf(patterns.written()) : value;
    }

    /** Whether rows pass as they came. */
    public boolean isEmpty() {
        return PER_TABLE.stream().allMatch(key -> values.get(key) == null);
    }

    public String hashSecretVariable() {
        return values.get(HASH_SECRET_VARIABLE, "CDC_HASH_SECRET");
    }

    public NamePatterns hashed() {
        return patterns(HASH);
    }

    /** Whether any column may be masked, hashed or left out. */
    public boolean hidesColumns() {
        return HIDING.stream().anyMatch(key -> !patterns(key).isEmpty());
    }

    /** The names and globs in {@code exclude-columns}, {@code mask} and {@code hash}. */
    public List<String> hiddenPatterns() {
        return Stream.of(EXCLUDE_COLUMNS, MASK, HASH)
                .flatMap(key -> patterns(key).written().stream())
                .toList();
    }

    /** Those of {@link #hiddenPatterns} that are no globs. */
    public List<String> hiddenNames() {
        return hiddenPatterns().stream()
                .filter(name -> !NamePatterns.isGlob(name))
                .toList();
    }

    /** Those of {@link #hiddenNames} that stand in the table's own entry. The others are for whichever tables have them. */
    public List<String> expectedNames() {
        return patterns(EXPECTED).written();
    }

    /** Whether one of {@link #hiddenPatterns} takes this source column. */
    public boolean hides(String column) {
        return Stream.of(EXCLUDE_COLUMNS, MASK, HASH)
                .anyMatch(key -> patterns(key).matchAny(namesOf(column)));
    }

    /** Whether any column is said to be clear. */
    public boolean clearsColumns() {
        return !patterns(CLEAR_COLUMNS).isEmpty();
    }

    /** Whether the settings say that this source column's values may be stored as they are. */
    public boolean clears(String column) {
        return patterns(CLEAR_COLUMNS).matchAny(namesOf(column))
                || patterns(INCLUDE_COLUMNS).written().stream()
                        .anyMatch(name -> namesOf(column).stream().anyMatch(name::equalsIgnoreCase));
    }

    public ColumnAliases aliases() {
        return values.get(ALIASES, ColumnAliases.NONE);
    }

    /** The names by which the lists of columns may call a source column. */
    public List<String> namesOf(String column) {
        // MongoDB's key calls a document's _id id.
        Stream<String> own =
                column.equals("id") && expectedNames().contains("_id") ? Stream.of("id", "_id") : Stream.of(column);
        return Stream.concat(own, aliases().hiddenLike(column).stream())
                .flatMap(name -> Stream.of(name, storedName(name)))
                .toList();
    }

    /** For a source or added column. Its new name matches too, so that a slip hides too much, never too little. */
    public Treatment treatment(String column) {
        if (column.equals(Change.ROW_NUMBER)) {
            return Treatment.KEPT;
        }
        List<String> names = namesOf(column);
        NamePatterns included = patterns(INCLUDE_COLUMNS);
        if (patterns(EXCLUDE_COLUMNS).matchAny(names)
                || !(included.isEmpty() || included.matchAny(names) || adds(column))) {
            return Treatment.EXCLUDED;
        }
        if (patterns(MASK).matchAny(names)) {
            return Treatment.MASKED;
        }
        return hashed().matchAny(names) ? Treatment.HASHED : Treatment.KEPT;
    }

    /** Whether the column is stored as it comes. */
    public boolean keeps(String column) {
        return treatment(column) == Treatment.KEPT;
    }

    /** What another table must add to its settings to hide all that these do, also under the names that columns have been given. */
    Values hidingFor(TransformSettings other) {
        Values more = values.only(List.of(INCLUDE_COLUMNS));
        List<String> renamed = Stream.concat(
                        aliases().earlier().keySet().stream(), values.get(RENAME, Map.of()).keySet().stream())
                .toList();
        Map.of(EXCLUDE_COLUMNS, Treatment.EXCLUDED, MASK, Treatment.MASKED, HASH, Treatment.HASHED)
                .forEach((key, treatment) -> {
                    List<String> names = Stream.concat(
                                    patterns(key).written().stream(),
                                    renamed.stream().filter(name -> treatment(name) == treatment))
                            .filter(name -> !other.patterns(key).written().contains(name))
                            .toList();
                    if (!names.isEmpty()) {
                        more.put(key, names, key.name());
                    }
                });
        return more;
    }

    public String storedName(String column) {
        Map<String, String> names = values.get(RENAME, Map.of());
        return names.containsKey(column) || aliases().isEmpty()
                ? names.getOrDefault(column, column)
                : aliases().sameAs(column).stream()
                        .filter(names::containsKey)
                        .findFirst()
                        .map(names::get)
                        .orElse(column);
    }

    public String sourceName(String stored) {
        return values.get(RENAME, Map.of()).entrySet().stream()
                .filter(renaming -> renaming.getValue().equals(stored))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(stored);
    }

    /** Whether the column is computed or looked up. */
    public boolean adds(String column) {
        return computed().containsKey(column)
                || lookups().stream().anyMatch(lookup -> lookup.add().containsValue(column));
    }

    public List<LookupSettings> lookups() {
        return values.get(ENRICH, List.of());
    }

    /** Each computed column's expression, in the order of the file. */
    public Map<String, String> computed() {
        return values.get(COMPUTE, Map.of());
    }

    public @Nullable String filter() {
        return values.get(FILTER);
    }

    private NamePatterns patterns(Key<NamePatterns> key) {
        return values.get(key, NamePatterns.NONE);
    }

    /** A map of texts, none of them blank, in its order; null for anything else. */
    static @Nullable Map<String, String> texts(@Nullable Object value) {
        if (!(value instanceof Map<?, ?> map)) {
            return null;
        }
        Map<String, String> texts = new LinkedHashMap<>();
        map.forEach((key, member) -> {
            if (key instanceof String name && member instanceof String text && !name.isBlank() && !text.isBlank()) {
                texts.put(name, text);
            }
        });
        return texts.size() == map.size() ? texts : null;
    }
}
