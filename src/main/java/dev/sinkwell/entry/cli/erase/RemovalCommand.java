package dev.sinkwell.entry.cli.erase;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.entry.cli.common.CommonOptions;
import dev.sinkwell.entry.cli.common.ExitStatus;
import dev.sinkwell.entry.cli.common.TextTable;
import dev.sinkwell.operate.erase.ValueRemoval;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what will go, asks, removes it, and names what is out of reach. */
abstract class RemovalCommand implements Callable<Integer> {
    @Mixin
    CommonOptions options = new CommonOptions();

    @Parameters(paramLabel = "TABLE", description = "The table's name in the warehouse.")
    String table = "";

    @Option(names = "--yes", description = "Do not ask.")
    boolean yes;

    /** Also says in a line what it is about. */
    abstract ValueRemoval prepare(Sinkwell sinkwell);

    @Override
    public Integer call() throws IOException {
        try (Sinkwell sinkwell = options.start()) {
            ValueRemoval removal = prepare(sinkwell);
            Map<String, Long> found = removal.found();
            if (!options.json) {
                TextTable lines = new TextTable(options.out());
                found.forEach((place, count) -> lines.add(ImmutableMap.of("place", place, "rows", count)));
                lines.finish();
            }
            boolean agreed = yes || (!options.json && ask());
            if (agreed) {
                removal.run(this::pause);
                options.say("Done. Out of Sinkwell's reach:");
                removal.outOfReach().forEach(place -> options.say("  - " + Log.printable(place)));
            } else {
                Log.error("nothing was removed; answer yes, or give --yes", Map.of());
            }
            if (options.json) {
                options.out()
                        .println(Json.write(ImmutableMap.of(
                                "table", table, "done", agreed, "rows", found, "out_of_reach", removal.outOfReach())));
            }
            return agreed ? ExitStatus.DONE : ExitStatus.WRONG_USAGE;
        }
    }

    private boolean ask() throws IOException {
        options.say("This cannot be undone. Go on? [yes/no]");
        String answer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y|yes");
    }

    private void pause(Duration time) {
        if (!time.isZero()) {
            options.say("Waiting " + time.toSeconds() + " s, until running instances keep these keys out.");
            Uninterruptibles.sleepUninterruptibly(time);
        }
    }
}
