package dev.sinkwell.warehouse.bigquery.write;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import dev.sinkwell.bench.plain.Published;
import dev.sinkwell.change.Transport;
import dev.sinkwell.config.Settings;
import dev.sinkwell.ingest.Ingest;
import dev.sinkwell.ingest.SkipLog;
import dev.sinkwell.ingest.log.LogWriter;
import dev.sinkwell.ingest.route.Destinations;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.telemetry.DependencyHealth;
import dev.sinkwell.transform.Transforms;
import dev.sinkwell.value.Times;
import dev.sinkwell.warehouse.Appender;
import dev.sinkwell.warehouse.Warehouse;
import dev.sinkwell.warehouse.bigquery.BigQueryWarehouse;
import dev.sinkwell.warehouse.sql.Column;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sinkwell's ingest with the network taken away: the rows that would go to a stream are handed back instead. This is
 * the benchmarks' only seam into the product, and is in this package to reach the appends.
 */
public final class OfflineIngest implements AutoCloseable {
    private final Warehouse tables;
    private final Ingest ingest;
    private final Map<String, List<Column>> columnsSeen = new HashMap<>();
    private Map<String, List<ByteString>> appended = new HashMap<>();

    public OfflineIngest(Map<String, String> environment) {
        Settings settings = Settings.read(Settings.Flags.NONE, environment);
        tables = new BigQueryWarehouse(settings.bigQuery(), Clock.systemUTC());
        Warehouse warehouse = withoutNetwork();
        ingest = new Ingest(
                settings,
                new Destinations(settings, new Transforms(settings), List.of()),
                new LogWriter(warehouse, new DependencyHealth(), Clock.systemUTC()),
                letters -> {
                    throw new IllegalStateException(
                            "the input has a dead letter", letters.get(0).cause());
                },
                new SkipLog(warehouse, Clock.systemUTC()),
                Clock.systemUTC());
    }

    /** The serialized rows of each log. */
    public Map<String, List<ByteString>> accept(byte[] data, Published message) {
        appended = new HashMap<>();
        ingest.accept(new Message(
                Slice.of(data),
                Map.of(),
                null,
                new Transport.PubSub(message.subscription(), message.messageId(), message.time(), true)));
        return appended;
    }

    /** What the stream would be told of the rows that the log got last. */
    public DescriptorProto descriptor(String log) {
        return RowEncoder.schema(columnsSeen.get(log)).getProtoDescriptor();
    }

    private Warehouse withoutNetwork() {
        // Appends reads a table's definition only after a failure, and this stream has none.
        Appender appends = new Appends(this::keep, null, Duration.ZERO);
        return (Warehouse) Proxy.newProxyInstance(
                Warehouse.class.getClassLoader(),
                new Class<?>[] {Warehouse.class},
                (proxy, method, arguments) ->
                        method.invoke(method.getDeclaringClass() == Appender.class ? appends : tables, arguments));
    }

    private void keep(AppendTarget target, List<ByteString> rows) {
        columnsSeen.put(target.table(), target.columns());
        appended.computeIfAbsent(target.table(), unused -> new ArrayList<>())
                .addAll(RowEncoder.stamped(rows, Times.now(Clock.systemUTC())).getSerializedRowsList());
    }

    @Override
    public void close() {
        tables.close();
    }
}
