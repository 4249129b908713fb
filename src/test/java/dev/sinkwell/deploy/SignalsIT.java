package dev.sinkwell.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sinkwell.events.Event;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.packaged.Launched;
import dev.sinkwell.telemetry.Metric;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Has the application do all that is measured, and puts its real lines through the log-based metrics. */
class SignalsIT {
    private static final List<Map<String, Object>> ENTRIES = new ArrayList<>();
    private static Rendered rendered;
    private static String scraped;

    @TempDir
    static Path folder;

    @BeforeAll
    static void run() throws Exception {
        rendered = Rendered.by("cloud_run");
        Program program = rendered.program("sinkwell-ingest");
        Path lookup = Files.writeString(folder.resolve("names.csv"), "id,name\n1,one\n");
        Path settings = Files.writeString(folder.resolve("signals.yaml"), """
                sinkwell:
                  maintenance: {budget: 1MiB}
                  tables:
                    t: {interval: 0s, enrich: [{file: '%s', match: [id], add: [name], refresh: 0s}]}
                """.formatted(lookup));
        Map<String, String> more = Map.of("SINKWELL_PUSH_MEMORY", "1MB", "SINKWELL_CONFIG", settings.toString());
        try (LoopbackBigQuery bigQuery = LoopbackBigQuery.start();
                Launched service = program.launch(folder, rendered, bigQuery, more)) {
            assertThat(push(service, "1", Event.insert(1, "{'id':1}").value())).isEqualTo(200);
            assertThat(push(service, "heartbeat", "{\"ts_ms\":1}")).isEqualTo(200);
            Files.delete(lookup);
            bigQuery.faults().rejectRows(row -> Long.valueOf(9).equals(row.get("id")));
            assertThat(push(service, "2", Event.insert(9, "{'id':9}").value())).isEqualTo(200);
            bigQuery.faults().failAppends(1, io.grpc.Status.Code.PERMISSION_DENIED);
            assertThat(push(service, "3", Event.insert(2, "{'id':2}").value())).isEqualTo(503);
            bigQuery.faults()
                    .beforeAppend(() ->
                            assertThat(push(service, "4", " ".repeat(1 << 20))).isEqualTo(429));
            assertThat(push(service, "3", Event.insert(2, "{'id':2}").value())).isEqualTo(200);
            // A first transaction without a snapshot before it raises a doubt.
            assertThat(push(
                            service,
                            "5",
                            Event.update(500, "{'id':1}").withoutLastCommit().value()))
                    .isEqualTo(200);
            assertThat(push(service, "6", Event.insert(1, "{'id':1}").in("dear").value()))
                    .isEqualTo(200);
            bigQuery.setClock(Clock.offset(Clock.systemUTC(), Duration.ofHours(1)));
            bigQuery.faults().failJobs("(?s).*MERGE.*", 1, "accessDenied", "Access Denied");
            assertThat(service.post("/maintain", Map.of(), "").statusCode()).isEqualTo(500);
            assertThat(service.post("/maintain", Map.of(), "").statusCode()).isEqualTo(200);

            URI metrics = URI.create("http://127.0.0.1:" + service.port() + "/q/metrics");
            scraped = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(metrics)
                                    .header("Accept", "text/plain")
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
            for (String line : service.output().lines().toList()) {
                ENTRIES.add(program.logEntry(line));
            }
        }
    }

    @Test
    void theModuleHasTheProductsMetricsAndNoOthers() {
        assertThat(rendered.logMetrics())
                .extracting(LogMetric::name)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Metric.values()).map(SignalsIT::name).toList());
        for (Metric metric : Metric.values()) {
            assertThat(twin(metric).labels()).containsExactlyInAnyOrderElementsOf(metric.labels());
            assertThat(twin(metric).isDistribution()).isEqualTo(metric.kind() != Metric.Kind.LINES);
        }
    }

    /** Kafka's and sync's have tests of their own. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "CONSUMER_LAG_.*|SYNC_RUNS|SLOT_RETAINED_BYTES")
    void aLogBasedMetricGivesWhatIsScraped(Metric metric) {
        Map<Map<String, String>, List<Double>> logged = twin(metric).values(ENTRIES);

        assertThat(logged).isNotEmpty().allSatisfy((labels, values) -> {
            double sum = values.stream().mapToDouble(value -> value).sum();
            switch (metric.kind()) {
                case LINES, SUM -> assertThat(sample(metric, "_total", labels)).isEqualTo(sum);
                case LATEST, CURRENT -> assertThat(sample(metric, "", labels)).isEqualTo(values.get(values.size() - 1));
                case HISTOGRAM -> {
                    assertThat(sample(metric, "_sum", labels)).isCloseTo(sum, within(0.001));
                    assertThat(sample(metric, "_count", labels)).isEqualTo(values.size());
                }
            }
        });
        // A push is refused before its source has been read.
        if (metric != Metric.INGEST_THROTTLES) {
            assertThat(metric.labels())
                    .allSatisfy(label -> assertThat(logged.keySet())
                            .anyMatch(labels -> !labels.get(label).isEmpty()));
        }
    }

    @Test
    void theSumsAreThoseOfWhatWasSent() {
        Map<String, String> source = Map.of("source", "changes");

        assertThat(sample(Metric.RECORDS_APPENDED, "_total", source)).isEqualTo(4);
        assertThat(sample(Metric.RECORDS_DEAD_LETTERED, "_total", source)).isEqualTo(1);
        assertThat(sample(Metric.INGEST_FAILURES, "_total", source)).isEqualTo(1);
    }

    @Test
    void aTableThatWaitsIsBilledOnlyForWhatAnAlertNeeds() {
        List<Map<String, Object>> waiting = ENTRIES.stream()
                .filter(entry -> "waiting".equals(entry.get("jsonPayload.outcome")))
                // The first run makes its tables, which takes a query.
                .skip(1)
                .toList();

        // It is overdue as soon as a second has passed between the two runs.
        assertThat(rendered.logMetrics())
                .filteredOn(metric -> !metric.values(waiting).isEmpty())
                .extracting(LogMetric::name)
                .contains(name(Metric.BUDGET_NEEDED_TIB))
                .isSubsetOf(name(Metric.BUDGET_NEEDED_TIB), name(Metric.OVERDUE_SECONDS));
    }

    @Test
    void anotherPipelinesMetricsTakeNoneOfTheLines() throws IOException {
        assertThat(Rendered.by("everything").logMetrics())
                .allSatisfy(metric -> assertThat(metric.values(ENTRIES)).isEmpty());
    }

    @Test
    void prometheusAcceptsWhatIsScraped() throws Exception {
        Promtool.assertAccepts(folder, scraped, "check", "metrics");
    }

    private static int push(Launched service, String id, String data) {
        try {
            return service.post("/pubsub", Map.of(), Pushes.wrapped(id, data)).statusCode();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static String name(Metric metric) {
        return "sinkwell_" + metric.code();
    }

    private static LogMetric twin(Metric metric) {
        return rendered.logMetrics().stream()
                .filter(each -> each.name().equals(name(metric)))
                .findFirst()
                .orElseThrow();
    }

    private static double sample(Metric metric, String suffix, Map<String, String> labels) {
        String series = metric.labels().stream()
                .sorted()
                .map(label -> label + "=\"" + labels.get(label) + '"')
                .collect(joining(",", name(metric) + suffix + "{", "} "))
                .replace("{}", "");
        return scraped.lines()
                .map(line -> line.replace(",} ", "} "))
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElseThrow(() -> new AssertionError(series + "is not in " + scraped));
    }
}
