package dev.sinkwell.entry.cli.deadletters;

import dev.sinkwell.config.TableSettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.deadletter.DeadLetterStore;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.Selection;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.InputOptions;
import dev.sinkwell.entry.cli.common.Summary;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.replay.Correction;
import dev.sinkwell.operate.replay.Replay;
import dev.sinkwell.telemetry.Counts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Takes dead letters in again, and removes those that are now stored.",
        footer = {
            "  sinkwell dead-letters replay",
            "  sinkwell dead-letters replay --table public_orders --reason no-key",
            "  sinkwell dead-letters replay 3f2a9c01b7de-5e0c44a1 --corrected record.json"
        })
final class ReplayCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Mixin
    LetterFilters filters = new LetterFilters();

    @Parameters(paramLabel = "ID", description = "Only these letters (default: all).")
    List<String> ids = new ArrayList<>();

    @Option(names = "--corrected", paramLabel = "FILE", description = "Take this in the place of one letter's record.")
    @Nullable
    Path corrected;

    @Option(names = "--key", paramLabel = "COLUMN", split = ",", description = "The key's columns, as for load.")
    List<String> key = new ArrayList<>();

    @Option(names = "--format", paramLabel = "NAME", description = "The records' format, as for load.")
    @Nullable
    String format;

    @Option(
            names = "--schema-registry",
            paramLabel = "URL",
            description = "Where the schemas of Confluent's wire format are.")
    @Nullable
    String schemaRegistry;

    @Option(names = "--no-maintain", description = "Only append.")
    boolean noMaintain;

    @Override
    public Integer call() {
        Selection selection = filters.selection(ids);
        try (Sinkwell sinkwell = options.start(InputOptions.settings(format, schemaRegistry))) {
            Counts counts = replay(sinkwell, selection);
            Report report = counts.appended() == 0 || noMaintain
                    ? new Report(List.of())
                    : sinkwell.maintenance().run(Mode.DUE, Instant.MAX);
            new Summary(options, sinkwell).afterLoad(counts, report);
            return Summary.status(counts, report);
        }
    }

    private Counts replay(Sinkwell sinkwell, Selection selection) {
        DeadLetters letters = new DeadLetters(sinkwell.settings());
        if (sinkwell.settings().scopes().values().stream()
                .map(TableSettings::transforms)
                .noneMatch(table -> table.hidesColumns() || table.clearsColumns())) {
            letters.refuseEncrypted("a dead letter was stored by settings that hide columns, and these hide none; name"
                    + " those with --config, or if nothing is to be hidden any more, set clear-columns: ['*']");
        }
        Function<DeadLetterStore, Ingest> ingests = store -> sinkwell.newIngest(key, store);
        Path copy = corrected;
        if (copy == null) {
            letters.requireAll(selection);
            return Replay.run(letters, selection, ingests);
        }
        if (ids.size() != 1 || !Files.isRegularFile(copy)) {
            throw new SettingsException(
                    ids.size() == 1 ? "there is no file " + copy : "--corrected needs the id of one letter");
        }
        return new Correction(sinkwell.settings(), letters, ingests)
                .replay(ids.get(0), () -> Files.newInputStream(copy));
    }
}
