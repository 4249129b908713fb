package dev.sinkwell.entry.sync.event;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.change.Transport;
import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.maintain.doubt.Doubt;
import dev.sinkwell.maintain.plan.Plans;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.operate.doubt.TableDoubts;
import dev.sinkwell.table.Catalog;
import dev.sinkwell.table.Names;
import dev.sinkwell.telemetry.Counts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** Where sync's events go: into the warehouse, or to a topic. */
public sealed interface Target {
    /** Returns once the lines are stored, and otherwise throws. */
    void send(byte[] lines, int records);

    /** False also where that cannot be known. */
    boolean hasLog(SourceTable table);

    /** The open ones, where they can be known. */
    List<Doubt> doubts(SourceTable table);

    /** Whether what was sent may still be on its way. */
    boolean isRemote();

    Counts counts();

    /** The same way in as a load takes. */
    final class Appending implements Target {
        private final Sinkwell sinkwell;
        private final Ingest ingest;
        private final Plans plans;
        private Counts counts = Counts.NONE;
        private long sent;

        public Appending(Sinkwell sinkwell) {
            this.sinkwell = sinkwell;
            ingest = sinkwell.newIngest(List.of());
            plans = new Plans(new Catalog(sinkwell.warehouse()), sinkwell.settings());
        }

        @Override
        public void send(byte[] lines, int records) {
            // The id is stored in every row's token, so it is short. The time beside it sets it apart from another
            // run's.
            Transport transport = new Transport.PubSub("sync", Long.toString(++sent), Instant.now(), true);
            Message message =
                    new Message(Message.Body.of(lines), Map.of(Message.FORMAT_ATTRIBUTE, "debezium"), null, transport);
            counts = counts.plus(ingest.acceptAll(List.of(message)).get(0).orThrow());
        }

        @Override
        public boolean hasLog(SourceTable table) {
            return sinkwell.warehouse()
                    .describe(Names.of(sinkwell.settings(), table).log())
                    .isPresent();
        }

        @Override
        public List<Doubt> doubts(SourceTable table) {
            return plans.read(Names.of(sinkwell.settings(), table))
                    .map(plan -> TableDoubts.open(sinkwell.warehouse(), plan))
                    .orElse(List.of());
        }

        @Override
        public boolean isRemote() {
            return false;
        }

        @Override
        public Counts counts() {
            return counts;
        }
    }

    /** Each batch is one gzipped message. */
    final class Publishing implements Target {
        private final Consumer<byte[]> publisher;
        private long published;

        public Publishing(Consumer<byte[]> publisher) {
            this.publisher = publisher;
        }

        @Override
        public void send(byte[] lines, int records) {
            ByteArrayOutputStream zipped = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(zipped)) {
                out.write(lines);
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            publisher.accept(zipped.toByteArray());
            published += records;
        }

        @Override
        public boolean hasLog(SourceTable table) {
            return false;
        }

        @Override
        public List<Doubt> doubts(SourceTable table) {
            return List.of();
        }

        @Override
        public boolean isRemote() {
            return true;
        }

        @Override
        public Counts counts() {
            return new Counts(published, 0, 0);
        }
    }
}
