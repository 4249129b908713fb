package dev.sinkwell.entry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import dev.sinkwell.config.read.Secrets;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.checks.DoctorCommand;
import dev.sinkwell.entry.cli.checks.PlanCommand;
import dev.sinkwell.entry.cli.checks.SmokeTestCommand;
import dev.sinkwell.entry.cli.checks.VerifyCommand;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.entry.cli.dbt.DbtCommand;
import dev.sinkwell.entry.cli.deadletters.DeadLettersCommand;
import dev.sinkwell.entry.cli.doubts.DoubtsCommand;
import dev.sinkwell.entry.cli.erase.EraseCommand;
import dev.sinkwell.entry.cli.erase.MaskCommand;
import dev.sinkwell.entry.cli.load.DemoCommand;
import dev.sinkwell.entry.cli.load.LoadCommand;
import dev.sinkwell.entry.cli.messaging.KafkaCommand;
import dev.sinkwell.entry.cli.messaging.PublishCommand;
import dev.sinkwell.entry.cli.messaging.PullCommand;
import dev.sinkwell.entry.cli.messaging.ServeCommand;
import dev.sinkwell.entry.cli.tables.MaintainCommand;
import dev.sinkwell.entry.cli.tables.MigrateCommand;
import dev.sinkwell.entry.cli.tables.QueryCommand;
import dev.sinkwell.entry.cli.tables.RebuildCommand;
import dev.sinkwell.entry.cli.tables.StatusCommand;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.telemetry.Log;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Parses the command line and turns what happens into an exit status. */
@QuarkusMain
@Command(
        name = "sinkwell",
        description = "Keeps BigQuery or DuckDB tables equal to the databases that they come from.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Version.class,
        subcommands = {
            DemoCommand.class,
            LoadCommand.class,
            MaintainCommand.class,
            QueryCommand.class,
            DeadLettersCommand.class,
            StatusCommand.class,
            VerifyCommand.class,
            DoubtsCommand.class,
            RebuildCommand.class,
            EraseCommand.class,
            MaskCommand.class,
            MigrateCommand.class,
            DbtCommand.class,
            PullCommand.class,
            KafkaCommand.class,
            PublishCommand.class,
            DoctorCommand.class,
            PlanCommand.class,
            SmokeTestCommand.class,
            CompletionCommand.class,
            ServeCommand.class
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  sinkwell demo",
            "  sinkwell sync --source 'jdbc:postgresql://localhost/shop?user=app'",
            "  sinkwell plan changes.jsonl",
            "  sinkwell load changes.jsonl",
            "  sinkwell doctor --config production.yaml",
            "  sinkwell load --help"
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:done", "1:failed", "2:wrong usage or settings", "3:done, but with dead letters"})
public final class Main {
    Main() {}

    public static void main(String... args) {
        // The locale's encoding is often ASCII in a container, which would turn names into question marks.
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        // A container is started without arguments.
        boolean serveAlone =
                args.length == 0 ? Sinkwell.isCloudBuild() : List.of(args).equals(List.of("serve"));
        System.exit(serveAlone ? serve() : run(args));
    }

    /** With nothing to parse, a cold start is spared Picocli's reading of every command. */
    private static int serve() {
        try {
            return new ServeCommand().call();
        } catch (RuntimeException e) {
            return failed(e);
        }
    }

    static int run(String... args) {
        PrintWriter out = new PrintWriter(System.out, false, UTF_8);
        try {
            return commands()
                    .setOut(out)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler(Main::wrongUsage)
                    .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure))
                    .execute(args);
        } finally {
            out.flush();
        }
    }

    /** Sync is found by its name, since the cloud builds lack it and its engine. */
    static CommandLine commands() {
        CommandLine commands = new CommandLine(new Main());
        try {
            return commands.addSubcommand(Class.forName("dev.sinkwell.entry.cli.sync.SyncCommand"));
        } catch (ClassNotFoundException cloudBuild) {
            return commands;
        }
    }

    private static int wrongUsage(CommandLine.ParameterException problem, String[] args) {
        CommandLine command = problem.getCommandLine();
        if (args.length == 0) {
            command.usage(System.err);
        } else {
            Log.error(
                    Secrets.hidden(Log.describe(problem)) + "; see "
                            + command.getCommandSpec().qualifiedName() + " --help",
                    Map.of());
        }
        return ExitStatus.WRONG_USAGE;
    }

    private static int failed(Exception failure) {
        boolean foreseen = failure instanceof SettingsException
                || failure instanceof StoreException
                || failure instanceof UncheckedIOException;
        (foreseen ? Log.describe(failure) : Throwables.getStackTraceAsString(failure))
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> Log.error(line, Map.of()));
        return failure instanceof SettingsException ? ExitStatus.WRONG_USAGE : ExitStatus.FAILED;
    }
}
