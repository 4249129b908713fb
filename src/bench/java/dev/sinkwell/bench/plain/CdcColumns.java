package dev.sinkwell.bench.plain;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.BiConsumer;

/** Fills in the {@code _cdc_} columns of one message's rows, as docs/contributing/stored-formats.md has them for streamed changes. */
public final class CdcColumns {
    private final long ingestedAt = System.currentTimeMillis() * 1000;
    private final String subscription;
    private final String recordId;
    private final String transport;
    private long index;

    public CdcColumns(Published message) {
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, message.time());
        subscription = message.subscription();
        recordId = "pubsub:" + micros + ":" + message.messageId() + "#";
        transport = ".p" + sortable(micros) + ":" + sortable(Long.parseLong(message.messageId())) + ":";
    }

    /** {@code sequence} is Debezium's: the last commit's LSN and the change's own, as a JSON array of two strings. */
    public void fillNext(
            BiConsumer<String, Object> row, long revision, String op, String sequence, long lsn, long sourceMicros) {
        long lastCommit = Long.parseLong(sequence, 2, sequence.indexOf('"', 2), 10);
        row.accept("_cdc_ingested_at", ingestedAt);
        row.accept("_cdc_revision", revision);
        row.accept("_cdc_op", op);
        row.accept("_cdc_deleted", op.equals("d"));
        row.accept(
                "_cdc_order_token",
                "A0." + sortable(Math.max(lastCommit, lsn)) + ":A1:" + sortable(lsn) + transport + sortable(index));
        row.accept("_cdc_source_ts", sourceMicros);
        row.accept("_cdc_record_id", recordId + index++);
        row.accept("_cdc_origin", subscription);
    }

    /** What the same change says of its reading and its transaction. */
    public static void fillEvidence(BiConsumer<String, Object> row, long readMicros, long transaction, long order) {
        row.accept("_cdc_read_at", readMicros);
        row.accept("_cdc_phase", "s");
        row.accept("_cdc_transaction", Long.toString(transaction));
        row.accept("_cdc_transaction_order", order);
    }

    private static String sortable(long number) {
        String digits = Long.toString(number);
        return (char) ('A' + digits.length() - 1) + digits;
    }
}
