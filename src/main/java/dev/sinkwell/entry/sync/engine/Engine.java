package dev.sinkwell.entry.sync.engine;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.remote.StoreException;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** One run of Debezium's engine, whose records are pulled. The source learns only of those that are said to be stored. */
public final class Engine implements AutoCloseable {
    /** The engine has stopped. Its own exception is left out, since it may quote a row or a password. */
    public static final class Failure extends StoreException {
        private static final long serialVersionUID = 1L;
        private static final Pattern OF_SCHEMA = Pattern.compile(
                "ParsingException|schema isn't known|schema representation is probably out of sync|internal schema size");

        private final boolean ofSchema;

        private Failure(Address address, Throwable cause) {
            super("reading the source failed: " + address.describe(Throwables.getRootCause(cause)), null);
            ofSchema =
                    OF_SCHEMA.matcher(Throwables.getStackTraceAsString(cause)).find();
        }

        /** Whether MySQL's statements could not be followed, so that the same place in the log would fail again. */
        public boolean isOfSchema() {
            return ofSchema;
        }
    }

    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration STOPPING_TIME = Duration.ofSeconds(20);

    private final Address address;
    private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
    private final BlockingQueue<List<ChangeEvent<SourceRecord, SourceRecord>>> batches = new ArrayBlockingQueue<>(1);
    private final AtomicReference<@Nullable ChangeEvent<SourceRecord, SourceRecord>> stored = new AtomicReference<>();
    private final CountDownLatch stoppable = new CountDownLatch(1);
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private Iterator<ChangeEvent<SourceRecord, SourceRecord>> batch = Collections.emptyIterator();

    public Engine(Address address, Map<String, String> properties) {
        this.address = address;
        Properties all = new Properties();
        all.putAll(properties);
        engine = DebeziumEngine.create(Connect.class)
                .using(all)
                .using((success, message, error) -> {
                    failure = success ? null : requireNonNullElse(error, new IllegalStateException(message));
                    stoppable.countDown();
                })
                .using(new DebeziumEngine.ConnectorCallback() {
                    @Override
                    public void pollingStarted() {
                        stoppable.countDown();
                    }
                })
                .notifying(this::handOver)
                .build();
        thread = new Thread(engine, "debezium");
        thread.setDaemon(true);
        thread.start();
    }

    private void handOver(
            List<ChangeEvent<SourceRecord, SourceRecord>> records,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        ChangeEvent<SourceRecord, SourceRecord> last = stored.getAndSet(null);
        if (last != null) {
            committer.markProcessed(last);
            committer.markBatchFinished();
        }
        batches.put(records);
    }

    /** Null if none comes for a moment. */
    public @Nullable Captured next() throws InterruptedException {
        if (!batch.hasNext()) {
            var records = batches.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
            batch = records == null ? batch : records.iterator();
        }
        if (batch.hasNext()) {
            return new Captured(batch.next());
        }
        if (!thread.isAlive() && batches.isEmpty()) {
            throw new Failure(
                    address, requireNonNullElse(failure, new IllegalStateException("the engine has stopped")));
        }
        return null;
    }

    /** Lets the source give up its log before that record. */
    public void confirm(Captured record) {
        stored.set(record.event());
    }

    @Override
    public void close() {
        // It refuses to be closed while it starts.
        if (Uninterruptibles.awaitUninterruptibly(stoppable, STOPPING_TIME) && thread.isAlive()) {
            try {
                engine.close();
            } catch (IOException | IllegalStateException alreadyStopping) {
                // The join below waits for that.
            }
            Uninterruptibles.joinUninterruptibly(thread, STOPPING_TIME);
        }
    }
}
