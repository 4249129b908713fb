package dev.sinkwell.transform;

import com.google.common.base.Suppliers;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.LookupSettings;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transforms of every table. Making it checks their settings. */
public final class Transforms {
    /** What a masked column holds, and what a hashed one does. */
    public static final String MASK = "****";

    public static final String HASH_PATTERN = "^[0-9a-f]{64}$";

    private final Settings settings;

    private final Supplier<Optional<KeyedHash>> hash;
    private final Map<String, Expression> expressions = new ConcurrentHashMap<>();
    private final Map<LookupSettings, Lookup> lookups = new ConcurrentHashMap<>();

    public Transforms(Settings settings) {
        this.settings = settings;

        this.hash = Suppliers.memoize(() -> Optional.ofNullable(KeyedHash.ifNeeded(settings)));
        settings.scopes().forEach((scope, table) -> new StartChecks(scope, table).run(this::expression));
    }

    /** Only what ingests needs the secret, so an operator can look at the tables without it. */
    public void requireSecret() {
        Optional<KeyedHash> unused = hash.get();
    }

    /** Reads a lookup file now, and fails as its first record would. False if it has only a header. */
    public boolean load(LookupSettings file) {
        return lookup(file).load();
    }

    public Transform forTable(SourceTable source, TableSettings table) {
        TransformSettings wanted = table.transforms();
        if (!wanted.includes(source)) {
            return change -> null;
        }
        if (wanted.isEmpty()) {
            return change -> change;
        }
        List<Lookup> files = wanted.lookups().stream().map(this::lookup).toList();
        return new Steps(
                table, new Columns(table, hash.get().orElse(null)), files, this::expression, new Warnings(source));
    }

    /** A column's default as the table may store it; null for a column that it leaves out. */
    public @Nullable Object storedDefault(TableSettings table, String column, Object value) {
        return new Columns(table, hash.get().orElse(null)).hidden(column, value);
    }

    private Expression expression(String text) {
        return expressions.computeIfAbsent(text, unused -> new Expression(text));
    }

    /** Tables that use a file in the same way share one copy of it. */
    private Lookup lookup(LookupSettings lookup) {
        return lookups.computeIfAbsent(lookup, unused -> new Lookup(lookup, new LookupFile(lookup.file(), settings)));
    }
}
