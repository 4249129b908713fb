package dev.sinkwell.operate.source;

import java.util.List;

/**
 * What the two sides had for a key when they disagreed. Each row is its columns' hashes, or empty where there was none.
 *
 * @param token the order token of the warehouse's row
 */
record Difference(String source, String stored, String token) {
    static final String REPEATED = "repeated-in-source";

    /** What a later difference of the same key says of this one. */
    enum Verdict {
        ARRIVED,
        CHANGING,
        FAULT
    }

    static Difference parse(String text) {
        List<String> parts = List.of(text.split(" ", 3));
        return new Difference(parts.get(0), parts.get(1), parts.get(2));
    }

    String text() {
        return source + " " + stored + " " + token;
    }

    /**
     * The warehouse is read before the source. So this difference means that a change was on its way, or lost, and one
     * that was on its way has moved the warehouse's row by now.
     */
    Verdict judgedBy(Difference later) {
        if (later.stored.equals(source) && !source.equals(KeyFile.REPEATED)) {
            return Verdict.ARRIVED;
        }
        boolean moved = !later.stored.equals(stored) || !later.token.equals(token);
        // A row that came and went leaves no token to tell by.
        boolean mayHaveMoved = stored.isEmpty() && !later.source.equals(source);
        return moved || mayHaveMoved ? Verdict.CHANGING : Verdict.FAULT;
    }

    String kind() {
        if (source.equals(KeyFile.REPEATED)) {
            return REPEATED;
        }
        return stored.isEmpty() ? "only-in-source" : source.isEmpty() ? "only-in-warehouse" : "differs-from-source";
    }
}
