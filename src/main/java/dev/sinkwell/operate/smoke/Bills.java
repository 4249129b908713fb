package dev.sinkwell.operate.smoke;

import dev.sinkwell.warehouse.bigquery.rest.JobHistory.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Sets what was billed beside the rules of docs/contributing/cost-model.md. The tables are tiny, so those come to their minimums. */
final class Bills {
    private static final long MIB = 1L << 20;
    private static final long MINIMUM = 10 * MIB;
    private static final Set<String> BILLED_TYPES =
            Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "CREATE_TABLE_AS_SELECT");

    private Bills() {}

    /** A line for each task, one for all, and one for each statement that cost more than predicted. */
    static List<String> lines(List<Statement> statements) {
        List<String> lines = new ArrayList<>();
        statements.stream()
                .collect(Collectors.groupingBy(Statement::task, LinkedHashMap::new, Collectors.toList()))
                .forEach((task, ofTask) -> lines.add(line(task, ofTask)));
        lines.add(line("in all", statements));
        statements.stream()
                .filter(statement -> statement.bytesBilled() > predicted(statement))
                .forEach(statement -> lines.add(line(
                        "more than predicted, the " + statement.type() + " of job " + statement.job(),
                        List.of(statement))));
        return lines;
    }

    private static String line(String what, List<Statement> statements) {
        long billed = statements.stream().mapToLong(Statement::bytesBilled).sum();
        long predicted = statements.stream().mapToLong(Bills::predicted).sum();
        return what + ": " + (billed + MIB - 1) / MIB + " MiB billed, " + predicted / MIB + " MiB predicted";
    }

    private static long predicted(Statement statement) {
        return BILLED_TYPES.contains(statement.type()) ? MINIMUM * Math.max(1, statement.tables()) : 0;
    }
}
