package dev.sinkwell.transform;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.Change;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.config.TransformSettings.Treatment;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Excludes, masks, hashes and renames the columns of a row image. */
final class Columns {
    private static final String MASK = Transforms.MASK;
    private static final NoValue NOT_HASHED =
            new NoValue.Unfit(Json.write(MASK), "not hashed, because its type cannot hold what came");
    private static final int MOST_REMEMBERED = 20_000;

    /** What the settings say of one column. {@code contested} means that another is renamed to its name. */
    record Rule(String name, Treatment treatment, boolean added, boolean contested) {}

    private final TransformSettings settings;
    private final List<String> key;
    private final @Nullable KeyedHash hash;
    private final Cache<String, Rule> rules =
            Caches.builder().maximumSize(MOST_REMEMBERED).build();

    Columns(TableSettings table, @Nullable KeyedHash hash) {
        this.settings = table.transforms();
        this.key = table.key();
        this.hash = hash;
    }

    Rule rule(String column) {
        return rules.get(column, this::decide);
    }

    /** A new image, to which its computed and looked-up columns have been added. */
    Row ofNew(Row image) {
        Row stored = new Row(image.size());
        for (int i = 0; i < image.size(); i++) {
            store(image, i, rule(image.field(i).name()), stored);
        }
        return stored;
    }

    /** An old image or a key. Nothing is computed for those, so a column that would be replaced is left out. */
    Row ofOld(Row image) {
        Row stored = new Row(image.size());
        for (int i = 0; i < image.size(); i++) {
            Rule rule = ruleInKey(image, i);
            if (!rule.added()) {
                store(image, i, rule, stored);
            }
        }
        return stored;
    }

    /** Bare values stand for the key's columns, in their order. */
    Rule ruleInKey(Row image, int index) {
        String name = image.field(index).name();
        return name.equals(Change.UNNAMED) && image.size() == key.size()
                ? new Rule(name, settings.treatment(settings.sourceName(key.get(index))), false, false)
                : rule(name);
    }

    private void store(Row image, int index, Rule rule, Row stored) {
        Field field = image.field(index);
        Object value = image.value(index);
        if (rule.treatment() == Treatment.EXCLUDED) {
            return;
        }
        boolean renamed = !rule.name().equals(field.name());
        if ((renamed || rule.contested()) && stored.indexOf(rule.name()) >= 0) {
            throw new BadRecordException(
                    BadRecordException.Reason.REFUSED,
                    "rename gives two columns the name " + Json.write(rule.name()) + "; rename the other one too");
        }
        if (rule.treatment() == Treatment.KEPT) {
            stored.add(renamed ? field.withName(rule.name()) : field, value);
        } else {
            Field.Default given = field.fallback();
            Field hidden = new Field(rule.name(), ColumnType.STRING, false);
            stored.add(
                    given == null
                            ? hidden
                            : hidden.with(
                                    new Field.Default(hidden(rule.treatment(), given.value()), given.mayStandIn())),
                    hidden(rule.treatment(), value));
        }
    }

    /** The other names by which expressions and lookups may read a column. */
    List<String> aliasesOf(String column) {
        return settings.aliases().isEmpty() ? List.of() : settings.aliases().sameAs(column);
    }

    /** A column's default as it may be stored. */
    @Nullable
    Object hidden(String column, Object value) {
        Treatment treatment = rule(column).treatment();
        return treatment == Treatment.KEPT ? value : treatment == Treatment.EXCLUDED ? null : hidden(treatment, value);
    }

    private @Nullable Object hidden(Treatment treatment, @Nullable Object value) {
        if (value == null || value instanceof NoValue.Unchanged) {
            return value;
        }
        if (treatment == Treatment.MASKED) {
            return MASK;
        }
        return value instanceof NoValue ? NOT_HASHED : requireNonNull(hash).of(value);
    }

    private Rule decide(String column) {
        if (column.equals(Change.UNNAMED)) {
            // A bare value whose column is not named could be any hidden one.
            return new Rule(column, settings.hidesColumns() ? Treatment.EXCLUDED : Treatment.KEPT, false, false);
        }
        String name = settings.storedName(column);
        return new Rule(
                name,
                settings.treatment(column),
                settings.adds(column),
                !settings.sourceName(name).equals(column));
    }
}
