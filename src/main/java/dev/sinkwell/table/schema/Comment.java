package dev.sinkwell.table.schema;

import com.google.common.collect.Streams;
import dev.sinkwell.value.Hashes;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The source's newest comment on a column or a table.
 *
 * @param text empty if it was removed
 * @param earlier the hashes of its last texts. A description with one of them is Sinkwell's, and any other the user's.
 */
public record Comment(String text, Place at, List<String> earlier) {
    /** BigQuery's limits on descriptions. They hold locally too, so that both warehouses show the same. */
    private static final int LONGEST_OF_COLUMN = 1024;

    private static final int LONGEST_OF_TABLE = 16_384;
    private static final int MOST_EARLIER = 20;
    private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\p{Cs}]");

    /** {@code column} is empty for the table's. */
    public static Comment of(String column, String given, Place at) {
        int longest = column.isEmpty() ? LONGEST_OF_TABLE : LONGEST_OF_COLUMN;
        String text = given.strip();
        text = text.length() > longest ? text.substring(0, longest - 1) + "…" : text;
        return new Comment(UNSTORABLE.matcher(text).replaceAll("").strip(), at, List.of());
    }

    /** Whether the description may be replaced. */
    public boolean owns(String description) {
        return description.isEmpty() || description.equals(text) || earlier.contains(hash(description));
    }

    /** The newer of the two. At one place, the other. */
    public Comment then(Comment other) {
        return Place.ORDER.compare(at, other.at) <= 0 ? other.replacing(this) : this;
    }

    public Comment movedAt(Place rename) {
        return new Comment(text, rename, earlier);
    }

    /** This comment, which also owns the descriptions that the other did. */
    public Comment replacing(Comment old) {
        Stream<String> texts = old.text.isEmpty() || old.text.equals(text) ? Stream.empty() : Stream.of(hash(old.text));
        return new Comment(
                text,
                at,
                Streams.concat(texts, earlier.stream(), old.earlier.stream())
                        .distinct()
                        .limit(MOST_EARLIER)
                        .toList());
    }

    public List<Object> stored() {
        return List.of(text, at.stored(), earlier);
    }

    public static Comment read(Object stored) {
        List<?> parts = (List<?>) stored;
        return new Comment(
                (String) parts.get(0),
                Place.read(parts.get(1)),
                ((List<?>) parts.get(2)).stream().map(String.class::cast).toList());
    }

    private static String hash(String text) {
        return Hashes.of(text).substring(0, 12);
    }
}
