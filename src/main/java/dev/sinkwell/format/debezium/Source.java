package dev.sinkwell.format.debezium;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.value.Row;
import dev.sinkwell.value.read.Scalars;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The members of an event's {@code source} block that say where and when the change happened. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would be one more object for each event
final class Source {
    enum Member {
        CONNECTOR,
        NAME,
        DB,
        SCHEMA,
        TABLE,
        SNAPSHOT,
        TS_MS,
        TS_US,
        SEQUENCE,
        LSN,
        FILE,
        POS,
        ROW,
        COMMIT_LSN,
        CHANGE_LSN,
        EVENT_SERIAL_NO,
        COMMIT_SCN,
        SCN,
        RS_ID,
        SSN,
        LCR_POSITION,
        COLLECTION,
        ORD,
        KEYSPACE,
        GTID,
        VALUE_CAPTURE_TYPE,
        SERVER_ID,
        TX_ID,
        LSID,
        TXN_NUMBER,
        SERVER_TRANSACTION_ID,
        SYNC_EPOCH,
        SYNC_PHASE,
        SYNC_KEY
    }

    private static final int SLOTS = Member.values().length;

    private static final Map<String, Integer> BY_NAME = new HashMap<>(64);

    static {
        for (Member member : Member.values()) {
            BY_NAME.put(member.name().toLowerCase(Locale.ROOT).intern(), member.ordinal());
        }
        BY_NAME.put("txId", Member.TX_ID.ordinal());
        BY_NAME.put("txnNumber", Member.TXN_NUMBER.ordinal());
    }

    static final Source NONE = new Source();

    private final @Nullable Object[] members = new Object[SLOTS];
    private @Nullable Sequence sequence;

    private Source() {}

    static Source of(Map<String, Object> members) {
        Source source = new Source();
        members.forEach(source::put);
        return source;
    }

    static Source of(Row members) {
        Source source = new Source();
        for (int i = 0; i < members.size(); i++) {
            if (members.value(i) != null) {
                source.put(members.field(i).name(), members.value(i));
            }
        }
        return source;
    }

    private @Nullable Object get(Member member) {
        return members[member.ordinal()];
    }

    private void put(String name, @Nullable Object value) {
        Integer slot = BY_NAME.get(name);
        if (slot != null && value != null) {
            members[slot] = value;
        }
    }

    boolean isFromConnector() {
        return has(Member.CONNECTOR) || has(Member.TABLE);
    }

    boolean isFrom(String connector) {
        return connector.equals(get(Member.CONNECTOR));
    }

    boolean isOfSync() {
        return has(Member.SYNC_EPOCH);
    }

    /** Empty unless sync names the key's columns. Its events travel in batches, so no key comes beside them. */
    List<String> keyColumns() {
        return get(Member.SYNC_KEY) instanceof List<?> names ? Lists.transform(names, String::valueOf) : List.of();
    }

    boolean isMongo() {
        return isFrom("mongodb") || has(Member.COLLECTION);
    }

    boolean has(Member name) {
        return get(name) != null;
    }

    /** Empty where the member is missing. */
    String text(Member name) {
        return Objects.toString(get(name), "");
    }

    /** Zero where the member is missing; one that is no unsigned number throws {@link NumberFormatException}. */
    long number(Member name) {
        Object value = requireNonNullElse(get(name), 0L);
        Long number = Scalars.whole(value);
        return number != null ? number : Long.parseUnsignedLong(value.toString());
    }

    @Nullable
    Sequence sequence() {
        if (sequence == null && has(Member.SEQUENCE)) {
            sequence = Sequence.parse(text(Member.SEQUENCE));
        }
        return sequence;
    }

    boolean isSnapshot() {
        return has(Member.SNAPSHOT) && !text(Member.SNAPSHOT).equals("false");
    }

    @Nullable
    SourceTable table() {
        // Vitess leaves db empty.
        String schema = text(
                !text(Member.SCHEMA).isEmpty()
                        ? Member.SCHEMA
                        : text(Member.DB).isEmpty() ? Member.KEYSPACE : Member.DB);
        String table = text(has(Member.COLLECTION) ? Member.COLLECTION : Member.TABLE);
        return table.isEmpty() ? null : new SourceTable(text(Member.NAME), text(Member.DB), schema, table);
    }

    /** Null where there is none; old connectors send zero for a snapshot. */
    @Nullable
    Instant time() {
        Instant exact = Scalars.sourceTime(get(Member.TS_US), ChronoUnit.MICROS);
        return exact != null ? exact : Scalars.sourceTime(get(Member.TS_MS), ChronoUnit.MILLIS);
    }
}
