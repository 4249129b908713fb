package dev.sinkwell.message.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.primitives.Ints;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Caches;
import java.time.Duration;
import java.util.function.Supplier;

/** Schemas by their ids. One never changes, so none expires. */
public final class SchemaCache<S extends RecordSchema> {
    public static final int MOST_SCHEMAS = 2000;
    /** Long enough that a file of records with one bad id does not ask for each of them. */
    public static final Duration ASK_AGAIN_AFTER = Duration.ofSeconds(1);

    private static final int HEAVIEST_TOGETHER = 32 << 20;

    private final Cache<Object, S> schemas = Caches.builder()
            .maximumWeight(HEAVIEST_TOGETHER)
            .weigher((Object id, S schema) ->
                    Ints.constrainToRange(schema.memory(), HEAVIEST_TOGETHER / MOST_SCHEMAS, HEAVIEST_TOGETHER))
            .build();

    private final Cache<Object, BadRecordException> refusals = brief();

    /** A cache for answers that may soon be others. */
    public static <K, V> Cache<K, V> brief() {
        return Caches.builder()
                .maximumSize(MOST_SCHEMAS)
                .expireAfterWrite(ASK_AGAIN_AFTER)
                .build();
    }

    /** Not with the cache's loader: during an outage, callers would queue and time out one after another. */
    public S get(Object id, Supplier<S> fetch) {
        S known = schemas.getIfPresent(id);
        if (known != null) {
            return known;
        }
        BadRecordException refusal = refusals.getIfPresent(id);
        if (refusal != null) {
            throw refusal;
        }
        try {
            S schema = fetch.get();
            schemas.put(id, schema);
            return schema;
        } catch (BadRecordException e) {
            refusals.put(id, e);
            throw e;
        }
    }
}
