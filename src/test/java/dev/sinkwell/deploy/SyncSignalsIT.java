package dev.sinkwell.deploy;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.loopback.LoopbackBigQuery;
import dev.sinkwell.operate.source.Address;
import dev.sinkwell.packaged.Launched;
import dev.sinkwell.servers.PostgreSqlServer;
import dev.sinkwell.servers.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the job as Terraform renders it, on a real PostgreSQL, and puts its lines through the log-based metrics. */
class SyncSignalsIT {
    @Test
    void theJobAppendsAndItsLinesReachItsMetrics(@TempDir Path folder) throws Exception {
        Rendered rendered = Rendered.by("sync_alone");
        Program job = rendered.program("sinkwell-sync-shop");
        assertThat(job.environment()).containsEntry(Address.PASSWORD_VARIABLE, "shop-password");
        List<Map<String, Object>> entries = new ArrayList<>();

        try (PostgreSqlServer server = new PostgreSqlServer("logical");
                LoopbackBigQuery bigQuery = LoopbackBigQuery.start()) {
            server.create("shop");
            server.run("shop", "CREATE TABLE u (id int PRIMARY KEY); INSERT INTO u VALUES (1), (2)");
            bigQuery.createDataset(
                    "cdc", rendered.resources("bigquery_dataset").get(0).text("location"));
            Program onLoopback = new Program(
                    job.name(),
                    job.command().replaceFirst("jdbc:\\S+", server.url("shop")),
                    job.environment(),
                    job.settings());
            try (Launched run =
                    onLoopback.launch(folder, rendered, bigQuery, Map.of(Address.PASSWORD_VARIABLE, Server.PASSWORD))) {
                assertThat(run.status()).as(run.output()).isZero();
                for (String line : run.output().lines().toList()) {
                    entries.add(job.logEntry(line));
                }
            }
            assertThat(bigQuery.query("SELECT id FROM cdc.public_u__latest")).hasSize(2);
        }

        Map<String, Map<Map<String, String>, List<Double>>> values =
                rendered.logMetrics().stream().collect(toMap(LogMetric::name, metric -> metric.values(entries)));
        assertThat(values.get("sinkwell_sync_runs")).containsOnlyKeys(List.of(Map.of("source", "shop")));
        assertThat(values.get("sinkwell_slot_retained_bytes")).hasSize(1);
        assertThat(values.get("sinkwell_records_appended").get(Map.of("source", "sync")).stream()
                        .mapToDouble(rows -> rows)
                        .sum())
                .isEqualTo(2);
    }
}
