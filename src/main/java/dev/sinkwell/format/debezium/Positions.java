package dev.sinkwell.format.debezium;

import dev.sinkwell.change.Position;
import dev.sinkwell.format.debezium.Source.Member;
import dev.sinkwell.format.event.LogPlaces;
import dev.sinkwell.limit.BadRecordException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Each connector's place in its log. Time is not order, so it is no part of any of them. */
final class Positions {
    /** The least 64-bit number, exact or rounded as a float, is no place in a log. Unsigned, it would outrank all. */
    private static final Pattern NO_LSN = Pattern.compile("-922337203685477\\d{4}");

    private static final Pattern REDO_RECORD =
            Pattern.compile("(?<!\\p{XDigit})(\\p{XDigit}+)\\.(\\p{XDigit}+)\\.(\\p{XDigit}+)");

    private Positions() {}

    /** Null where the event has no position. {@code readMicros} is when the connector read it, or zero. */
    static @Nullable Position of(Source source, boolean snapshot, long readMicros) {
        try {
            Position inLog = inLog(source, snapshot, readMicros);
            return source.isOfSync() ? ofSync(source.number(Member.SYNC_EPOCH), snapshot, inLog) : inLog;
        } catch (NumberFormatException e) {
            throw new BadRecordException(
                    BadRecordException.Reason.UNREADABLE,
                    "a number in the source position is not as Debezium writes it; send the event unaltered");
        }
    }

    private static @Nullable Position inLog(Source source, boolean snapshot, long readMicros) {
        long streamed = snapshot ? 0 : 1;
        if (source.has(Member.FILE) && source.has(Member.POS)) {
            return binlog(source, streamed, readMicros);
        }
        if (source.has(Member.COMMIT_LSN)) {
            return sqlServer(source);
        }
        if (source.has(Member.SCN) || source.has(Member.COMMIT_SCN)) {
            return oracle(source, streamed);
        }
        if (source.has(Member.ORD)) {
            return mongo(source, snapshot, readMicros / 1000);
        }
        return postgres(source, snapshot, readMicros / 1000);
    }

    /** An epoch begins with sync's own statements and truncates. Its snapshot follows, and then all that is streamed in it. */
    private static Position ofSync(long epoch, boolean snapshot, @Nullable Position inLog) {
        return inLog == null
                ? Position.of(epoch, snapshot ? 1 : 0)
                : Position.of(epoch, 2).followedBy(inLog);
    }

    /**
     * In a compressed transaction, and in MariaDB from 11.4, all statements share a {@code pos}, and {@code row} starts again with
     * each. No event says so, and so {@code row} only breaks ties.
     */
    private static Position binlog(Source source, long streamed, long readMicros) {
        long file = LogPlaces.fileNumber(source.text(Member.FILE));
        long pos = source.number(Member.POS);
        long row = source.number(Member.ROW);
        Position first = Position.of(file, pos, row, streamed);
        if (streamed == 0 && pos >= 0) {
            return first;
        }
        // Where MariaDB leaves the place out, the connector sends zero less the event's length.
        Position position = pos < 0
                ? Position.of(file, -1, transactionNumber(source), streamed)
                : row == 0 ? first : Position.of(file, pos, 0, streamed);
        return position.withTieBreak(readMicros, row).formerly(first);
    }

    /** Where a MariaDB statement, which has a place, lies among rows that have none. Empty for other sources. */
    static String byTransaction(Source source) {
        return source.text(Member.GTID).matches("\\d+-\\d+-\\d{1,18}")
                ? Position.of(LogPlaces.fileNumber(source.text(Member.FILE)), -1, transactionNumber(source), 1)
                        .text()
                : "";
    }

    /** MariaDB's GTID ends in a count of transactions. Without one, time is all there is. */
    private static long transactionNumber(Source source) {
        String gtid = source.text(Member.GTID);
        return gtid.isEmpty()
                ? source.number(Member.TS_MS)
                : Long.parseUnsignedLong(gtid.substring(gtid.lastIndexOf('-') + 1));
    }

    /**
     * {@code ord} counts within a second of the cluster's clock, and newer connectors send the wall clock in its place. A snapshot
     * row has the time at which it was sent, so a change that is read later outranks it, whenever it was made.
     */
    private static Position mongo(Source source, boolean snapshot, long readMillis) {
        long millis = source.number(Member.TS_MS);
        long ord = Math.max(source.number(Member.ORD), 0);
        long streamed = snapshot ? 0 : 1;
        Position position = Position.of(millis / 1000, millis % 1000, ord, streamed);
        return (snapshot ? position.readBySnapshot(millis) : position.firstAfterSnapshot(readMillis))
                .formerly(Position.of(millis / 1000, ord, streamed));
    }

    /**
     * The sequence is the end of the previous commit and the change's own LSN. The larger of them follows commit order
     * even for a transaction that was open across a snapshot, which the LSN alone does not.
     */
    private static @Nullable Position postgres(Source source, boolean snapshot, long envelopeMillis) {
        long streamed = snapshot ? 0 : 1;
        Sequence sequence = source.sequence();
        if (sequence == null) {
            long lsn = NO_LSN.matcher(source.text(Member.LSN)).matches() ? 0 : source.number(Member.LSN);
            return source.has(Member.LSN) ? Position.of(lsn, streamed, lsn) : null;
        }
        long lastCommit = sequence.lastCommit();
        long own = sequence.own();
        Position position = Position.of(Long.compareUnsigned(lastCommit, own) > 0 ? lastCommit : own, streamed, own);
        if (!snapshot) {
            return sequence.isFirst() ? position.firstAfterSnapshot(envelopeMillis) : position;
        }
        // An incremental snapshot runs inside the stream, so its position is already right.
        return source.text(Member.SNAPSHOT).equals("incremental")
                ? position
                : position.readBySnapshot(source.number(Member.TS_MS));
    }

    /** Changes that share an SCN are ordered by their redo record, or with XStream by their LCR. */
    private static Position oracle(Source source, long streamed) {
        long commit = source.number(source.has(Member.COMMIT_SCN) ? Member.COMMIT_SCN : Member.SCN);
        List<Position> parts = new ArrayList<>(List.of(Position.of(commit, source.number(Member.SCN), streamed)));
        Matcher redo = REDO_RECORD.matcher(source.text(Member.RS_ID));
        boolean known = redo.find();
        for (int group = 1; group <= 3; group++) {
            parts.add(Position.of(known ? Long.parseUnsignedLong(redo.group(group), 16) : 0));
        }
        parts.add(Position.of(source.number(Member.SSN)));
        if (source.has(Member.LCR_POSITION)) {
            parts.add(Position.ofValue(source.text(Member.LCR_POSITION)));
        }
        return LogPlaces.joined(parts);
    }

    /** An LSN is three hexadecimal numbers. A snapshot has no change LSN, which puts it below the stream. */
    private static Position sqlServer(Source source) {
        long[] parts = new long[7];
        int place = 0;
        for (Member name : List.of(Member.COMMIT_LSN, Member.CHANGE_LSN)) {
            String[] numbers = source.text(name).split(":", 3);
            for (int i = 0; i < 3; i++) {
                parts[place++] =
                        i < numbers.length && !numbers[i].isEmpty() ? Long.parseUnsignedLong(numbers[i], 16) : 0;
            }
        }
        parts[place] = source.number(Member.EVENT_SERIAL_NO);
        return Position.of(parts);
    }
}
