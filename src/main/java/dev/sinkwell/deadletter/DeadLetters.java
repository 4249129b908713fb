package dev.sinkwell.deadletter;

import dev.sinkwell.config.Settings;
import dev.sinkwell.config.read.SettingsException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.ParallelCalls;
import dev.sinkwell.remote.google.CloudStorage;
import dev.sinkwell.telemetry.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The bucket or folder of dead letters. */
public final class DeadLetters {
    /** How many letters have one table, which is empty where none is known, and one reason. */
    public record Count(String table, String reason, long letters) {}

    private final LetterStorage storage;
    private final LetterKeys keys;

    public DeadLetters(Settings settings) {
        this(storage(settings), settings);
    }

    DeadLetters(LetterStorage storage, Settings settings) {
        this.storage = storage;
        keys = new LetterKeys(settings);
    }

    private static LetterStorage storage(Settings settings) {
        String bucket = settings.deadLetterBucket();
        return bucket == null
                ? new FolderStorage(settings.deadLetterFolder())
                : new BucketStorage(bucket, new CloudStorage(settings.storageEndpoint(), settings.retryFor()));
    }

    /** Stores those that are not there yet, and returns where each is. */
    List<String> add(List<DeadLetter> letters) {
        return store(letters, storage::add);
    }

    /** The same, but one that is there gets its new header. That takes the right to delete. */
    public List<String> replace(List<DeadLetter> letters) {
        return store(letters, storage::replace);
    }

    private List<String> store(List<DeadLetter> letters, BiConsumer<String, Message.Body> put) {
        LetterKey key = letters.isEmpty() ? null : keys.forWriting();
        List<StoredLetter> measured =
                letters.stream().map(letter -> StoredLetter.of(letter, key)).toList();
        IdentityHashMap<StoredLetter, String> locations = new IdentityHashMap<>();
        Map<String, List<StoredLetter>> files = new LinkedHashMap<>();
        for (List<StoredLetter> file : LetterFileFormat.intoFiles(measured)) {
            String name = LetterFile.nameOf(file);
            String location = storage.location(name);
            files.put(name, file);
            file.forEach(letter -> locations.put(letter, location));
        }
        ParallelCalls.forEach(
                List.copyOf(files.entrySet()),
                file -> put.accept(file.getKey(), () -> LetterFileFormat.write(file.getValue(), key)));
        return measured.stream().map(locations::get).toList();
    }

    /** The counts by table and then by reason. They come from the names, with no download. */
    public List<Count> counts() {
        return counts(Selection.ALL);
    }

    public List<Count> counts(Selection selection) {
        Map<List<String>, Long> sums = new HashMap<>();
        files(selection)
                .forEach(file -> sums.merge(List.of(file.table(), file.reason()), (long) file.letters(), Long::sum));
        return sums.entrySet().stream()
                .map(sum -> new Count(sum.getKey().get(0), sum.getKey().get(1), sum.getValue()))
                .sorted(Comparator.comparing(Count::table).thenComparing(Count::reason))
                .toList();
    }

    /** Whether a letter of this table, or of none that is known, was sent between these times. */
    public boolean anyBetween(String table, Instant from, Instant to) {
        return Stream.of(table, "")
                .flatMap(name -> letters(new Selection(name, null, Set.of())))
                .map(stored -> stored.letter().origin().transport().time())
                .anyMatch(time -> !time.isBefore(from) && !time.isAfter(to));
    }

    /** The files that may hold selected letters, found as they are asked for. */
    public Stream<LetterFile> files(Selection selection) {
        return selection
                .reasons()
                .flatMap(reason -> storage.names(reason.code()))
                .flatMap(name -> LetterFile.named(name).stream())
                .map(this::withWholeTable)
                .filter(selection::takes);
    }

    /** Throws if there is none with this id, or if its key is missing. */
    public StoredLetter find(String id) {
        return letters(Selection.of(id))
                .findFirst()
                .orElseThrow(() -> missing(id))
                .requireUnlocked();
    }

    /** Throws unless each of the selection's ids names a letter that it takes. */
    public void requireAll(Selection selection) {
        if (selection.ids().isEmpty()) {
            return;
        }
        Set<String> unseen = new TreeSet<>(selection.ids());
        letters(selection).forEach(stored -> unseen.remove(stored.id()));
        if (!unseen.isEmpty()) {
            throw missing(String.join(", ", unseen));
        }
    }

    /** The selected letters, read a file at a time. One that is damaged is skipped with a warning. No key is needed. */
    public Stream<StoredLetter> letters(Selection selection) {
        return files(selection).flatMap(this::readable).filter(selection::takes);
    }

    private Stream<StoredLetter> readable(LetterFile file) {
        try {
            return read(file).stream();
        } catch (UncheckedIOException e) {
            Log.warn(Log.describe(e), Map.of());
            return Stream.empty();
        }
    }

    private static SettingsException missing(String id) {
        return new SettingsException("found no dead letter " + id + "; sinkwell dead-letters list shows the ids");
    }

    private LetterFile withWholeTable(LetterFile file) {
        return !file.table().equals(LetterFile.LONG_TABLE)
                ? file
                : readable(file)
                        .findFirst()
                        .map(first -> new LetterFile(
                                file.name(), file.reason(), first.letter().table(), file.letters()))
                        .orElse(file);
    }

    /** The letters inside; none if it has been removed meanwhile. Throws if their key is missing. */
    public List<StoredLetter> open(LetterFile file) {
        return read(file).stream().map(StoredLetter::requireUnlocked).toList();
    }

    private List<StoredLetter> read(LetterFile file) {
        Message.Body content = storage.find(file.name()).orElse(null);
        try {
            return content == null ? List.of() : LetterFileFormat.read(content, file.letters(), keys);
        } catch (IOException e) {
            throw new UncheckedIOException("could not read " + location(file) + ": " + Log.describe(e), e);
        }
    }

    public void remove(List<LetterFile> files) {
        ParallelCalls.forEach(files, file -> storage.remove(file.name()));
    }

    /** Removes one letter, having stored the others of its file anew. */
    public void remove(String id) {
        files(Selection.of(id)).toList().forEach(file -> remove(file, Set.of(id)));
    }

    /** The same for those of these letters that are in the file. */
    public void remove(LetterFile file, Set<String> ids) {
        List<StoredLetter> all = readable(file).toList();
        List<DeadLetter> others = all.stream()
                .filter(stored -> !ids.contains(stored.id()))
                .map(StoredLetter::letter)
                .toList();
        if (others.size() < all.size()) {
            replace(others);
            storage.remove(file.name());
        }
    }

    /** Whether the file was stored while the settings hid no column. Only then is a letter's hash that of its bytes alone. */
    public boolean isClear(LetterFile file) {
        return open(file).stream()
                .limit(1)
                .anyMatch(
                        stored -> StoredLetter.of(stored.letter(), null).hash().equals(stored.hash()));
    }

    /** Stores the file's letters as the settings now have it, which is encrypted if they hide a column. */
    public void storeAgain(LetterFile file) {
        if (!replace(open(file).stream().map(StoredLetter::letter).toList()).contains(location(file))) {
            storage.remove(file.name());
        }
    }

    /** Has each encrypted letter refused, for a caller that would store its hidden columns in clear. */
    public void refuseEncrypted(String why) {
        keys.refuse(why);
    }

    public String location(LetterFile file) {
        return storage.location(file.name());
    }
}
