package dev.sinkwell.entry.cli.dbt;

import static java.util.Objects.requireNonNullElse;

import dev.sinkwell.config.read.Key;
import dev.sinkwell.config.read.Values;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.dbt.Freshness;
import dev.sinkwell.operate.dbt.SourcesFile;
import dev.sinkwell.telemetry.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sources",
        description = "Writes a dbt sources.yml with key tests, descriptions and freshness.",
        footer = {
            "  sinkwell dbt sources --output models/sources.yml",
            "  sinkwell dbt sources public_orders --warn-after 2h --error-after 1d"
        })
public final class DbtSourcesCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Parameters(paramLabel = "TABLE", description = "Names in the warehouse (default: every table).")
    List<String> tables = new ArrayList<>();

    @Option(names = "--output", paramLabel = "FILE", description = "The file to write (default: standard output).")
    @Nullable
    Path output;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The source's name in dbt (default: sinkwell). Another dataset's is NAME_DATASET.")
    String name = "sinkwell";

    @Option(
            names = "--warn-after",
            paramLabel = "TIME",
            description = "dbt warns of a table that has not changed for so long (default: 1d).")
    String warnAfter = "1d";

    @Option(names = "--error-after", paramLabel = "TIME", description = "dbt fails for such a table (default: never).")
    @Nullable
    String errorAfter;

    @Override
    public Integer call() {
        Freshness freshness = new Freshness(
                duration("--warn-after", warnAfter), errorAfter == null ? null : duration("--error-after", errorAfter));
        try (Sinkwell sinkwell = options.start()) {
            SourcesFile sources =
                    SourcesFile.of(TableChoice.of(sinkwell.warehouse(), sinkwell.settings(), tables), name, freshness);
            if (output != null) {
                write(output, sources.yaml());
            } else if (options.json) {
                options.out().println(Log.jsonLine(sources.content()));
            } else {
                options.out().print(sources.yaml());
            }
            return ExitStatus.DONE;
        }
    }

    private static Duration duration(String option, String text) {
        Key<Duration> key = Key.duration(option);
        Values values = new Values();
        values.put(key, text, option);
        return values.required(key);
    }

    private static void write(Path file, String text) {
        try {
            Files.createDirectories(requireNonNullElse(file.getParent(), Path.of(".")));
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file, e);
        }
    }
}
