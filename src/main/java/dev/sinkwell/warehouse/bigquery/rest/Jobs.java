package dev.sinkwell.warehouse.bigquery.rest;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.DatasetReference;
import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobList;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics;
import com.google.api.services.bigquery.model.JobStatistics2;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.config.BigQuerySettings;
import dev.sinkwell.remote.Deadline;
import dev.sinkwell.remote.google.RestCalls;
import dev.sinkwell.warehouse.Job;
import dev.sinkwell.warehouse.JobException;
import dev.sinkwell.warehouse.JobState;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.sql.TableId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs query jobs. The id is chosen here, so a job whose answer was lost is found again and not run twice. */
public final class Jobs {
    private static final Duration PAUSE_AFTER_FAILED_POLL = Duration.ofMillis(40);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(10);
    private static final Set<String> PASSING_REASONS = Set.of(
            "backendError",
            "internalError",
            "rateLimitExceeded",
            "jobBackendError",
            "jobInternalError",
            "jobRateLimitExceeded");
    /** Conflicts have no reason code of their own. */
    private static final Pattern CONFLICT = Pattern.compile("concurrent update|Could not serialize access");

    private final Dataset dataset;
    private final BigQuerySettings settings;

    /** There jobs report bytes, and are not billed for them. A script names no reservation, so the last query stands for it. */
    private volatile boolean inReservation;

    public Jobs(Dataset dataset, BigQuerySettings settings) {
        this.dataset = dataset;
        this.settings = settings;
    }

    public JobState run(String sql, Job job, Consumer<ResultRow> rows) {
        JobReference id = reference("sinkwell_" + job.task() + "_" + UUID.randomUUID());
        var request = new com.google.api.services.bigquery.model.Job()
                .setJobReference(id)
                .setConfiguration(configuration(sql, job));
        var resource = dataset.calls
                .unless(
                        Set.of(RestCalls.EXISTS),
                        "start a job",
                        () -> jobs().insert(id.getProjectId(), request).execute())
                .orElseGet(() -> reload(id));
        while (!isDone(resource)) {
            awaitProgress(id, job.deadline());
            resource = reload(id);
        }
        JobState state = state(id, resource);
        ErrorProto error = resource.getStatus().getErrorResult();
        if (error != null) {
            boolean passing = PASSING_REASONS.contains(String.valueOf(error.getReason()))
                    || CONFLICT.matcher(String.valueOf(error.getMessage())).find();
            throw new JobException(describe(error, id), state, passing);
        }
        readRows(id, rows);
        return state;
    }

    public Optional<JobState> find(String name) {
        JobReference id = reference(name);
        return dataset.calls
                .unless(Set.of(RestCalls.NOT_FOUND), "read job " + name, () -> get(id))
                .map(resource -> state(id, resource));
    }

    /** A script's statements are jobs of their own, which are listed newest first. */
    public Optional<ResultRow> changedRows(String script, String table) {
        List<JobList.Jobs> statements = new ArrayList<>();
        String token = null;
        do {
            JobList page = statements(script, token);
            statements.addAll(requireNonNullElse(page.getJobs(), List.of()));
            token = page.getNextPageToken();
        } while (token != null);
        return statements.stream()
                .filter(statement -> Optional.ofNullable(statement.getConfiguration())
                        .map(JobConfiguration::getQuery)
                        .map(JobConfigurationQuery::getDestinationTable)
                        .filter(target -> TableId.of(table).name().equals(target.getTableId()))
                        .isPresent())
                .findFirst()
                .map(JobList.Jobs::getStatistics)
                .map(JobStatistics::getQuery)
                .map(JobStatistics2::getDmlStats)
                .map(counts -> new ResultRow(Map.of(
                        "inserted", requireNonNullElse(counts.getInsertedRowCount(), 0L),
                        "updated", requireNonNullElse(counts.getUpdatedRowCount(), 0L),
                        "deleted", requireNonNullElse(counts.getDeletedRowCount(), 0L))));
    }

    private JobList statements(String script, @Nullable String pageToken) {
        return dataset.calls.get(
                "list the statements of job " + script,
                () -> jobs().list(project())
                        .setParentJobId(script)
                        .setProjection("full")
                        .setFields("nextPageToken,jobs(configuration/query/destinationTable,statistics/query/dmlStats)")
                        .setPageToken(pageToken)
                        .execute());
    }

