package dev.sinkwell.warehouse.bigquery.write;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteClient;
import com.google.cloud.bigquery.storage.v1.BigQueryWriteSettings;
import com.google.common.net.PercentEscaper;
import dev.sinkwell.remote.google.GoogleAccess;
import dev.sinkwell.warehouse.bigquery.rest.Dataset;
import dev.sinkwell.warehouse.sql.TableId;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** Where Storage Write is, and what it calls the dataset's tables and streams. */
public record WriteApi(URI address, Dataset dataset) {
    BigQueryWriteSettings.Builder settings() {
        return settings(channelBuilder());
    }

    /** A client with a channel of its own. Outside the US, its appends are routed by a header that names a stream. */
    BigQueryWriteClient clientFor(String streamPath) throws IOException {
        Metadata routing = new Metadata();
        routing.put(
                Metadata.Key.of("x-goog-request-params", Metadata.ASCII_STRING_MARSHALLER),
                "write_stream=" + new PercentEscaper("-._~/", false).escape(streamPath));
        return BigQueryWriteClient.create(settings(channelBuilder()
                        .setInterceptorProvider(() -> List.of(MetadataUtils.newAttachHeadersInterceptor(routing))))
                .build());
    }

    private BigQueryWriteSettings.Builder settings(InstantiatingGrpcChannelProvider.Builder channels) {
        return BigQueryWriteSettings.newBuilder()
                .setEndpoint(address.getHost() + ":" + (address.getPort() < 0 ? 443 : address.getPort()))
                .setCredentialsProvider(
                        GoogleAccess.isEmulator(address) ? NoCredentialsProvider.create() : GoogleAccess::credentials)
                .setTransportChannelProvider(channels.build())
                // The watchdog would keep a thread for each client, and watches no call that is made here.
                .setWatchdogProvider(null);
    }

    /** The keepalive is that of the client's own writers. An answer only wakes its caller, so it needs no executor. */
    private InstantiatingGrpcChannelProvider.Builder channelBuilder() {
        return InstantiatingGrpcChannelProvider.newBuilder()
                .setMaxInboundMessageSize(Integer.MAX_VALUE)
                .setKeepAliveTimeDuration(Duration.ofMinutes(1))
                .setKeepAliveTimeoutDuration(Duration.ofMinutes(1))
                .setKeepAliveWithoutCalls(true)
                .setChannelConfigurator(channel ->
                        (GoogleAccess.isEmulator(address) ? channel.usePlaintext() : channel).directExecutor());
    }

    String tablePath(String table) {
        TableId id = TableId.of(table);
        return "projects/" + dataset.project() + "/datasets/" + id.datasetOr(dataset.name) + "/tables/" + id.name();
    }

    String streamPath(String table, String stream) {
        return tablePath(table) + "/streams/" + stream;
    }
}
