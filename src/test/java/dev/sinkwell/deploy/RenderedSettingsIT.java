package dev.sinkwell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sinkwell.config.Settings;
import dev.sinkwell.entry.function.IngestFunction;
import dev.sinkwell.entry.function.IngestHttpFunction;
import dev.sinkwell.entry.function.MaintainFunction;
import dev.sinkwell.events.Event;
import dev.sinkwell.events.MessageFiles;
import dev.sinkwell.events.MessageFiles.Published;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.packaged.Launched;
import jakarta.inject.Named;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts the application with the arguments, variables and settings file that Terraform gives each program. */
class RenderedSettingsIT {
    @TempDir
    Path folder;

    @Test
    void aCloudBuildAcceptsTheSettingsOfEveryProgram() throws IOException {
        assertThat(Rendered.all()).hasSize(10);
        for (Rendered rendered : Rendered.all()) {
            for (Program program : rendered.programs()) {
                Settings settings = Settings.readForCloud(Settings.Flags.NONE, program.environmentIn(folder, rendered));

                assertThat(rendered.resources("storage_bucket"))
                        .anyMatch(bucket -> bucket.text("name").equals(settings.deadLetterBucket()));
                assertThat(Duration.parse("PT"
                                + rendered.resources("cloud_scheduler_job")
                                        .get(0)
                                        .text("attempt_deadline")))
                        .isGreaterThan(settings.maintenanceDeadline());
                assertThat(program.environment().get("CDC_DEAD_LETTER_KEY")).hasSizeGreaterThanOrEqualTo(44);
                assertThat(settings.delivery().deadline()).isLessThan(Duration.ofMinutes(9));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"cloud_run, sinkwell-ingest", "functions, sinkwell-ingest"})
    void aPushBecomesARowWithTheSettingsFileAndItsSecretApplied(String run, String ingestName) throws Exception {
        Rendered rendered = Rendered.by(run);
        String push = Pushes.wrapped(
                "1", Event.insert(1, "{'id':1,'email':'a@example.com'}").value());
        try (LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
                Launched ingest = rendered.program(ingestName).launch(folder, rendered, bigQuery, Map.of())) {
            bigQuery.createDataset(
                    "cdc", rendered.resources("bigquery_dataset").get(0).text("location"));
            assertThat(ingest.post("/pubsub", Map.of(), push).statusCode())
                    .as(ingest.output())
                    .isEqualTo(200);
            try (Launched maintain =
                    rendered.program("sinkwell-maintain").launch(folder, rendered, bigQuery, Map.of())) {
                assertThat(maintain.post("/maintain", Map.of(), "").statusCode())
                        .as(maintain.output())
                        .isEqualTo(200);
            }

            assertThat(bigQuery.rows("cdc", "public_t"))
                    .singleElement()
                    .satisfies(row -> assertThat(row.get("email")).asString().matches("[0-9a-f]{64}"));
        }
    }

    @ParameterizedTest
    @CsvSource({"functions_with_files, sinkwell, orders, Shop_Orders_1", "everything, shop-cdc, clicks, shop-cdc-clicks"
    })
    void aMessageInAFileBecomesTheRowOfItsPush(String run, String name, String topic, String table) throws Exception {
        Rendered rendered = Rendered.by(run);
        Block subscription = rendered.resources("pubsub_subscription").stream()
                .filter(each -> each.text("name").equals(name + "-" + topic))
                .findFirst()
                .orElseThrow();
        Block files = subscription.one("cloud_storage_config");
        String object =
                files.text("filename_prefix") + "2026-03-01T00:05:00+00:00_a1B2c3" + files.text("filename_suffix");
        String path = "projects/acme/subscriptions/" + subscription.text("name");
        Published message = new Published(1, "{'id':1}", Map.of(), "{'id':1}");
        String query =
                run.startsWith("functions") ? "?topic=" + URLEncoder.encode(subscription.text("topic"), UTF_8) : "";
        try (LoopbackBigQuery google = LoopbackBigQuery.start();
                Launched ingest = rendered.program(name + "-ingest").launch(folder, rendered, google, Map.of())) {
            google.putObject(files.text("bucket"), object, MessageFiles.of(path, List.of(message)));
            Published notification = new Published(
                    2,
                    "",
                    Map.of("eventType", "OBJECT_FINALIZE", "bucketId", files.text("bucket"), "objectId", object),
                    "{}");

            assertThat(ingest.post("/pubsub" + query, Map.of(), message.asPush(path))
                            .statusCode())
                    .isEqualTo(200);
            assertThat(ingest.post("/pubsub", Map.of(), notification.asPush()).statusCode())
                    .isEqualTo(200);

            assertThat(google.rows("cdc", table + "__changes"))
                    .as(ingest.output())
                    .hasSize(2)
                    .map(row -> List.of(row.get("_cdc_record_id"), row.get("_cdc_order_token"), row.get("_cdc_origin")))
                    .satisfies(rows -> assertThat(rows.get(1)).isEqualTo(rows.get(0)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pull, sinkwell-pull, SINKWELL_PUBSUB_ENDPOINT, http://127.0.0.1:%d/",
        "everything, shop-cdc-kafka, SINKWELL_KAFKA_BOOTSTRAP_SERVERS, 127.0.0.1:%d"
    })
    void aWorkerStartsCallsItsQueueAndCanBeScraped(String run, String name, String variable, String address)
            throws Exception {
        Rendered rendered = Rendered.by(run);
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
                ServerSocket queue = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
                Launched worker = rendered.program(name)
                        .launch(
                                folder,
                                rendered,
                                bigQuery,
                                Map.of(variable, address.formatted(queue.getLocalPort())),
                                "--metrics-port=" + port)) {
            queue.setSoTimeout(120_000);

            Throwable silence = catchThrowable(() -> queue.accept().close());

            assertThat(silence).as(worker.output()).isNull();
            URI server = URI.create("http://127.0.0.1:" + port);
            URLConnection metrics = server.resolve("/q/metrics").toURL().openConnection();
            metrics.setRequestProperty("Accept", "*/*");
            assertThat(metrics.getInputStream()).asString(UTF_8).endsWith("# EOF\n");
            assertThat(server.resolve("/q/health/live").toURL().openStream())
                    .asString(UTF_8)
                    .contains("UP");
        }
    }

    @Test
    void eachFunctionNamesABeanOfItsEntryPointsKind() throws IOException {
        Map<String, Class<?>> beans = Map.of(
                "sinkwell-ingest", IngestHttpFunction.class,
                "sinkwell-ingest-changes", IngestFunction.class,
                "sinkwell-ingest-shop-orders", IngestFunction.class,
                "sinkwell-maintain", MaintainFunction.class);

        assertThat(Rendered.by("upgraded").resources("cloudfunctions2_function"))
                .hasSameSizeAs(beans.keySet())
                .allSatisfy(function -> {
                    Class<?> bean = beans.get(function.text("name"));

                    assertThat(function.one("service_config").map("environment_variables"))
                            .containsEntry(
                                    "QUARKUS_GOOGLE_CLOUD_FUNCTIONS_FUNCTION",
                                    bean.getAnnotation(Named.class).value());
                    assertThat(function.one("build_config").text("entry_point"))
                            .isEqualTo("io.quarkus.gcp.functions.Quarkus" + bean.getInterfaces()[0].getSimpleName());
                });
    }

    /** The runs change the target, the name and the region. */
    @Test
    void noLaterApplyChangesTheKeyOfTheDeadLetters() throws IOException {
        assertThat(Stream.of(
                                Rendered.by("cloud_run"),
                                Rendered.by("functions"),
                                Rendered.by("everything"),
                                Rendered.by("kafka_alone"))
                        .flatMap(rendered -> rendered.programs().stream())
                        .map(program -> program.environment().get("CDC_DEAD_LETTER_KEY"))
                        .distinct())
                .singleElement()
                .asString()
                .hasSize(64);
    }

    @ParameterizedTest
    @ValueSource(strings = {"functions", "cloud-run", "kafka"})
    void anExamplesSettingsFileIsValid(String example) {
        Settings.Flags file = new Settings.Flags(Path.of("deploy/examples", example, "sinkwell.yaml"), null);

        assertThatCode(() -> Settings.read(file, Map.of())).doesNotThrowAnyException();
    }
}
