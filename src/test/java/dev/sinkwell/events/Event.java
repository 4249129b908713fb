package dev.sinkwell.events;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.stream.Stream;

/** A Debezium PostgreSQL event of table {@code public.t}, as a kcat line. Rows are JSON with single quotes. */
public final class Event {
    public static final String UNCHANGED = "'__debezium_unavailable_value'";
    public static final long START = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();

    private final String op;
    private final long lsn;
    private String before = "null";
    private String after = "null";
    private String table = "t";
    private String key = "{'id':0}";
    private String fields = "";
    private String sequence;
    private long sourceMillis;
    private long envelopeMillis;
    private long offset;

    private Event(String op, long lsn) {
        this.op = op;
        this.lsn = lsn;
        sequence = "[\\\"" + lsn + "\\\",\\\"" + lsn + "\\\"]";
        offset = lsn;
        at(lsn);
    }

    public static Event insert(long lsn, String row) {
        return new Event("c", lsn).after(row);
    }

    public static Event update(long lsn, String row) {
        return new Event("u", lsn).after(row);
    }

    public static Event delete(long lsn, String row) {
        return new Event("d", lsn).before(row);
    }

    public static Event truncate(long lsn) {
        return new Event("t", lsn).keyless();
    }

    public static Event snapshot(long lsn, String row) {
        return new Event("r", lsn).after(row).withoutLastCommit();
    }

    private Event after(String row) {
        after = row;
        return this;
    }

    public Event before(String row) {
        before = row;
        return this;
    }

    /** Sets the source's and the envelope's time, in seconds from {@link #START}. */
    public Event at(long second) {
        sourceMillis = START + second * 1000;
        return emittedAt(second);
    }

    public Event emittedAt(long second) {
        envelopeMillis = START + second * 1000;
        return this;
    }

    /** As in a snapshot, and in the first transaction after one. */
    public Event withoutLastCommit() {
        sequence = "[null,\\\"" + lsn + "\\\"]";
        return this;
    }

    /** As the last row of the whole snapshot. */
    public String endingSnapshot() {
        return marked("last");
    }

    /** As its table's last row in the snapshot. */
    public String endingTable() {
        return marked("last_in_data_collection");
    }

    private String marked(String phase) {
        return toString().replace("\"snapshot\":\"true\"", "\"snapshot\":\"" + phase + "\"");
    }

    public Event afterCommit(long lastCommit) {
        sequence = "[\\\"" + lastCommit + "\\\",\\\"" + lsn + "\\\"]";
        return this;
    }

    public Event in(String otherTable) {
        table = otherTable;
        return this;
    }

    /** Names the key's columns. Sinkwell takes their values from the row. */
    public Event keyedBy(String... columns) {
        key = Stream.of(columns).map(column -> "'" + column + "':0").collect(joining(",", "{", "}"));
        return this;
    }

    public Event keyless() {
        key = "null";
        return this;
    }

    public Event offset(long kafkaOffset) {
        offset = kafkaOffset;
        return this;
    }

    /** Gives it a schema, from {@link #field}s. */
    public Event typed(String... rowFields) {
        fields = String.join(",", rowFields);
        return this;
    }

    /** A schema's field; {@code type} is a physical type, or the members of a schema. */
    public static String field(String name, String type) {
        return "{'field':'" + name + "'," + (type.contains(":") ? type : "'type':'" + type + "'") + "}";
    }

    public static String logical(String physical, String name) {
        return "'type':'" + physical + "','name':'io.debezium." + name + "'";
    }

    public static String decimal(int precision, int scale) {
        return "'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'" + scale
                + "','connect.decimal.precision':'" + precision + "'}";
    }

    public static String struct(String... members) {
        return "'type':'struct','fields':[" + String.join(",", members) + "]";
    }

    public static String array(String item) {
        return "'type':'array','items':{" + (item.contains(":") ? item : "'type':'" + item + "'") + "}";
    }

    /** The event alone, as Debezium Server publishes it. */
    public String value() {
        String payload = "{'before':" + before + ",'after':" + after
                + ",'source':{'connector':'postgresql','name':'db1','db':'shop',"
                + "'schema':'public','table':'" + table + "','snapshot':'" + op.equals("r") + "','ts_ms':"
                + sourceMillis
                + ",'sequence':'" + sequence + "','lsn':" + lsn + "},'op':'" + op + "','ts_ms':" + envelopeMillis + "}";
        String schema = "{" + struct(field("before", struct(fields)), field("after", struct(fields))) + "}";
        return json(fields.isEmpty() ? payload : "{'schema':" + schema + ",'payload':" + payload + "}");
    }

    @Override
    public String toString() {
        return json("{'topic':'db1.public." + table + "','partition':0,'offset':" + offset + ",'ts':" + START
                        + ",'key':" + key + ",'payload':")
                + value() + "}";
    }

    public static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
