package dev.sinkwell.maintain.doubt;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.TransformSettings;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.table.schema.Place;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChanges;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The doubts about statements that changed rows in a way which no event gives. */
final class StatementDoubts {
    /** The source tables whose rows are here, or have followed a rename there. */
    private final Set<SourceTable> replicated = new HashSet<>();

    StatementDoubts(List<Plan> tables) {
        for (Plan table : tables) {
            replicated.add(table.mapping().owner().source());
            table.mapping()
                    .schemaChanges()
                    .of(SchemaChange.Action.RENAMED_TO)
                    .forEach(rename -> replicated.add(otherName(table, rename)));
        }
    }

    List<Suspicion> in(Plan plan) {
        SchemaChanges changes = plan.mapping().schemaChanges();
        return Stream.concat(
                        changes.unfollowed().stream()
                                .filter(change -> change.action() != SchemaChange.Action.ADD_UNKNOWN
                                        || !isExcluded(plan, change.column())),
                        changes.of(SchemaChange.Action.RENAMED_FROM).stream()
                                .filter(rename -> rename.at().origin().isEmpty()
                                        && !replicated.contains(otherName(plan, rename))))
                .map(change -> about(plan, change))
                .toList();
    }

    private static SourceTable otherName(Plan plan, SchemaChange rename) {
        return plan.mapping().owner().source().sibling(rename.column(), rename.detail());
    }

    private static Suspicion about(Plan plan, SchemaChange change) {
        Place at = change.at();
        String cause = String.join(
                " ", "statement", change.action().name(), "" + at.time(), at.position(), at.origin(), change.column());
        String table = plan.names().table();
        Instant since = Doubt.instant(at.time());
        String column = plan.mapping().currentName(change.column());
        Doubt doubt =
                switch (change.action()) {
                    case DROP_TABLE ->
                        new Doubt(
                                Doubt.Kind.DROPPED_TABLE,
                                table,
                                "",
                                cause,
                                since,
                                "the source dropped the table, and its rows are kept here",
                                "create it again in the source, which empties it here; or keep the rows with sinkwell doubts dismiss "
                                        + Doubt.id(table, cause));
                    case RENAMED_FROM ->
                        new Doubt(
                                Doubt.Kind.RENAMED_TABLE,
                                table,
                                "",
                                cause,
                                since,
                                "the source renamed " + otherName(plan, change).qualified()
                                        + " to it, and no row of that table is here",
                                Cures.snapshot(plan));
                    case ADD_UNKNOWN ->
                        new Doubt(
                                Doubt.Kind.UNKNOWN_DEFAULT,
                                table,
                                column,
                                cause,
                                since,
                                "the column " + column
                                        + " was added with values that are not one constant, and older rows lack them",
                                Cures.snapshot(plan));
                    default ->
                        new Doubt(
                                Doubt.Kind.UNKNOWN_STATEMENT,
                                table,
                                "",
                                cause,
                                since,
                                "a statement may have changed rows in a way that cannot be followed (" + change.detail()
                                        + ")",
                                Cures.snapshot(plan));
                };
        return Suspicion.of(
                doubt,
                doubt.kind() == Doubt.Kind.RENAMED_TABLE
                        ? new Suspicion.NoSnapshot(Doubt.instant(at.read()))
                        : Suspicion.OlderRows.than(plan, at));
    }

    static boolean isExcluded(Plan plan, String stored) {
        TransformSettings transforms = plan.settings().transforms();
        return transforms.treatment(transforms.sourceName(stored)) == TransformSettings.Treatment.EXCLUDED;
    }
}
