package dev.sinkwell.entry.cli.sync;

import dev.sinkwell.config.PubSubSettings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.entry.cli.common.Summary;
import dev.sinkwell.entry.pull.FilePublisher;
import dev.sinkwell.entry.sync.Progress;
import dev.sinkwell.entry.sync.Schedule;
import dev.sinkwell.entry.sync.Sync;
import dev.sinkwell.entry.sync.event.Target;
import dev.sinkwell.maintain.report.Report;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.operate.verify.HidingCheck;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Json;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sync",
        description = "Reads a PostgreSQL or MySQL database: every table at first, and from then on what has changed.",
        footer = {
            "  sinkwell sync --source 'jdbc:postgresql://localhost/shop?user=app'",
            "  sinkwell sync --source 'jdbc:mysql://localhost/shop?user=app' --follow"
        })
public final class SyncCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Option(
            names = "--source",
            required = true,
            paramLabel = "JDBC_URL",
            description = "The database. The password is in " + Address.PASSWORD_VARIABLE + ".")
    String url = "";

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The source's name in the warehouse (default: the database's).")
    @Nullable
    String name;

    @Option(names = "--follow", description = "Keep reading until stopped.")
    boolean follow;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "Publish the changes to this Pub/Sub topic, and append none.")
    @Nullable
    String topic;

    @Option(names = "--resnapshot", paramLabel = "TABLE", description = "Read this table again. It may be repeated.")
    List<String> resnapshots = new ArrayList<>();

    @Option(names = "--forget", description = "Remove this sync's slot, publication and position. The tables stay.")
    boolean forget;

    @Option(names = "--no-maintain", description = "Only append. The __latest views show the changes all the same.")
    boolean noMaintain;

    @Override
    public Integer call() throws InterruptedException {
        checkUsage();
        // The drivers pass a time without a zone through the JVM's, which moves one that summer time skips.
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
        if (options.json) {
            Log.useJson();
        }
        try (Sinkwell sinkwell = options.start();
                FilePublisher publisher = topic == null ? null : FilePublisher.open(sinkwell.settings(), topic)) {
            EngineWarnings.forward();
            Target target =
                    publisher == null ? new Target.Appending(sinkwell) : new Target.Publishing(publisher::publish);
            Progress progress = new Progress(!options.json && Boolean.getBoolean("terminal"));
            Address address = Address.of(url, sinkwell.settings());
            Supplier<Sync> opener = () -> Sync.open(address, name, sinkwell.settings(), target, progress);
            if (forget) {
                return forget(opener);
            }
            Supplier<Report> maintenance = () -> publisher != null
                    ? new Report(List.of())
                    : sinkwell.maintenance().run(noMaintain ? Mode.PREPARE : Mode.DUE, Instant.MAX);
            Schedule schedule = new Schedule(opener, resnapshots, maintenance);
            if (follow) {
                schedule.follow(sinkwell.settings().isLocal());
            }
            Schedule.Outcome outcome = schedule.once();
            if (publisher == null) {
                new Summary(options, sinkwell).afterLoad(target.counts(), outcome.report());
                HidingCheck.warnings(sinkwell.settings(), sinkwell.warehouse())
                        .forEach(warning -> Log.warn(warning, Map.of()));
            } else {
                printPublished(target.counts().appended(), publisher.topic());
            }
            return outcome.complete() ? Summary.status(target.counts(), outcome.report()) : ExitStatus.FAILED;
        }
    }

    private void checkUsage() {
        if (forget && (follow || topic != null || !resnapshots.isEmpty())) {
            throw new SettingsException(
                    "--forget reads nothing, so it goes without --follow, --topic and --resnapshot");
        }
        if (topic != null && !PubSubSettings.isTopic(topic)) {
            throw new SettingsException(
                    "--topic accepts a name or projects/PROJECT/topics/NAME, not " + Json.write(topic));
        }
        if (name != null && name.isBlank()) {
            throw new SettingsException("--name is empty; give the source a name, or leave the flag out");
        }
    }

    private int forget(Supplier<Sync> opener) {
        try (Sync sync = opener.get()) {
            options.say("Nothing of this sync is left in " + Log.printable(sync.forget())
                    + ". The tables stay, and another sync would read them all again.");
            return ExitStatus.DONE;
        }
    }

    private void printPublished(long records, String fullTopic) {
        options.out()
                .println(
                        options.json
                                ? Json.write(new TreeMap<>(Map.of("published", records, "topic", fullTopic)))
                                : String.format(Locale.ROOT, "Published %,d records to %s.", records, fullTopic));
    }
}
