package dev.sinkwell.entry.cli.checks;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.operate.capture.SourceChecks;
import dev.sinkwell.operate.capture.SourceDatabase;
import dev.sinkwell.operate.doctor.AccountRole;
import dev.sinkwell.operate.doctor.Doctor;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.telemetry.Log;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description =
                "Checks credentials, permissions, datasets, buckets and sources, and prints how to mend what fails. It changes nothing.",
        footer = {"  sinkwell doctor", "  sinkwell doctor --config production.yaml --for ingest"})
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Option(
            names = "--for",
            paramLabel = "ingest|maintenance",
            converter = WorkName.class,
            description = "Check only what that work needs (default: both).")
    @Nullable
    AccountRole role;

    @Option(
            names = "--source",
            paramLabel = "JDBC_URL",
            description = "Also check that sync can read this database. The password is in " + Address.PASSWORD_VARIABLE
                    + ".")
    @Nullable
    String source;

    static final class WorkName implements CommandLine.ITypeConverter<AccountRole> {
        @Override
        public AccountRole convert(String name) {
            return Stream.of(AccountRole.values())
                    .filter(role -> role.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(() -> new CommandLine.TypeConversionException("it accepts ingest or maintenance"));
        }
    }

    @Override
    public Integer call() {
        List<Finding> findings = new ArrayList<>();
        Consumer<Finding> report = finding -> {
            print(finding, findings);
            findings.add(finding);
        };
        try (Sinkwell sinkwell = options.start()) {
            Address address = source == null ? null : SourceOptions.address(source, sinkwell.settings());
            Doctor.of(sinkwell.settings(), sinkwell.warehouse())
                    .examine(role == null ? EnumSet.allOf(AccountRole.class) : EnumSet.of(role), report);
            if (address != null) {
                try (SourceDatabase database = SourceDatabase.open(address, sinkwell.settings(), null)) {
                    SourceChecks.of(database).forEach(report);
                }
            }
        }
        long failed = findings.stream().filter(Finding::isFailed).count();
        options.say(failed == 0 ? "\nNo check failed." : "\n" + failed + " of " + findings.size() + " checks failed.");
        return failed == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    private void print(Finding finding, List<Finding> earlier) {
        if (options.json) {
            options.out().println(Log.jsonLine(finding.fields()));
        }
        options.say(String.format(
                "%-8s %-27s %s", finding.fields().get("verdict"), finding.check(), Log.printable(finding.detail())));
        String fix = finding.fix();
        if (fix != null) {
            boolean repeated = earlier.stream().anyMatch(other -> fix.equals(other.fix()));
            options.say("         fix: " + (repeated ? "as above" : Log.printable(fix)));
        }
    }
}
