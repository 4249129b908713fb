package dev.sinkwell.entry.cli.erase;

import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.operate.erase.KeyErasure;
import dev.sinkwell.operate.erase.KeyInput;
import dev.sinkwell.operate.erase.ValueRemoval;
import dev.sinkwell.telemetry.Log;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "erase",
        description = "Removes all that is stored of some keys, and keeps their old changes from coming back.",
        footer = {
            "  sinkwell erase public_customers --key '{\"id\":41}'",
            "  sinkwell erase public_customers --keys ids.csv --yes"
        })
public final class EraseCommand extends RemovalCommand {
    @Option(names = "--key", paramLabel = "JSON", description = "A primary key, as a JSON object. May be repeated.")
    List<String> keys = new ArrayList<>();

    @Option(names = "--keys", paramLabel = "FILE", description = "Many keys: CSV with a header, or JSON objects.")
    @Nullable
    String file;

    @Option(
            names = "--by",
            paramLabel = "COLUMN",
            split = ",",
            description = "The file's columns to match, for a table without a primary key.")
    List<String> by = new ArrayList<>();

    @Override
    ValueRemoval prepare(Sinkwell sinkwell) {
        if (keys.isEmpty() && file == null) {
            throw new SettingsException("name what to erase with --key '{\"id\":41}', or with --keys FILE");
        }
        KeyErasure erasure = new KeyErasure(
                sinkwell.warehouse(),
                sinkwell.settings(),
                sinkwell.maintenance(),
                Clock.systemUTC(),
                table,
                new KeyInput(keys, file, by));
        options.say("To be erased from " + Log.printable(table) + ", for " + erasure.keys()
                + (erasure.keys() == 1 ? " key:" : " keys:"));
        return erasure;
    }
}
