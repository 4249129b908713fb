package dev.sinkwell.operate.capture;

import dev.sinkwell.operate.doctor.Finding;
import java.util.ArrayList;
import java.util.List;

/** What {@code doctor --source} reports: the server, and then each table that sync cannot simply stream. */
public final class SourceChecks {
    /** Stands for whichever sync has published a table. */
    private static final String ANY_READER = "sinkwell\\_%";

    private SourceChecks() {}

    public static List<Finding> of(SourceDatabase database) {
        List<Finding> findings = new ArrayList<>(database.check());
        if (findings.stream().noneMatch(Finding::isFailed)) {
            SourceDatabase.Tables tables = database.tables(ANY_READER);
            if (!tables.all().isEmpty()) {
                findings.add(Finding.ok("source tables", tables.all().size() + " to sync"));
            }
            findings.addAll(about(tables));
        }
        return findings;
    }

    /** Only what is not in order. */
    public static List<Finding> about(SourceDatabase.Tables tables) {
        if (tables.all().isEmpty()) {
            return List.of(Finding.warning(
                    "source tables",
                    "the source has no table that the user can see and the settings include",
                    "check the database in --source, and include-tables"));
        }
        List<Finding> findings = new ArrayList<>(tables.problems().values());
        tables.all().stream()
                .filter(table -> !table.streams())
                .forEach(table -> findings.add(new Finding(
                        table.qualified(),
                        Finding.Verdict.WARNING,
                        "it is copied by snapshots, since " + table.copiedBecause(),
                        null)));
        return findings;
    }
}
