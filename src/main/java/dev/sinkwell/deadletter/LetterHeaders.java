package dev.sinkwell.deadletter;

import dev.sinkwell.change.Origin;
import dev.sinkwell.change.Transport;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Excerpt;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.value.Times;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The line of JSON that describes a stored letter. This is a stored format, which docs/contributing/stored-formats.md specifies. */
final class LetterHeaders {
    private static final long FORMAT = 1;

    private LetterHeaders() {}

    static Map<String, Object> of(StoredLetter stored) {
        DeadLetter letter = stored.letter();
        Message message = letter.message();
        Map<String, Object> header = new LinkedHashMap<>();
        header.put("format", FORMAT);
        header.put("reason", letter.cause().reason().code());
        header.put("problem", letter.cause().getMessage());
        header.put("table", letter.table().isEmpty() ? null : letter.table());
        header.put("origin", letter.origin().toString());
        header.put("line", letter.origin().line());
        header.put("index", letter.origin().index());
        header.put("record_id", letter.origin().recordId());
        header.put("whole_message", letter.isWholeMessage());
        header.put("transport", fields(message.transport()));
        if (!letter.origin().transport().equals(message.transport())) {
            header.put("first_transport", fields(letter.origin().transport()));
        }
        header.put("key", message.key());
        header.put("attributes", new TreeMap<>(new HashMap<>(message.attributes())));
        header.put("attributes_ignore_case", ignoresCase(message.attributes()));
        header.put("hash", stored.hash());
        header.put("size", stored.size());
        return header;
    }

    /** How many bytes the record has. */
    static long size(Map<String, Object> header) throws IOException {
        long format = member(header, "format", Long.class);
        if (format != FORMAT && format != EncryptedLetters.FORMAT) {
            throw new IOException("it is in format " + format + ", which needs a newer Sinkwell");
        }
        return member(header, "size", Long.class);
    }

    static StoredLetter letter(Map<String, Object> header, Message.Body bytes) throws IOException {
        Transport transport = transport(member(header, "transport", Map.class));
        Transport first = header.get("first_transport") instanceof Map<?, ?> fields ? transport(fields) : transport;
        Origin origin = new Origin(first, member(header, "line", Long.class), member(header, "index", Long.class));
        Message.Body body = member(header, "whole_message", Boolean.class)
                ? bytes
                : new Excerpt(bytes, origin.line(), origin.index());
        byte[] key =
                header.get("key") instanceof String base64 ? Base64.getDecoder().decode(base64) : null;
        String reason = member(header, "reason", String.class);
        BadRecordException cause = new BadRecordException(
                BadRecordException.Reason.valueOf(
                        reason.toUpperCase(Locale.ROOT).replace('-', '_')),
                member(header, "problem", String.class));
        DeadLetter letter = new DeadLetter(
                new Message(body, attributes(header), key, transport),
                origin,
                Objects.toString(header.get("table"), ""),
                cause,
                body);
        return new StoredLetter(letter, member(header, "hash", String.class), size(header), null);
    }

    private static boolean ignoresCase(Map<String, String> attributes) {
        return attributes instanceof SortedMap<String, String> sorted
                && String.CASE_INSENSITIVE_ORDER.equals(sorted.comparator());
    }

    private static Map<String, String> attributes(Map<String, Object> header) throws IOException {
        Map<String, String> attributes = member(header, "attributes_ignore_case", Boolean.class)
                ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER)
                : new TreeMap<>();
        Map<?, ?> stored = member(header, "attributes", Map.class);
        stored.forEach((name, value) -> attributes.put(String.valueOf(name), String.valueOf(value)));
        return attributes;
    }

    private static Map<String, Object> fields(Transport transport) {
        Map<String, Object> fields =
                new TreeMap<>(Map.of("name", transport.name(), "time_micros", Times.micros(transport.time())));
        if (transport instanceof Transport.Kafka kafka) {
            fields.putAll(Map.of("kind", "kafka", "partition", kafka.partition(), "offset", kafka.offset()));
        } else if (transport instanceof Transport.PubSub pubSub) {
            fields.putAll(Map.of("kind", "pubsub", "message_id", pubSub.messageId(), "published", pubSub.published()));
        } else {
            Transport.File file = (Transport.File) transport;
            fields.putAll(Map.of("kind", "file", "hash", file.hash(), "ordinal", file.ordinal()));
        }
        return fields;
    }

    private static Transport transport(Map<?, ?> fields) throws IOException {
        String name = member(fields, "name", String.class);
        Instant time = Instant.EPOCH.plus(member(fields, "time_micros", Long.class), ChronoUnit.MICROS);
        return switch (member(fields, "kind", String.class)) {
            case "kafka" ->
                new Transport.Kafka(
                        name,
                        member(fields, "partition", Long.class).intValue(),
                        member(fields, "offset", Long.class),
                        time);
            case "pubsub" ->
                new Transport.PubSub(
                        name,
                        member(fields, "message_id", String.class),
                        time,
                        member(fields, "published", Boolean.class));
            case "file" ->
                new Transport.File(
                        name,
                        member(fields, "hash", String.class),
                        member(fields, "ordinal", Long.class).intValue(),
                        time);
            default -> throw new IOException("its transport is of an unknown kind");
        };
    }

    static <T> T member(Map<?, ?> object, String name, Class<T> type) throws IOException {
        Object value = object.get(name);
        if (!type.isInstance(value)) {
            throw new IOException("its header has no valid " + name);
        }
        return type.cast(value);
    }
}
