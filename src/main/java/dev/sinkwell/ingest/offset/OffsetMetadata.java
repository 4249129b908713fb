package dev.sinkwell.ingest.offset;

import dev.sinkwell.config.read.SettingsException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a partition's writer leaves for the next in the committed offset's metadata; docs/contributing/stored-formats.md specifies it.
 *
 * @param since no row from the committed offset on was stamped before this
 * @param streams by log, the last stream that was opened to it, while that is open or rows from the committed offset
 *     on may be there
 */
public record OffsetMetadata(Instant since, Map<String, String> streams) {
    private static final String PREFIX = "sinkwell";
    private static final int FORMAT = 1;

    private static final Pattern START = Pattern.compile(PREFIX + "/(\\d+)(?: (\\d{1,12}))?(?= |$)");

    /** A log's name may hold spaces but no equals sign, and a stream's name no space. */
    private static final Pattern STREAM = Pattern.compile("\\G ([^=]+)=([^ ]+)");

    /** Nothing where the metadata is not Sinkwell's, as after a reset of the offsets. */
    public static Optional<OffsetMetadata> parse(String metadata) {
        Matcher start = START.matcher(metadata);
        if (!start.lookingAt()) {
            return Optional.empty();
        }
        if (!start.group(1).equals(Integer.toString(FORMAT))) {
            throw new SettingsException("the group's offsets were committed by a newer Sinkwell; upgrade to use it");
        }
        Map<String, String> streams = new TreeMap<>();
        int end = start.end();
        for (Matcher stream = STREAM.matcher(metadata).region(end, metadata.length());
                stream.find();
                end = stream.end()) {
            streams.put(stream.group(1), stream.group(2));
        }
        if (start.group(2) == null || end < metadata.length()) {
            throw new SettingsException("the metadata of the group's offsets is damaged; stop its workers, and reset"
                    + " the offsets to where they are, which clears it");
        }
        return Optional.of(new OffsetMetadata(Instant.ofEpochSecond(Long.parseLong(start.group(2))), streams));
    }

    OffsetMetadata with(String log, String stream) {
        Map<String, String> more = new TreeMap<>(streams);
        more.put(log, stream);
        return new OffsetMetadata(since, more);
    }

    OffsetMetadata without(Predicate<String> logs) {
        Map<String, String> fewer = new TreeMap<>(streams);
        fewer.keySet().removeIf(logs);
        return new OffsetMetadata(since, fewer);
    }

    String text() {
        StringBuilder text = new StringBuilder(PREFIX + "/" + FORMAT + " " + since.getEpochSecond());
        streams.forEach(
                (log, stream) -> text.append(' ').append(log).append('=').append(stream));
        return text.toString();
    }
}
