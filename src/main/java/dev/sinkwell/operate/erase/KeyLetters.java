package dev.sinkwell.operate.erase;

import static java.util.Objects.requireNonNull;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.Op;
import dev.sinkwell.config.Settings;
import dev.sinkwell.deadletter.DeadLetters;
import dev.sinkwell.deadletter.LetterFile;
import dev.sinkwell.deadletter.StoredLetter;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.ingest.key.KeyHashes;
import dev.sinkwell.ingest.route.Destination;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.table.Mapping;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.erasure.Erasure;
import dev.sinkwell.transform.Transforms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The dead letters of some keys. Each is decoded again, and its key taken through the table's transforms. */
final class KeyLetters {
    private final TableFamily family;
    private final DeadLetters letters;
    private final Decoder decoder;
    private final Destinations destinations;
    private final List<StoredKeys> stored;

    /** The ids of those that go, and of those that may hold a key but cannot be taken apart. */
    final Set<String> own = new LinkedHashSet<>();

    final Set<String> unknown = new LinkedHashSet<>();

    /** Each erasure, reaching as far as the letters too, so that none comes back as a row or a letter. */
    final IdentityHashMap<StoredKeys, Erasure> erasures = new IdentityHashMap<>();

    private final Set<LetterFile> filesWithOwn = new LinkedHashSet<>();

    KeyLetters(TableFamily family, List<StoredKeys> stored, DeadLetters letters, Transforms transforms) {
        Settings settings = family.plans().settings();
        this.family = family;
        this.stored = stored;
        this.letters = letters;
        decoder = Ingest.decoder(settings);
        destinations = new Destinations(settings, transforms, List.of());
        stored.forEach(part -> erasures.put(part, part.erasure()));
        family.letterFiles(letters).forEach(file -> letters.open(file).forEach(letter -> judge(letter, file)));
    }

    void remove() {
        filesWithOwn.forEach(file -> letters.remove(file, own));
    }

    private void judge(StoredLetter letter, LetterFile file) {
        Changes found = new Changes();
        Message message = letter.letter().messageOf(letter.letter().bytes());
        try {
            decoder.decode(message, found);
        } catch (IOException e) {
            throw new UncheckedIOException("could not read the dead letter " + letter.id() + ": " + e, e);
        }
        Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
        found.changes.forEach(
                change -> verdicts.add(judge(change, message, letter.letter().table())));
        if (found.hasRejects || letter.letter().isUnopened()) {
            verdicts.add(Verdict.UNKNOWN);
        }
        // A letter that also holds other rows must not be lost.
        if (verdicts.equals(Set.of(Verdict.ERASED))) {
            own.add(letter.id());
            filesWithOwn.add(file);
        } else if (verdicts.contains(Verdict.ERASED) || verdicts.contains(Verdict.UNKNOWN)) {
            unknown.add(letter.id());
        }
    }

    private Verdict judge(Change change, Message message, String table) {
        Destination destination = destinations.of(change, message);
        // A tombstone names no table. A row goes by the settings, which may have parted it from the letter's table
        // since.
        Names names = change.isTombstone() && !table.isEmpty() ? Names.ofTable(table) : destination.names();
        if (change.op() == Op.TRUNCATE || !family.has(names)) {
            return Verdict.OTHER;
        }
        Verdict verdict = Verdict.UNKNOWN;
        for (StoredKeys part : stored) {
            Mapping mapping = part.member().plan().mapping();
            if (part.member().names().log().equals(names.log())) {
                if (!change.isTombstone() && !destination.admits(change.table(), mapping)) {
                    return Verdict.OTHER;
                }
                Change prepared = destination
                        .following(mapping.schemaChanges(), family.plans().catalog())
                        .asFarAsPossible(change);
                String key = new KeyHashes(part.keys().columns(), mapping).ofRow(prepared);
                if (part.erasure().keys().contains(key)) {
                    erasures.compute(
                            part,
                            (unused, erasure) -> requireNonNull(erasure).through(prepared, mapping.tokenOf(prepared)));
                    return Verdict.ERASED;
                }
                verdict = key.isEmpty() || !part.keys().given() ? Verdict.UNKNOWN : Verdict.OTHER;
            }
        }
        return verdict;
    }

    private enum Verdict {
        ERASED,
        OTHER,
        UNKNOWN
    }

    private static final class Changes implements Decoder.Listener {
        final List<Change> changes = new ArrayList<>();
        boolean hasRejects;

        @Override
        public void decoded(RawRecord record, List<Change> more) {
            changes.addAll(more);
        }

        @Override
        public void rejected(RawRecord record, BadRecordException cause) {
            hasRejects = true;
        }
    }
}
