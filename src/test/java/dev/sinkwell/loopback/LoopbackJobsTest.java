package dev.sinkwell.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.DmlStatistics;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobList;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoopbackJobsTest extends LoopbackFixture {
    private static final String LOCATION = "europe-west1";

    @BeforeEach
    void createTable() {
        server.query("CREATE TABLE d.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 60)) AS n");
    }

    @Test
    void resultsUseTheWireFormatOfBigQuery() throws IOException {
        insert(job("a", "SELECT NULL, [STRUCT(b'a' AS b)], DATETIME '2020-01-02 03:04:00', CURRENT_TIMESTAMP()"));

        byte[] body = results("a")
                .setFormatOptionsUseInt64Timestamp(true)
                .executeUnparsed()
                .getContent()
                .readAllBytes();

        assertThat(new String(body, StandardCharsets.UTF_8)).contains("""
                "rows":[{"f":[{"v":null},{"v":[{"v":{"f":[{"v":"YQ=="}]}}]},{"v":"2020-01-02T03:04:00"},\
                {"v":"1772600767123456"}]}]""", "\"name\":\"f0_\"");
        assertThat(results("a").execute().getRows().get(0).getF().get(3).getV()).isEqualTo("1.772600767123456E9");
    }

    @Test
    void rowsArePaged() throws IOException {
        insert(job("a", "SELECT * FROM d.t"));

        GetQueryResultsResponse first = results("a").execute();
        GetQueryResultsResponse last =
                results("a").setPageToken(first.getPageToken()).execute();

        assertThat(first.getRows().size() + last.getRows().size()).isEqualTo(60);
        assertThat(first.getTotalBytesProcessed()).isEqualTo(10L << 20);
        assertThat(last.getPageToken()).isNull();
        assertThat(client.tabledata().list("p", "d", "t").execute().getRows()).isEqualTo(first.getRows());
    }

    @Test
    void badJobsAreRefused() throws IOException {
        insert(job("a", "SELECT 1"));
        Job labelled = job("b", "SELECT 1");
        labelled.getConfiguration().setLabels(Map.of("table", "Orders"));

        assertRefused(409, "Already Exists", () -> insert(job("a", "SELECT 1")));
        assertRefused(400, "Invalid job ID", () -> insert(job("a.b", "SELECT 1")));
        assertRefused(400, "Label value", () -> insert(labelled));
        assertRefused(404, "Job a", () -> client.jobs().get("p", "a").execute());
        assertThat(server.jobs()).hasSize(1);
    }

    @Test
    void aFailedJobIsDoneWithAnError() throws IOException {
        Job elsewhere = job("b", "SELECT * FROM d.t");
        elsewhere.getJobReference().setLocation("US");
        Job capped = job("c", "DELETE FROM d.t WHERE TRUE");
        capped.getConfiguration().getQuery().setMaximumBytesBilled(1000L);
        server.faults().failJobs("DELETE.*FALSE", 1, "jobBackendError", "Try again");

        assertThat(reason(job("a", "SELECT missing"))).isEqualTo("invalidQuery");
        assertThat(reason(elsewhere)).isEqualTo("notFound");
        assertThat(reason(capped)).isEqualTo("bytesBilledLimitExceeded");
        assertThat(reason(job("d", "DELETE FROM d.t\nWHERE NOT FALSE"))).isEqualTo("jobBackendError");
        assertRefused(400, "Unrecognized name", results("a")::execute);
        assertThat(server.rows("d", "t")).hasSize(60);
    }

    @Test
    void aHookRunsOnceBeforeItsJob() throws IOException {
        server.faults().beforeJob("COUNT", () -> server.query("INSERT INTO d.t VALUES (0)"));

        insert(job("a", "SELECT COUNT(*) FROM d.t"));
        insert(job("b", "SELECT COUNT(*) FROM d.t"));

        assertThat(results("a").execute().getRows().get(0).getF().get(0).getV()).isEqualTo("61");
        assertThat(server.rows("d", "t")).hasSize(61);
    }

    @Test
    void aScriptHasAChildJobForEachStatementNewestFirst() throws IOException {
        Job script = insert(job("a", """
                BEGIN TRANSACTION;
                MERGE d.t t USING (SELECT n FROM UNNEST([1, 2, 3, 99]) n) s ON t.n = s.n
                WHEN MATCHED AND s.n = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET n = 0 WHEN NOT MATCHED THEN INSERT ROW;
                COMMIT TRANSACTION"""));
        List<JobList.Jobs> children =
                children("a").setProjection("full").execute().getJobs();

        assertThat(script.getStatistics().getQuery().getDmlStats()).isNull();
        assertThat(children)
                .extracting(child -> child.getStatistics().getQuery().getStatementType())
                .containsExactly("COMMIT_TRANSACTION", "MERGE", "BEGIN_TRANSACTION");
        assertThat(children.get(1).getStatistics().getQuery().getDmlStats())
                .isEqualTo(new DmlStatistics()
                        .setInsertedRowCount(1L)
                        .setUpdatedRowCount(2L)
                        .setDeletedRowCount(1L));
        assertThat(children.get(1)
                        .getConfiguration()
                        .getQuery()
                        .getDestinationTable()
                        .getTableId())
                .isEqualTo("t");
        assertThat(children("a").execute().getJobs().get(1).getConfiguration()).isNull();
        server.access().deny("bigquery.jobs.list");
        assertRefused(403, "bigquery.jobs.list", children("a")::execute);
    }

    @Test
    void aJobOfOneStatementCountsItsOwnRows() throws IOException {
        Job job = job("a", "DELETE d.t WHERE n > 58");
        job.getConfiguration().setReservation("projects/admin/locations/EU/reservations/batch");
        JobStatistics statistics = insert(job).getStatistics();

        assertThat(statistics.getQuery().getDmlStats()).isEqualTo(new DmlStatistics().setDeletedRowCount(2L));
        assertThat(statistics.getReservationId()).isEqualTo("admin:EU.batch");
        assertThat(children("a").execute().getJobs()).isNull();
        assertRefused(404, "Job a", client.jobs().get("other", "a").setLocation(LOCATION)::execute);
    }

    @Test
    void aDelayedJobHasNoEffectUntilItEnds() throws IOException {
        server.faults().holdJobs("DELETE");
        server.faults().slowJobs("INSERT", Duration.ofMillis(20));

        assertThat(insert(job("a", "DELETE d.t WHERE n > 0")).getStatus().getState())
                .isEqualTo("RUNNING");
        assertThat(results("a").setTimeoutMs(1L).execute().getJobComplete()).isFalse();
        insert(job("b", "INSERT d.t VALUES (0)"));
        assertThat(results("b").execute().getJobComplete()).isTrue();
        assertThat(server.rows("d", "t")).hasSize(61);

        server.faults().releaseJobs();
        assertThat(results("a").execute().getJobComplete()).isTrue();
        assertThat(server.rows("d", "t")).hasSize(1);
    }

    @Test
    void aJobThatTakesLongIsAnsweredAsRunningAndGoesOn() throws IOException {
        Semaphore finish = new Semaphore(0);
        server.faults().answerJobsWithin(Duration.ZERO);
        server.faults().beforeJob("DELETE", finish::acquireUninterruptibly);

        assertThat(insert(job("a", "DELETE d.t WHERE n > 0")).getStatus().getState())
                .isEqualTo("RUNNING");
        assertThat(server.rows("d", "t")).hasSize(60);

        finish.release();
        assertThat(results("a").execute().getJobComplete()).isTrue();
        assertThat(server.rows("d", "t")).isEmpty();
    }

    @Test
    void aStatementMayChangeOnlySoManyPartitions() throws IOException {
        String create = "CREATE TABLE d.r (n INT64) PARTITION BY RANGE_BUCKET(`n`, GENERATE_ARRAY(0, %d, 10))";
        assertThatThrownBy(() -> server.query(create.formatted(100_001))).hasMessageContaining("10000 ranges");
        server.query(create.formatted(100_000));
        server.limitChangedPartitions(3);

        server.query("INSERT d.r VALUES (0), (9), (10), (-1), (100000)");
        assertThat(insert(job("a", "UPDATE d.r SET n = n + 20 WHERE n IN (0, 10)"))
                        .getStatus()
                        .getErrorResult())
                .containsEntry("reason", "invalidQuery")
                .containsEntry(
                        "message",
                        "Too many partitions produced by query, allowed 3, query produces at least 4 partitions");
    }

    @Test
    void aTableFunctionReturnsOnlySoManyColumns() {
        String create = "CREATE OR REPLACE TABLE FUNCTION d.f() AS SELECT ";
        String most = IntStream.range(0, 1024).mapToObj(i -> "1 AS c" + i).collect(Collectors.joining(", "));

        server.query(create + most);
        assertThatThrownBy(() -> server.query(create + most + ", 1 AS more")).hasMessageContaining("1025 columns");
        assertThatThrownBy(() -> server.query(create + "1 AS " + "c".repeat(129)))
                .hasMessageContaining("128");
    }

    private Bigquery.Jobs.List children(String id) throws IOException {
        return client.jobs().list("p").setParentJobId(id);
    }

    private static Job job(String id, String sql) {
        return new Job()
                .setJobReference(new JobReference().setJobId(id).setLocation(LOCATION))
                .setConfiguration(new JobConfiguration()
                        .setQuery(new JobConfigurationQuery().setQuery(sql).setUseLegacySql(false)));
    }

    private Job insert(Job job) throws IOException {
        return client.jobs().insert("p", job).execute();
    }

    private String reason(Job job) throws IOException {
        return insert(job).getStatus().getErrorResult().getReason();
    }

    private Bigquery.Jobs.GetQueryResults results(String id) throws IOException {
        return client.jobs().getQueryResults("p", id).setLocation(LOCATION);
    }
}
