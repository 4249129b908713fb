package dev.sinkwell.operate.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.change.Origin;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.change.Transport;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.operate.source.ColumnPairs.Pair;
import dev.sinkwell.operate.source.Database.Attribute;
import dev.sinkwell.table.Meta;
import dev.sinkwell.transform.Transform;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Templates;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One reading of a table on both sides. Only keys and hashes are kept, and those on disk. */
final class ComparisonPass {
    /** The member of an example that names the columns in which its row differs. */
    private static final String COLUMNS = "_cdc_columns";
    /** Starts a row's hashes, so that a row of nothing but its key is not taken for none. */
    private static final String ROW = "#";

    private static final int HASH_LENGTH = 16;

    private final Plan plan;
    private final List<Attribute> attributes;
    private final ColumnPairs pairs;
    private final Set<String> notInView = new TreeSet<>();
    private final Map<String, Long> unfit = new TreeMap<>();

    ComparisonPass(Plan plan, List<Attribute> attributes) {
        this.plan = plan;
        this.attributes = attributes;
        pairs = new ColumnPairs(plan, attributes);
    }

    boolean hasWholeKey() {
        return pairs.hasWholeKey();
    }

    /** Adds each key whose rows disagree to {@code differences}. */
    void compare(Warehouse warehouse, Database database, Transform transform, KeyFile.Space space, KeyFile differences)
            throws SQLException {
        try (KeyFile stored = new KeyFile(space);
                KeyFile source = new KeyFile(space)) {
            readWarehouse(warehouse, stored);
            readSource(database, transform, (key, row) -> source.add(key, hashes(pair -> sourceText(pair, row))));
            source.match(stored, (key, theirs, ours) -> {
                Difference both = Difference.parse(requireNonNullElse(theirs, "") + " "
                        + (ours == null ? " " : ours.equals(KeyFile.REPEATED) ? ours + " " : ours));
                if (!both.source().equals(both.stored()) || both.source().equals(KeyFile.REPEATED)) {
                    differences.add(key, both.text());
                }
            });
        }
    }

    private void readWarehouse(Warehouse warehouse, KeyFile rows) {
        String view = warehouse.dialect().table(plan.names().latest());
        warehouse.run(
                Templates.render("source-rows", Map.of("columns", "*", "table", view, "empty", false)),
                new Job("verify", plan.names().table(), Instant.MAX),
                row -> {
                    if (row.get(Meta.DELETED.name()) instanceof Boolean deleted && deleted) {
                        return;
                    }
                    if (rows.count() == 0) {
                        pairs.values.stream()
                                .filter(pair -> pair.stored().stream()
                                        .anyMatch(part -> !row.values().containsKey(part.name())))
                                .forEach(pair -> notInView.add(pair.name()));
                    }
                    rows.add(
                            key(pair -> pair.in(row)),
                            hashes(pair -> pair.in(row)) + " " + row.text(Meta.ORDER_TOKEN.name()));
                });
    }

    /** Gives each row after the transforms, with its key. */
    void readSource(Database database, Transform transform, BiConsumer<String, Row> rows) throws SQLException {
        SourceTable table = plan.mapping().owner().source();
        Origin origin = new Origin(new Transport.File(table.qualified(), "", 0, Instant.EPOCH), 1, 0);
        database.read(table, attributes, read -> {
            Change change = transform.apply(new Change(table, Op.READ, read, null, null, null, null, origin, false));
            if (change != null && change.op() != Op.FILTERED) {
                rows.accept(key(pair -> sourceText(pair, change.row())), change.row());
            }
        });
    }

    private @Nullable String sourceText(Pair pair, Row row) {
        Object value = row.get(pair.name());
        if (!pair.canonical().isUnfit(value)) {
            return pair.canonical().of(value);
        }
        if (pairs.keys.contains(pair)) {
            // Its record was a dead letter, so the row is reported under the key's own text.
            return value instanceof NoValue.Unfit original ? original.original() : String.valueOf(value);
        }
        unfit.merge(pair.name(), 1L, Long::sum);
        return null;
    }

    private String key(Function<Pair, @Nullable String> values) {
        Map<String, @Nullable Object> key = new TreeMap<>();
        for (Pair pair : pairs.keys) {
            String text = values.apply(pair);
            boolean whole =
                    text != null && pair.canonical().sourceType() == SourceType.INTEGER && text.matches("-?\\d{1,18}");
            key.put(pair.column().name(), whole ? (Object) Long.valueOf(requireNonNull(text)) : text);
        }
        return Json.write(key);
    }

    private String hashes(Function<Pair, @Nullable String> values) {
        StringBuilder hashes = new StringBuilder(ROW);
        for (Pair pair : pairs.values) {
            String text = notInView.contains(pair.name()) ? null : values.apply(pair);
            hashes.append(HexFormat.of()
                    .toHexDigits(
                            text == null
                                    ? 0L
                                    : Hashing.farmHashFingerprint64()
                                            .hashString(text, UTF_8)
                                            .asLong()));
        }
        return hashes.toString();
    }

    List<String> uncompared() {
        return pairs.uncompared;
    }

    Row asStored(Row row) {
        return pairs.asStored(row);
    }

    Row keyAsStored(String key) {
        return pairs.keyAsStored(columnsOf(key));
    }

    private static Map<String, Object> columnsOf(String key) {
        try {
            return Json.readObject(key);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** A key by its columns, and those of its other columns that differ. */
    Map<String, @Nullable Object> example(String key, Difference difference) {
        Map<String, @Nullable Object> example = new LinkedHashMap<>(columnsOf(key));
        if (difference.source().startsWith(ROW) && difference.stored().startsWith(ROW)) {
            List<String> columns = new ArrayList<>();
            for (int i = 0; i < pairs.values.size(); i++) {
                int start = ROW.length() + i * HASH_LENGTH;
                if (!difference.source().regionMatches(start, difference.stored(), start, HASH_LENGTH)) {
                    columns.add(pairs.values.get(i).column().name());
                }
            }
            example.put(COLUMNS, columns);
        }
        return example;
    }

    List<String> leftOut() {
        List<String> notes = new ArrayList<>(pairs.leftOut);
        notInView.forEach(column -> notes.add("column " + column + ", since it waits for the next maintenance run"));
        unfit.forEach((column, count) -> notes.add("the values of " + column + " that its type cannot hold (" + count
                + "), which are expected to be NULL"));
        return notes;
    }
}
