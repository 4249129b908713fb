package dev.sinkwell.entry.cli.checks;

import static java.util.stream.Collectors.joining;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.verify.DoubtCheck;
import dev.sinkwell.operate.verify.Findings;
import dev.sinkwell.operate.verify.LogCheck;
import dev.sinkwell.operate.verify.Verification;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Finds duplicate keys, overlapping history, rows that differ from the log, and open doubts.",
        footer = {"  sinkwell verify", "  sinkwell verify public_orders --json"})
public final class VerifyCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Mixin
    SourceOptions source = new SourceOptions();

    @Parameters(paramLabel = "TABLE", description = "Names in the warehouse (default: every table).")
    List<String> tables = new ArrayList<>();

    @Override
    public Integer call() {
        source.check(tables);
        try (Sinkwell sinkwell = options.start()) {
            TableChoice chosen = TableChoice.of(sinkwell.warehouse(), sinkwell.settings(), tables);
            LogCheck log = new LogCheck(sinkwell.warehouse(), chosen.plans());
            List<Findings> all = new Verification(
                            chosen, source.after(List.of(log, new DoubtCheck(sinkwell.warehouse())), sinkwell, chosen))
                    .run();
            if (all.isEmpty()) {
                // A scheduled check of the wrong place must not stay green.
                Log.error(
                        "there are no tables to verify; load some changes first, or name another warehouse", Map.of());
                return ExitStatus.FAILED;
            }
            if (all.stream().anyMatch(findings -> !findings.repaired().isEmpty())) {
                sinkwell.maintenance().run(Mode.DUE, Instant.MAX);
            }
            if (options.json) {
                all.forEach(findings -> options.out().println(Log.jsonLine(findings.fields())));

            } else {
                all.forEach(this::print);
            }
            return all.stream().allMatch(Findings::isOk) ? ExitStatus.DONE : ExitStatus.FAILED;
        }
    }

    private void print(Findings findings) {
        List<String> lines = new ArrayList<>();
        findings.faults().forEach(fault -> lines.add(describe(fault)));
        findings.repaired().forEach(fault -> lines.add("repaired " + describe(fault)));
        findings.doubts().forEach(doubt -> lines.add(doubt.describe()));
        findings.skipped().forEach(reason -> lines.add("not checked: " + reason));
        if (findings.error() != null) {
            lines.add("failed: " + findings.error());
        }
        (lines.isEmpty() ? List.of("ok") : lines)
                .forEach(line -> options.out().println(Log.printable(findings.table() + ": " + line)));
    }

    private static String describe(Findings.Fault fault) {
        return fault.count() + " " + fault.kind()
                + (fault.count() > fault.examples().size() ? ", such as " : ": ")
                + fault.examples().stream().map(Json::write).collect(joining(", "));
    }
}
