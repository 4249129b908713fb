package dev.sinkwell.message.kafka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Bytes;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.read.Scalars;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a Pub/Sub message's attributes say of the Kafka record that it was: its place, key and schema's id. */
public final class KafkaAttributes {
    private static final String VALUE_SCHEMA = "__value_schema_id";

    /** The connector sends a key's {@code toString()}, which for these has lost the value or its types. */
    private static final Pattern JAVA_OBJECT =
            Pattern.compile("(?s)\\[B@\\p{XDigit}+|java\\.nio\\.\\w+\\[.*]|Struct\\{.*}|\\{[^\"=]+=.*}");

    /** Headers and Google's own attributes mostly have a dot, a hyphen or a prefix, which a column has not. */
    private static final Pattern FIELD =
            Pattern.compile("(?i)(?!__|googclient_|CloudPubSub|ce_|(traceparent|tracestate|baggage|b3)$)[^.-]+");

    private static final int ID_FRAME = 5;
    private static final int GUID_FRAME = 17;

    private final SourceSettings.AttributeNames names;

    public KafkaAttributes(SourceSettings.AttributeNames names) {
        this.names = names;
    }

    /** The Kafka record that a Pub/Sub message stands for, if it names one; otherwise the message's own transport. */
    public Transport transport(Message message) {
        if (!namesARecord(message)) {
            return message.transport();
        }
        String topic = topic(message);
        String partition = message.attributes().getOrDefault(names.partition(), "");
        String offset = message.attributes().getOrDefault(names.offset(), "");
        Limit.NAME.check(topic.length());
        Instant produced = Scalars.sourceTime(message.attributes().get(names.timestamp()), ChronoUnit.MILLIS);
        // Kafka's -1 means that the record has no time.
        Instant time = produced != null && produced.isAfter(Instant.EPOCH) ? produced : null;
        return new Transport.Kafka(
                topic,
                (int) count(names.partition(), partition, Integer.MAX_VALUE),
                count(names.offset(), offset, Long.MAX_VALUE),
                requireNonNullElse(time, message.transport().time()),
                time != null);
    }

    public boolean namesARecord(Message message) {
        return message.transport() instanceof Transport.PubSub
                && !topic(message).isEmpty()
                && message.attributes().containsKey(names.partition())
                && message.attributes().containsKey(names.offset());
    }

    /** Empty where it is not known. */
    public String topic(Message message) {
        return message.transport() instanceof Transport.Kafka kafka
                ? kafka.name()
                : message.attributes().getOrDefault(names.topic(), "");
    }

    public @Nullable String key(Message message) {
        String key = message.attributes().get(names.key());
        return key == null || JAVA_OBJECT.matcher(key).matches() ? null : key;
    }

    /**
     * The connector sends the fields of a struct or a map as attributes, and no data, as if it were a tombstone. They have lost
     * their types and NULLs by then.
     */
    public void checkNoFields(Message message) {
        if (!(message.transport() instanceof Transport.PubSub)) {
            return;
        }
        List<String> own = List.of(
                names.key(),
                names.topic(),
                names.partition(),
                names.offset(),
                names.timestamp(),
                Message.TABLE_ATTRIBUTE,
                Message.FORMAT_ATTRIBUTE);
        for (String name : message.attributes().keySet()) {
            if (FIELD.matcher(name).matches() && own.stream().noneMatch(name::equalsIgnoreCase)) {
                throw Refusals.unsupported("the message has no data but the attribute " + Json.write(name)
                        + ", as when Kafka's Pub/Sub connector sends a row's fields as attributes; set its value.converter to"
                        + " org.apache.kafka.connect.converters.ByteArrayConverter, and turn headers.publish off");
            }
        }
    }

    /** Whether the wire format's frame came as a header. A Kafka consumer has put it back in front already. */
    public static boolean isUnframed(Message message) {
        return message.transport() instanceof Transport.PubSub
                && message.attributes().containsKey(VALUE_SCHEMA);
    }

    public static Slice framed(Message message, byte[] value) {
        String header = message.attributes().getOrDefault(VALUE_SCHEMA, "");
        try {
            byte[] frame = Base64.getDecoder().decode(header);
            // Protobuf's message indexes follow the id.
            if ((frame.length >= ID_FRAME && frame[0] == 0) || (frame.length >= GUID_FRAME && frame[0] == 1)) {
                return Slice.of(Bytes.concat(frame, value));
            }
        } catch (IllegalArgumentException notBase64) {
            // refused below
        }
        throw Refusals.unsupported(
                "the attribute " + VALUE_SCHEMA + " is not a schema's id in base64, as Kafka's Pub/Sub"
                        + " connector loses a header's bytes; have the serializer write the id in front of the record");
    }

    private static long count(String attribute, String text, long most) {
        Long count = Scalars.whole(text);
        if (count == null || count < 0 || count > most) {
            throw Refusals.unreadable("the attribute " + Json.write(attribute) + " is " + Json.write(text)
                    + "; send Kafka's number, or name another attribute under kafka-attributes");
        }
        return count;
    }
}
