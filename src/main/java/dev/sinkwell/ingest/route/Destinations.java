package dev.sinkwell.ingest.route;

import com.github.benmanes.caffeine.cache.Cache;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Route;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.table.InheritedHiding;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.transform.Transforms;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which table each source's changes go to. */
public final class Destinations {
    private static final int MOST_REMEMBERED = 10_000;

    private record Choice(Destination usual, @Nullable Route route, Destination routed) {}

    private final Settings settings;
    private final Transforms transforms;
    private final List<String> key;
    private final InheritedHiding hiding;
    private final boolean hideAny;
    private final TransformSettings ofEveryTable;
    private final Cache<SourceTable, Choice> known =
            Caches.builder().maximumSize(MOST_REMEMBERED).build();

    /** {@code key} is the key of tables whose settings name none, or empty. */
    public Destinations(Settings settings, Transforms transforms, List<String> key) {
        transforms.requireSecret();
        this.settings = settings;
        this.transforms = transforms;
        this.key = key;
        hiding = new InheritedHiding(settings);
        hideAny = !settings.hidingEntries().isEmpty();
        ofEveryTable = settings.table(SourceTable.named("")).transforms();
    }

    public Destination of(Change change, Message message) {
        Choice choice = known.get(change.table(), this::resolve);
        Route route = choice.route();
        Destination destination =
                route != null && route.takes(change.origin().transport().name(), message.attributes())
                        ? choice.routed()
                        : choice.usual();
        if (change.evidence().isOfSync()) {
            destination.noteSync();
        }
        return destination;
    }

    /** Every table that the source's changes may go to. A statement has another topic than the rows, so no route decides. */
    public List<Destination> all(SourceTable source) {
        Choice choice = known.get(source, this::resolve);
        return !choice.usual().settings().transforms().includes(source)
                ? List.of()
                : Stream.of(choice.usual(), choice.routed()).distinct().toList();
    }

    /** Whether the settings hide a column of any table. */
    boolean hideAny() {
        return hideAny;
    }

    TransformSettings ofEveryTable() {
        return ofEveryTable;
    }

    InheritedHiding hiding() {
        return hiding;
    }

    Transforms transforms() {
        return transforms;
    }

    private Choice resolve(SourceTable source) {
        Destination usual = destination(source, 1);
        Route route = usual.settings().route();
        return new Choice(usual, route, route == null ? usual : destination(source, route.version()));
    }

    private Destination destination(SourceTable source, int version) {
        TableSettings table = hiding.configured(source, version).orKey(key);
        if (!key.isEmpty() && !key.equals(table.key())) {
            Log.warn(
                    "--key does not apply to " + source.qualified() + ": its settings name the key " + table.key(),
                    Map.of());
        }
        Names names = Names.of(settings, source);
        return new Destination(version == 1 ? names : names.version(version), source, table, this);
    }
}
