package dev.sinkwell.entry.pull;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.core.ApiFuture;
import com.google.api.core.ApiFutures;
import com.google.api.gax.batching.BatchingSettings;
import com.google.api.gax.core.FixedExecutorProvider;
import com.google.cloud.pubsub.v1.Publisher;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PubsubMessage;
import com.google.pubsub.v1.TopicName;
import dev.sinkwell.config.Settings;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.entry.EmbeddedQuarkus;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.message.FileMessages;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.remote.google.PubSubNames;
import dev.sinkwell.telemetry.Log;
import io.grpc.Status;
import io.quarkiverse.googlecloudservices.pubsub.QuarkusPubSub;
import jakarta.enterprise.inject.spi.CDI;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Sends files to a topic, one message for each record, in order for each key. */
public final class FilePublisher implements AutoCloseable {
    /** Makes Google's publisher with the right credentials, as {@code QuarkusPubSub} does. */
    @FunctionalInterface
    interface Clients {
        Publisher publisher(String topic, String project, Consumer<Publisher.Builder> options) throws IOException;
    }

    private static final int MOST_MESSAGES = 1000;

    /** A request's 10 MB, less room for the topic's name and each message's frame. */
    private static final int MOST_BYTES = 10_000_000 - 10_000;

    private static final int MOST_ATTRIBUTES = 100;
    private static final int LONGEST_NAME = 256;
    private static final int LONGEST_VALUE = 1024;

    /** What Debezium Server gives records without a key. It keeps them in the file's order. */
    private static final String NO_KEY = "default";

    private final SourceSettings source;
    private final String topic;
    private final Duration retryFor;
    private final ScheduledExecutorService threads = Executors.newSingleThreadScheduledExecutor();
    private final Publisher client;
    private final List<ApiFuture<String>> unconfirmed = new ArrayList<>();
    private int unconfirmedBytes;
    private long published;

    FilePublisher(Settings settings, String topic, Clients clients) {
        source = settings.source();
        retryFor = settings.retryFor();
        this.topic = PubSubNames.full(settings.pubSub(), "topics", topic);
        TopicName name = TopicName.parse(this.topic);
        Connection connection = new Connection(settings.pubSub());
        // No timer sends what is not a full request; flush() does.
        BatchingSettings batching = BatchingSettings.newBuilder()
                .setElementCountThreshold((long) MOST_MESSAGES)
                .setRequestByteThreshold(MOST_BYTES + 1L)
                .setDelayThresholdDuration(Duration.ofDays(1))
                .build();
        try {
            client = clients.publisher(
                    name.getTopic(),
                    name.getProject(),
                    builder -> builder.setEndpoint(connection.address())
                            .setChannelProvider(connection.channels())
                            .setExecutorProvider(FixedExecutorProvider.create(threads))
                            .setEnableMessageOrdering(true)
                            .setBatchingSettings(batching));
        } catch (IOException e) {
            throw new UncheckedIOException("could not connect to Pub/Sub: " + Log.describe(e), e);
        }
    }

    /** Starts Quarkus, without a port, for its Pub/Sub extension. */
    public static FilePublisher open(Settings settings, String topic) {
        EmbeddedQuarkus.start(new Connection(settings.pubSub()).extensionProperties());
        return new FilePublisher(
                settings, topic, CDI.current().select(QuarkusPubSub.class).get()::publisher);
    }

    public String topic() {
        return topic;
    }

    /** Returns how many messages were sent. All files are read first, so that one which is refused sends nothing. */
    public long publish(List<Message> files) {
        files.forEach(file -> split(file, message -> {}));
        files.forEach(file -> split(file, this::add));
        flush();
        return published;
    }

    /** Returns once Pub/Sub has the message. Those that are sent this way keep their order. */
    public void publish(byte[] data) {
        add(PubsubMessage.newBuilder()
                .setOrderingKey(NO_KEY)
                .setData(ByteString.copyFrom(data))
                .build());
        flush();
    }

    private void split(Message file, Consumer<PubsubMessage> messages) {
        String name = file.transport().name();
        try {
            FileMessages.split(file, source, record -> messages.accept(message(record)));
        } catch (BadRecordException e) {
            throw new UncheckedIOException(
                    "nothing was published: " + name + ": " + e.getMessage(), new IOException(e));
        } catch (IOException e) {
            throw new UncheckedIOException("could not read " + name + ": " + e, e);
        }
    }

    private static PubsubMessage message(Message record) {
        byte[] key = record.key();
        PubsubMessage.Builder message =
                PubsubMessage.newBuilder().setOrderingKey(key == null ? NO_KEY : new String(key, UTF_8));
        record.attributes().forEach((name, value) -> {
            // A publisher is refused a nameless attribute, and Google's own, which a saved message may have.
            if (!name.isEmpty() && !name.toLowerCase(Locale.ROOT).startsWith("goog")) {
                require(
                        size(name) <= LONGEST_NAME && size(value) <= LONGEST_VALUE,
                        "an attribute is longer than Pub/Sub"
                                + " allows (256 bytes for its name, 1024 for its value); shorten it");
                message.putAttributes(name, value);
            }
        });
        require(message.getAttributesCount() <= MOST_ATTRIBUTES, "a message has over 100 attributes; take some out");
        require(size(message.getOrderingKey()) <= LONGEST_VALUE, "an ordering key has over 1024 bytes; shorten it");
        try (InputStream data = record.body().open()) {
            PubsubMessage whole = message.setData(ByteString.copyFrom(data.readNBytes(MOST_BYTES + 1)))
                    .build();
            require(
                    whole.getSerializedSize() <= MOST_BYTES,
                    "a record, or Avro in Confluent's wire format that cannot be"
                            + " split, is over Pub/Sub's 10 MB; use load, or a batch in Cloud Storage");
            return whole;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "could not read " + record.transport().name() + ": " + e, e);
        }
    }

    private void add(PubsubMessage message) {
        if (unconfirmed.size() == MOST_MESSAGES || unconfirmedBytes + message.getSerializedSize() > MOST_BYTES) {
            flush();
        }
        unconfirmed.add(client.publish(message));
        unconfirmedBytes += message.getSerializedSize();
    }

    /** The client retries ordered messages for ever, whatever its settings say, so the wait is limited here. */
    private void flush() {
        client.publishAllOutstanding();
        try {
            Uninterruptibles.getUninterruptibly(ApiFutures.allAsList(unconfirmed), retryFor);
        } catch (ExecutionException e) {
            throw failure(e);
        } catch (TimeoutException e) {
            throw failure(Status.DEADLINE_EXCEEDED
                    .withDescription("no confirmation within bigquery.retry-for")
                    .asException());
        }
        published += unconfirmed.size();
        unconfirmed.clear();
        unconfirmedBytes = 0;
    }

    private UncheckedIOException failure(Exception cause) {
        String what = "publish to " + topic + (published == 0 ? "" : " after " + published + " or more messages");
        return Connection.failure(what, "roles/pubsub.publisher", cause);
    }

    private static int size(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static void require(boolean fits, String problem) {
        if (!fits) {
            throw new BadRecordException(BadRecordException.Reason.TOO_LARGE, problem);
        }
    }

    @Override
    public void close() {
        // It would wait for the messages that it still retries.
        if (unconfirmed.stream().allMatch(ApiFuture::isDone)) {
            client.shutdown();
        }
        threads.shutdownNow();
    }
}
