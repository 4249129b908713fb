package dev.sinkwell.table;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has happened to a table as a whole. {@link Mapping} says what each part means. */
record TableFacts(
        Mapping.@Nullable Hidden hidden,
        Set<Flag> flags,
        @Nullable Instant tokensFrom,
        List<String> signs,
        @Nullable Instant unplacedDeleteAt) {

    /** Each is stored under its name in lower case, and is never unset. */
    enum Flag {
        REKEYED,
        PARTIAL,
        TOMBSTONES,
        SHARDS,
        ERASURES;

        String member() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    boolean has(Flag flag) {
        return flags.contains(flag);
    }

    TableFacts with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new TableFacts(hidden, more, tokensFrom, signs, unplacedDeleteAt);
    }

    TableFacts withHidden(Mapping.Hidden other) {
        return new TableFacts(other, flags, tokensFrom, signs, unplacedDeleteAt);
    }

    TableFacts withTokensFrom(@Nullable Instant time) {
        return new TableFacts(hidden, flags, time, signs, unplacedDeleteAt);
    }

    TableFacts withSigns(List<String> other) {
        return new TableFacts(hidden, flags, tokensFrom, other, unplacedDeleteAt);
    }

    TableFacts withUnplacedDeleteAt(Instant time) {
        return new TableFacts(hidden, flags, tokensFrom, signs, time);
    }
}