    private JobReference reference(String name) {
        return new JobReference()
                .setProjectId(project())
                .setLocation(dataset.location())
                .setJobId(name);
    }

    private String project() {
        return requireNonNullElse(settings.jobProject(), dataset.project());
    }

    private static boolean isDone(com.google.api.services.bigquery.model.Job resource) {
        return "DONE".equals(resource.getStatus().getState());
    }

    private JobState state(JobReference id, com.google.api.services.bigquery.model.Job resource) {
        ErrorProto error = resource.getStatus().getErrorResult();
        JobStatistics statistics = requireNonNullElse(resource.getStatistics(), new JobStatistics());
        JobStatistics2 query = requireNonNullElse(statistics.getQuery(), new JobStatistics2());
        if ("SELECT".equals(query.getStatementType()) && isDone(resource) && error == null) {
            inReservation = String.valueOf(statistics.getReservationId()).contains(":");
        }
        long bytesBilled = inReservation ? 0 : requireNonNullElse(query.getTotalBytesBilled(), 0L);
        return new JobState(id.getJobId(), isDone(resource), bytesBilled, error == null ? null : describe(error, id));
    }

    private static String describe(ErrorProto error, JobReference id) {
        // Nor has a denial by a policy tag a code of its own.
        String cure = String.valueOf(error.getMessage()).contains("policy tag")
                ? "; grant this account roles/datacatalog.categoryFineGrainedReader on that tag"
                : "";
        return error.getMessage() + " (job " + id.getJobId() + ")" + cure;
    }

    private JobConfiguration configuration(String sql, Job job) {
        Map<String, String> labels = new TreeMap<>(settings.labels());
        labels.put("sinkwell-task", job.task());
        String table = job.table().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]", "_");
        labels.put("sinkwell-table", table.substring(0, Math.min(63, table.length())));
        return new JobConfiguration()
                .setLabels(labels)
                .setReservation(settings.reservation())
                .setQuery(new JobConfigurationQuery()
                        .setQuery(sql)
                        .setUseLegacySql(false)
                        .setDefaultDataset(new DatasetReference()
                                .setProjectId(dataset.project())
                                .setDatasetId(dataset.name))
                        .setMaximumBytesBilled(settings.maximumBytesBilled()));
    }

    /** The job is left running past the deadline: cancelling a long merge would mean that it never finishes. */
    private void awaitProgress(JobReference id, Instant deadline) {
        Duration left = Duration.between(Instant.now(), deadline);
        if (left.isNegative()) {
            throw new JobException(
                    "job " + id.getJobId() + " is still running at the deadline, and goes on",
                    new JobState(id.getJobId(), false, 0, null),
                    false);
        }
        try {
            results(id)
                    .setMaxResults(0L)
                    .setTimeoutMs(Collections.min(List.of(left, LONGEST_POLL)).toMillis())
                    .execute();
        } catch (IOException failedJobOrCall) {
            // Only the job's own status tells the two apart, and the caller reads that next.
            Uninterruptibles.sleepUninterruptibly(Deadline.limit(PAUSE_AFTER_FAILED_POLL));
        }
    }

    private void readRows(JobReference id, Consumer<ResultRow> rows) {
        String token = null;
        do {
            String pageToken = token;
            GetQueryResultsResponse page = dataset.calls.get(
                    "read the result of job " + id.getJobId(),
                    () -> results(id).setPageToken(pageToken).execute());
            if (page.getRows() != null) {
                page.getRows().forEach(row -> rows.accept(Results.row(page.getSchema(), row)));
            }
            token = page.getPageToken();
        } while (token != null);
    }

    private com.google.api.services.bigquery.model.Job reload(JobReference id) {
        return dataset.calls.get("read job " + id.getJobId(), () -> get(id));
    }

    private com.google.api.services.bigquery.model.Job get(JobReference id) throws IOException {
        return jobs().get(id.getProjectId(), id.getJobId())
                .setLocation(id.getLocation())
                .execute();
    }

    private Bigquery.Jobs.GetQueryResults results(JobReference id) throws IOException {
        return jobs().getQueryResults(id.getProjectId(), id.getJobId())
                .setLocation(id.getLocation())
                .setFormatOptionsUseInt64Timestamp(true);
    }

    private Bigquery.Jobs jobs() {
        return dataset.api.jobs();
    }
}
