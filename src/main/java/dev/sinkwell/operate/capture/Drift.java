package dev.sinkwell.operate.capture;

import com.google.common.collect.Streams;
import dev.sinkwell.operate.capture.CatalogTable.Column;
import dev.sinkwell.operate.capture.CatalogTable.Storage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells from two descriptions of a table whether its rows may have changed in a way that the log does not show. */
public final class Drift {
    /** A smaller table is read again for any new column, so that the warehouse has the column before the next change. */
    private static final long MANY_ROWS = 100_000;

    private Drift() {}

    /** Why the table needs a snapshot, as a clause; nothing if it does not. */
    public static Optional<String> between(CatalogTable was, CatalogTable now) {
        if (!was.id().equals(now.id()) || !was.hasNameOf(now)) {
            return Optional.of(was.hasNameOf(now) ? "it was made again" : "it was renamed");
        }
        return Stream.concat(
                        was.columns().stream().map(column -> changed(column, now)),
                        now.columns().stream().map(column -> added(column, was)))
                .flatMap(Optional::stream)
                .findFirst()
                .or(() -> when(!was.key().equals(now.key()), "its key has changed"))
                .or(() -> when(was.streams() != now.streams(), "its replica identity has changed"))
                .or(() -> between(was.storage(), now.storage()));
    }

    /** Whether two looks at the catalog have found the same. */
    public static boolean isNone(List<CatalogTable> first, List<CatalogTable> second) {
        return first.size() == second.size()
                && Streams.zip(
                                first.stream(),
                                second.stream(),
                                (was, now) -> was.columns().equals(now.columns())
                                        && between(was, now).isEmpty())
                        .allMatch(same -> same);
    }

    private static Optional<String> changed(Column was, CatalogTable table) {
        Column now = table.columnLike(was).orElse(null);
        String column = "its column " + was.name();
        if (now == null) {
            return Optional.of(column + " has gone");
        }
        return when(!now.name().equals(was.name()), column + " was renamed")
                .or(() -> when(!now.kind().equals(was.kind()), column + " has another type"))
                .or(() -> when(was.unsent() && !now.unsent(), column + " is no longer generated"))
                .or(() -> when(was.excluded() && !now.excluded(), column + " is no longer excluded"));
    }

    private static Optional<String> added(Column column, CatalogTable was) {
        return when(
                was.columnLike(column).isEmpty() && (column.filled() || was.estimatedRows() < MANY_ROWS),
                "it has a new column " + column.name());
    }

    private static Optional<String> between(Storage was, Storage now) {
        boolean rewritten = !was.file().equals(now.file()) && !was.definition().equals(now.definition());
        return when(!was.capture().equals(now.capture()), "it was not in the publication all the time")
                .or(() -> when(rewritten, "a statement has rewritten its rows"))
                .or(() -> when(!now.parts().containsAll(was.parts()), "a partition or a label of it has changed"))
                .or(() -> when(!was.attached().containsAll(now.attached()), "it has a new partition with rows"));
    }

    private static Optional<String> when(boolean holds, String reason) {
        return holds ? Optional.of(reason) : Optional.empty();
    }
}
