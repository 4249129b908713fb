package dev.sinkwell.operate.erase;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.events.Event;
import dev.sinkwell.rig.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The commands {@code erase} and {@code mask}, on a rig. */
public record Erasing(Rig rig) {
    public KeyErasure prepare(String table, KeyInput keys) {
        Sinkwell sinkwell = rig.sinkwell();
        return new KeyErasure(rig.warehouse(), sinkwell.settings(), sinkwell.maintenance(), rig.clock, table, keys);
    }

    /** Keys are JSON with single quotes. */
    public KeyErasure prepare(String table, String... keys) {
        return prepare(table, new KeyInput(Stream.of(keys).map(Event::json).toList(), null, List.of()));
    }

    public KeyErasure erase(String... keys) {
        return run(prepare("public_t", keys));
    }

    public <T extends ValueRemoval> T run(T removal) {
        removal.run(rig.clock::advance);
        return removal;
    }

    public Masking mask() {
        Sinkwell sinkwell = rig.sinkwell();
        return new Masking(rig.warehouse(), sinkwell.settings(), sinkwell.maintenance(), rig.clock, "public_t");
    }

    /** The tables and dead letters that hold the text, in a row or a description; locally also the files with its bytes. */
    List<String> placesWith(String text) {
        List<String> places = new ArrayList<>();
        for (String name : rig.warehouse().tableNames()) {
            rig.warehouse()
                    .describe(name)
                    .filter(table -> (table + " "
                                    + rig.query("SELECT * FROM "
                                            + rig.warehouse().dialect().table(name)))
                            .contains(text))
                    .ifPresent(table -> places.add(name));
        }
        rig.letters().stream().filter(letter -> letter.contains(text)).forEach(letter -> places.add("letter"));
        if (rig.bigQuery == null) {
            try (Stream<Path> files = Files.walk(rig.sinkwell().settings().folder())) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1).contains(text)) {
                        places.add(file.getFileName().toString());
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return places;
    }
}
