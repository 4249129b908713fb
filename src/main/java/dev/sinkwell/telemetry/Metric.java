package dev.sinkwell.telemetry;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Every metric, with the log event that it is made from. {@code deploy/terraform/metrics.tf} makes the same ones as log-based
 * metrics, since a function cannot be scraped.
 */
public enum Metric {
    RECORDS_APPENDED(Kind.SUM, "ingested", "appended", "Records appended to a log.", "source"),
    RECORDS_SKIPPED(Kind.SUM, "ingested", "skipped", "Records skipped by a rule.", "source"),
    SKIP_REASONS(Kind.SUM, "skipped", "records", "Records skipped, by reason.", "source", "reason"),
    RECORDS_DEAD_LETTERED(Kind.SUM, "ingested", "dead_letters", "Records stored as dead letters.", "source"),
    SYSTEM_LAG_SECONDS(Kind.HISTOGRAM, "ingested", "system_lag_seconds", "Time from publish to append.", "source"),
    APPEND_MILLIS(Kind.HISTOGRAM, "ingested", "append_millis", "Time that appends took.", "source"),
    INGEST_FAILURES(Kind.LINES, "ingest_failed", null, "Deliveries that were not acknowledged.", "source"),
    INGEST_THROTTLES(Kind.LINES, "ingest_throttled", null, "Pushes that were answered 429.", "source"),
    DEAD_LETTER_REASONS(Kind.LINES, "dead_letter", null, "Dead letters, ten of a message at most.", "reason", "table"),
    LOOKUP_FAILURES(Kind.LINES, "lookup_stale", null, "Lookup files that could not be read again.", "file"),
    CONSUMER_LAG_RECORDS(Kind.LATEST, "consumer_lag", "lag_records", "Unread Kafka records.", "topic", "partition"),
    CONSUMER_LAG_SECONDS(
            Kind.LATEST, "consumer_lag", "lag_seconds", "How far the Kafka consumer is behind.", "topic", "partition"),
    SYNC_RUNS(Kind.LINES, "synced", null, "Times that sync brought every table up to date.", "source"),
    SLOT_RETAINED_BYTES(
            Kind.LATEST, "source_slot", "retained_bytes", "Log that a replication slot holds back.", "slot"),
    WATERMARK_DELAY_SECONDS(
            Kind.LATEST, "maintained", "watermark_delay_seconds", "Age of the oldest unmerged change.", "table"),
    OVERDUE_SECONDS(Kind.LATEST, "maintained", "overdue_seconds", "Watermark delay beyond the interval.", "table"),
    INTERVAL_SECONDS(Kind.LATEST, "maintained", "interval_seconds", "Time between a table's merges.", "table"),
    BUDGET_NEEDED_TIB(Kind.CURRENT, "maintained", "budget_needed_tib", "The budget for a daily merge.", "table"),
    OPEN_DOUBTS(Kind.LATEST, "maintained", "open_doubts", "Reasons to think that a table is wrong.", "table"),
    TABLE_RUNS(Kind.LINES, "maintained", null, "Tables that maintenance looked at.", "table", "outcome"),
    TABLE_RUN_MILLIS(Kind.HISTOGRAM, "maintained", "millis", "Time that a table's maintenance took.", "table"),
    BYTES_BILLED(Kind.SUM, "maintained", "bytes_billed", "Bytes billed for maintenance.", "table"),
    MAINTENANCE_MILLIS(Kind.HISTOGRAM, "maintenance_run", "millis", "Time that maintenance runs took.", "ok"),
    MAINTENANCE_BACKLOG(Kind.LATEST, "maintenance_run", "backlog", "Due tables that the last run postponed."),
    MAINTENANCE_FAILURES(Kind.LINES, "maintenance_failed", null, "Failures of maintenance.", "table");

    /** How the lines of an event become one series. */
    public enum Kind {
        /** Their number. */
        LINES,
        /** The sum of their values. */
        SUM,
        /** The last one's value. */
        LATEST,
        /** The same, but a line without a value ends the series. */
        CURRENT,
        HISTOGRAM
    }

    private final Kind kind;
    private final String event;
    private final @Nullable String field;
    private final String help;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> labels;

    Metric(Kind kind, String event, @Nullable String field, String help, String... labels) {
        this.kind = kind;
        this.event = event;
        this.field = field;
        this.help = help;
        this.labels = List.of(labels);
    }

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Kind kind() {
        return kind;
    }

    public String event() {
        return event;
    }

    /** The event's field that holds the value, unless lines are counted. */
    public @Nullable String field() {
        return field;
    }

    public String help() {
        return help;
    }

    /** The event's fields that tell one series from another. */
    public List<String> labels() {
        return labels;
    }
}
