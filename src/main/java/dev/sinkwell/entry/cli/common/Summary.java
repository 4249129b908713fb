package dev.sinkwell.entry.cli.common;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Counts;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.sql.Dialect;
import java.io.PrintWriter;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints what a load or a maintenance pass did. Notes, doubts and errors go to standard error. */
public record Summary(CommonOptions options, Sinkwell sinkwell) {
    public static final String NO_TABLES = "There are no tables yet; load some changes first.";

    public static int status(Report report) {
        return report.has(TableReport.Outcome.FAILED)
                ? ExitStatus.FAILED
                : report.has(TableReport.Outcome.REFUSED)
                        ? ExitStatus.WRONG_USAGE
                        : report.isOk() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    public static int status(Counts counts, Report report) {
        int status = status(report);
        return status == ExitStatus.DONE && counts.deadLetters() > 0 ? ExitStatus.DEAD_LETTERS : status;
    }

    public static String byReason(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> String.format(Locale.ROOT, "%,d %s", count.getValue(), count.getKey()))
                .collect(joining(", "));
    }

    public void afterLoad(Counts counts, Report report) {
        PrintWriter out = options.out();
        Map<String, Long> skips = sinkwell.skips().totals();
        if (options.json) {
            Map<String, Object> fields = counts.fields();
            if (!skips.isEmpty()) {
                fields.put("skipped_by_reason", skips);
            }
            List<Doubt> doubts = report.tables().stream()
                    .flatMap(table -> table.doubts().stream())
                    .toList();
            if (!doubts.isEmpty()) {
                fields.put("doubts", doubts.stream().map(Doubt::fields).toList());
            }
            out.println(Log.jsonLine(fields));
        } else {
            out.printf(
                    Locale.ROOT,
                    "Received %,d: %,d appended, %,d skipped, %,d set aside as dead letters.%n",
                    counts.received(),
                    counts.appended(),
                    counts.skipped(),
                    counts.deadLetters());
            if (!skips.isEmpty()) {
                out.println("Skipped: " + byReason(skips) + ".");
            }
            if (!report.tables().isEmpty()) {
                out.println();
                printTables(report);
                out.println("\nTry: " + options.queryCommand("SELECT * FROM " + firstToRead(report) + " LIMIT 10"));
            }
        }
        printNotes(report);
    }

    public void afterMaintenance(Report report) {
        if (options.json) {
            report.tables().forEach(table -> options.out().println(Log.jsonLine(table.fields())));
        } else if (report.tables().isEmpty()) {
            options.out().println(NO_TABLES);
        } else {
            printTables(report);
        }
        printNotes(report);
    }

    private void printTables(Report report) {
        TextTable text = new TextTable(options.out());
        for (TableReport table : report.tables()) {
            Map<String, Object> fields = table.fields();
            fields.keySet()
                    .removeAll(
                            Set.of("notes", "error", "doubts", "open_doubts", "overdue_seconds", "budget_needed_tib"));
            if (sinkwell.settings().isLocal()) {
                fields.keySet().removeAll(Set.of("bytes_billed", "interval_seconds"));
            }
            text.add(fields);
        }
        text.finish();
    }

    private void printNotes(Report report) {
        options.out().flush();
        for (TableReport table : report.tables()) {
            table.notes().forEach(note -> Log.info(table.table() + ": " + note, Map.of()));
            table.doubts().forEach(doubt -> Log.warn(table.table() + ": " + doubt.describe(), Map.of()));
            if (table.error() != null) {
                Log.error(table.table() + ": " + table.error(), Map.of());
            }
        }
    }

    /** The table itself where it is up to date, else its view, else its log. */
    private String firstToRead(Report report) {
        TableReport first = Collections.min(report.tables(), Comparator.comparing(TableReport::outcome));
        Names names = Names.ofTable(first.table());
        boolean merged = first.outcome() == TableReport.Outcome.MERGED || first.outcome() == TableReport.Outcome.IDLE;
        Warehouse warehouse = sinkwell.warehouse();
        String name = merged && warehouse.describe(names.table()).isPresent()
                ? names.table()
                : first.error() == null && warehouse.describe(names.state()).isPresent() ? names.latest() : names.log();
        Dialect sql = warehouse.dialect();
        // No reserved word has an underscore in this place.
        return Stream.of(name.split("\\."))
                .map(part -> part.matches("[a-z]+_\\w+") && !part.matches("(current|session|pivot|assert)_.*")
                        ? part
                        : sql.column(part))
                .collect(Collectors.joining("."));
    }
}
