package dev.sinkwell.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.change.Change;
import dev.sinkwell.change.OrderToken;
import dev.sinkwell.change.SkipReason;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.NoValue;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a decoder made of a message. Events are written with single quotes, which {@link #json} turns into double. */
public final class Decoded implements Decoder.Listener {
    public static final Transport FILE =
            new Transport.File("in/events.jsonl", "hash", 0, Instant.parse("2026-03-01T00:00:00Z"));

    public final List<Change> changes = new ArrayList<>();
    public final List<BadRecordException> causes = new ArrayList<>();
    public final List<RawRecord> letters = new ArrayList<>();
    public final List<RawRecord> records = new ArrayList<>();
    public final List<SkipReason> reasons = new ArrayList<>();
    public int skipped;

    public static Decoded of(String... lines) {
        return of(bytes(lines));
    }

    public static Decoded of(byte[] file) {
        return of(decoder(Map.of()), file);
    }

    public static Decoded as(String format, String... lines) {
        return of(decoder(Map.of("SINKWELL_FORMAT", format)), bytes(lines));
    }

    public static Decoded of(Decoder decoder, byte[] file) {
        return of(decoder, new Message(Message.Body.of(file), Map.of(), null, FILE));
    }

    public static Decoded of(Decoder decoder, Message message) {
        Decoded decoded = new Decoded();
        try {
            decoder.decode(message, decoded);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return decoded;
    }

    public static Decoder decoder(Map<String, String> variables) {
        return new Decoder(Settings.read(Settings.Flags.NONE, variables), name -> Optional.empty());
    }

    public static String json(String text) {
        return text.replace('\'', '"');
    }

    public static byte[] bytes(String... lines) {
        return json(String.join("\n", lines)).getBytes(UTF_8);
    }

    /** A line of {@code kcat -J}. */
    public static String kcat(String topic, String key, String value) {
        return "{'topic':'%s','partition':2,'offset':7,'ts':1772323200000,'key':%s,'payload':%s}"
                .formatted(topic, quoted(key), quoted(value));
    }

    public static String quoted(String text) {
        return Json.write(text == null ? null : json(text));
    }

    /** Each event is loaded alone, and the later ones arrive first, so that only their positions can order them. */
    public static void assertOrdered(String... events) {
        List<String> tokens = new ArrayList<>();
        for (int i = 0; i < events.length; i++) {
            Transport file = new Transport.File("f", "hash", events.length - i, FILE.time());
            Message message = new Message(Message.Body.of(bytes(events[i])), Map.of(), null, file);
            tokens.add(token(of(decoder(Map.of()), message).only()));
        }
        assertThat(tokens).isSorted().doesNotHaveDuplicates();
    }

    /** A row as {@code name TYPE value}. */
    public static List<String> columns(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> row.field(i).name() + " " + row.field(i).type() + " " + spelled(row.value(i))
                        + noted(row.field(i)))
                .toList();
    }

    private static String noted(Field field) {
        return field.note() == null
                ? ""
                : " for " + spelled(new Json.Text(field.note().original()));
    }

    private static String spelled(Object value) {
        if (value instanceof NoValue missing) {
            return missing instanceof NoValue.Unfit unfit
                    ? "unfit " + spelled(new Json.Text(unfit.original()))
                    : "unchanged";
        }
        return Json.write(value).replace('"', '\'');
    }

    public Change only() {
        assertThat(causes).isEmpty();
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }

    public List<String> row() {
        return columns(only().row());
    }

    public List<Object> ids() {
        return changes.stream().map(change -> change.row().get("id")).toList();
    }

    public List<String> tokens() {
        return changes.stream().map(Decoded::token).toList();
    }

    private static String token(Change change) {
        return new OrderToken(change.origin().transport(), List.of(), Instant.MIN).of(change);
    }

    /** The reason and message of the one dead letter. */
    public String refusal() {
        assertThat(causes).hasSize(1);
        return causes.get(0).reason().code() + ": " + causes.get(0).getMessage();
    }

    public void assertSkipped(int count) {
        assertThat(causes).isEmpty();
        assertThat(changes).isEmpty();
        assertThat(skipped).isEqualTo(count);
    }

    @Override
    public void decoded(RawRecord record, List<Change> found) {
        records.add(record);
        changes.addAll(found);
        assertThat(found).isNotEmpty();
    }

    @Override
    public void skipped(RawRecord record, SkipReason reason) {
        records.add(record);
        reasons.add(reason);
        skipped++;
    }

    @Override
    public void rejected(RawRecord record, BadRecordException cause) {
        letters.add(record);
        causes.add(cause);
    }
}
