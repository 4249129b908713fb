package dev.sinkwell.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.sinkwell.change.Change;
import dev.sinkwell.events.Event;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.WorkingMemory;
import dev.sinkwell.message.AvroData;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.RawRecord;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.remote.Deadline;
import dev.sinkwell.rig.Backend;
import dev.sinkwell.rig.Rig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small messages that take much memory have it counted, whichever way they grow. */
class GrowingMessagesTest {
    private static final int GROWN = 2_000_000;

    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) {
        rig = new Rig(Backend.BIGQUERY, folder);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    static Stream<Named<byte[]>> smallMessages() throws IOException {
        String text = "{'v':'" + "x".repeat(GROWN) + "'}";
        String schema = AvroData.record("t", "v", "'string'");
        String nulls = Event.json(AvroData.record("t", "v", "{'type':'array','items':'null'}"));
        byte[] manyNulls = AvroData.joined(AvroData.number(GROWN / 50), AvroData.number(0));
        return Stream.of(
                named("gzip", AvroData.gzipped(Event.json(text).getBytes(UTF_8))),
                named("deflate", AvroData.container("deflate", schema, text)),
                named("snappy", AvroData.container("snappy", schema, text)),
                named("values without bytes", AvroData.block("null", nulls.getBytes(UTF_8), 1, manyNulls)));
    }

    @ParameterizedTest
    @MethodSource("smallMessages")
    void theDecoderAsksForRoomWhileARecordGrows(byte[] body) {
        Message message = withBody(body);
        List<Long> asked = new ArrayList<>();
        AtomicLong askedBeforeTheRecord = new AtomicLong();
        Decoder.Listener listener = new Decoder.Listener() {
            @Override
            public void decoded(RawRecord record, List<Change> changes) {
                askedBeforeTheRecord.set(asked.isEmpty() ? 0 : Collections.max(asked));
            }

            @Override
            public void rejected(RawRecord record, BadRecordException cause) {
                throw cause;
            }
        };

        WorkingMemory.during(asked::add, () -> {
            try {
                new Decoder(rig.sinkwell().settings(), name -> Optional.empty()).decode(message, listener);
                return null;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        assertThat(body.length).isLessThan(GROWN / 10);
        assertThat(askedBeforeTheRecord).hasValueGreaterThan(GROWN);
    }

    @ParameterizedTest
    @MethodSource("smallMessages")
    void withoutRoomAMessageMustComeAgainAndIsNoDeadLetter(byte[] body) {
        comesAgainWithoutRoom(withBody(body), 1);
    }

    @Test
    void aFewValuesCountAsTheWideRowsThatTheyBecome() {
        rig.send(IntStream.range(0, 1000).mapToObj(i -> "'c" + i + "':1").collect(joining(",", "{", "}")));

        comesAgainWithoutRoom(rig.message(Collections.nCopies(100, "{'c0':1}").toArray()), 100);
    }

    @Test
    void deadLettersThatWaitToBeStoredStayCounted() {
        MemoryBudget memory = new MemoryBudget(4 << 20);
        BatchMemory batchMemory = new BatchMemory(memory.newShare());
        batchMemory.add(1 << 20);
        batchMemory.settled(1 << 20);

        batchMemory.letterHeld();
        batchMemory.release();
        assertThat(memory.newShare().growTo(3 << 20)).isFalse();

        batchMemory.lettersSent();
        batchMemory.release();
        assertThat(memory.newShare().growTo(4 << 20)).isTrue();
    }

    private void comesAgainWithoutRoom(Message message, int records) {
        Ingest ingest = rig.sinkwell().newIngest(List.of());
        try (MemoryBudget.Share other = ingest.memory().newShare()) {
            other.awaitRoomFor(Long.MAX_VALUE / 2);

            IngestResult verdict = Deadline.until(
                    Instant.now(), () -> ingest.acceptAll(List.of(message)).get(0));

            assertThat(verdict.failure()).isInstanceOf(MemoryBudget.ExhaustedException.class);
        }
        assertThat(ingest.accept(message).appended()).isEqualTo(records);
        assertThat(rig.letters()).isEmpty();
        assertThat(ingest.memory().newShare().growTo(Long.MAX_VALUE / 2))
                .as("all is given back")
                .isTrue();
    }

    private Message withBody(byte[] body) {
        Message empty = rig.message();
        return new Message(Slice.of(body), empty.attributes(), null, empty.transport());
    }
}
