package dev.sinkwell.entry.cli.checks;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.operate.source.SourceComparison;
import dev.sinkwell.operate.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which {@code verify} compares the tables with their source. */
final class SourceOptions {
    private static final int USUAL_WAIT = 60;

    @Option(
            names = "--source",
            paramLabel = "JDBC_URL",
            description = "Also compare with this PostgreSQL or MySQL database. The password is in "
                    + Address.PASSWORD_VARIABLE + ".")
    @Nullable
    String url;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long a change may take to arrive from --source (default: " + USUAL_WAIT + ").")
    @Nullable
    Integer wait;

    @Option(names = "--repair", description = "Append the rows of --source for the keys that differ.")
    boolean repair;

    /** Refuses wrong usage before an error can quote a URL. */
    void check(List<String> tables) {
        if (tables.stream().anyMatch(table -> table.contains("://"))) {
            throw new SettingsException("a URL is no table; put --source before it");
        }
        if (wait != null && (url == null || wait < 0)) {
            throw new SettingsException("--wait accepts zero or more seconds, and goes with --source");
        }
        if (repair && url == null) {
            throw new SettingsException("--repair takes its rows from --source; add that");
        }
        if (url != null) {
            requireDrivers();
        }
    }

    static Address address(String url, Settings settings) {
        requireDrivers();
        return Address.of(url, settings);
    }

    private static void requireDrivers() {
        if (Sinkwell.isCloudBuild()) {
            throw new SettingsException(
                    "this build has no database drivers; use --source with the launcher or the archive");
        }
    }

    /** The given check, and the comparison if it is asked for. */
    List<Verification.Check> after(List<Verification.Check> first, Sinkwell sinkwell, TableChoice tables) {
        if (url == null) {
            return first;
        }
        Duration patience = Duration.ofSeconds(requireNonNullElse(wait, USUAL_WAIT));
        List<Verification.Check> checks = new ArrayList<>(first);
        checks.add(new SourceComparison(sinkwell.warehouse(), Address.of(url, sinkwell.settings()), patience)
                .run(tables, repair ? SourceComparison.Faults.REPAIR : SourceComparison.Faults.REPORT));
        return checks;
    }
}
