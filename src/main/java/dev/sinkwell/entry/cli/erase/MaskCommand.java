package dev.sinkwell.entry.cli.erase;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.operate.erase.Masking;
import dev.sinkwell.operate.erase.ValueRemoval;
import dev.sinkwell.telemetry.Log;
import java.time.Clock;
import picocli.CommandLine.Command;

@Command(
        name = "mask",
        description = "Hides the columns that the settings hide in the rows that are already stored too.",
        footer = {"  sinkwell mask public_customers", "  sinkwell mask public_customers --config production.yaml --yes"
        })
public final class MaskCommand extends RemovalCommand {
    @Override
    ValueRemoval prepare(Sinkwell sinkwell) {
        Masking masking = new Masking(
                sinkwell.warehouse(), sinkwell.settings(), sinkwell.maintenance(), Clock.systemUTC(), table);
        options.say(Log.printable(
                "Stored values of " + String.join(", ", masking.columns()) + " become **** or NULL, in:"));
        return masking;
    }
}
