package dev.sinkwell.loopback.rest;

import com.google.api.services.bigquery.model.ErrorProto;
import com.google.api.services.bigquery.model.GetQueryResultsResponse;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobList;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics;
import com.google.api.services.bigquery.model.JobStatus;
import com.google.api.services.bigquery.model.TableRow;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.loopback.sql.Relation;
import dev.sinkwell.loopback.sql.Script;
import dev.sinkwell.loopback.store.FaultQueue;
import dev.sinkwell.loopback.store.Labels;
import dev.sinkwell.loopback.store.Refusal;
import dev.sinkwell.loopback.store.Resources;
import dev.sinkwell.loopback.store.Warehouse;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The {@code jobs} methods. Unless it is delayed or takes long, a job ends within the call that inserts it, and is
 * RUNNING to other callers meanwhile.
 */
public final class Jobs {
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,1024}");
    private static final Set<String> FOUND_WITHOUT_LOCATION = Set.of("US", "EU");
    private static final long DEFAULT_WAIT_MILLIS = 10_000;
    // Small, so that a client that ignores page tokens is caught.
    private static final int PAGE_SIZE = 5;

    private final Warehouse warehouse;
    private final Consumer<Throwable> crashes;
    private final JobDelays delays = new JobDelays();
    private final FaultQueue<Refusal> failures = new FaultQueue<>();
    private final FaultQueue<Refusal> lostAnswers = new FaultQueue<>();
    private final FaultQueue<Runnable> hooks = new FaultQueue<>();
    private final FaultQueue<Runnable> afterHooks = new FaultQueue<>();
    private final Map<String, State> jobs = new LinkedHashMap<>();
    private final Map<String, State> children = new HashMap<>();

    public Jobs(Warehouse warehouse, Consumer<Throwable> crashes) {
        this.warehouse = warehouse;
        this.crashes = crashes;
    }

    public JobDelays delays() {
        return delays;
    }

    public FaultQueue<Refusal> failures() {
        return failures;
    }

    public FaultQueue<Refusal> lostAnswers() {
        return lostAnswers;
    }

    public FaultQueue<Runnable> hooks() {
        return hooks;
    }

    public FaultQueue<Runnable> afterHooks() {
        return afterHooks;
    }

    public synchronized List<Job> received() {
        return jobs.values().stream()
                .map(state -> Resources.copy(state.job(), Job.class))
                .toList();
    }

    public synchronized long bytesBilled() {
        return jobs.values().stream()
                .map(state -> state.job().getStatistics().getQuery())
                .filter(Objects::nonNull)
                .mapToLong(query -> query.getTotalBytesBilled())
                .sum();
    }

    Job insert(String project, Request request) {
        Job job = request.resource(Job.class).setStatus(new JobStatus().setState("RUNNING"));
        if (job.getJobReference() == null) {
            job.setJobReference(new JobReference().setJobId("job_" + UUID.randomUUID()));
        }
        String id = job.getJobReference().setProjectId(project).getJobId();
        check(id, job.getConfiguration());
        long now = warehouse.now().toEpochMilli();
        register(id, job.setStatistics(new JobStatistics().setCreationTime(now).setStartTime(now)));
        delays.start(
                job.getConfiguration().getQuery().getQuery(), () -> finish(id, run(Resources.copy(job, Job.class))));
        lostAnswers.take(job.getConfiguration().getQuery().getQuery()).ifPresent(lost -> {
            throw lost;
        });
        return state(id).job();
    }

    Job get(String project, String id, Request request) {
        return find(project, id, request).job();
    }

    JobList list(String project, Request request) {
        List<Job> found = candidates(request.parameter("parentJobId")).stream()
                .filter(job -> project.equals(job.getJobReference().getProjectId()))
                .filter(job -> job.getStatistics().getCreationTime()
                        >= Long.parseLong(Objects.requireNonNullElse(request.parameter("minCreationTime"), "0")))
                .toList();
        Page<Job> page = Page.of(found, request, PAGE_SIZE);
        List<JobList.Jobs> listed = page.items().stream()
                .map(job -> JobReports.summary(job, request))
                .toList();
        return new JobList().setJobs(listed.isEmpty() ? null : listed).setNextPageToken(page.nextToken());
    }

    GetQueryResultsResponse results(String project, String id, Request request) {
        String timeout = request.parameter("timeoutMs");
        var unused = Uninterruptibles.awaitUninterruptibly(
                find(project, id, request).ended(),
                Duration.ofMillis(timeout == null ? DEFAULT_WAIT_MILLIS : Long.parseLong(timeout)));
        State state = state(id);
        ErrorProto error = state.job().getStatus().getErrorResult();
        if (error != null) {
            throw new Refusal(400, error.getReason(), error.getMessage());
        }
        GetQueryResultsResponse response = new GetQueryResultsResponse()
                .setJobReference(state.job().getJobReference())
                .setJobComplete(state.result() != null);
        if (state.result() == null) {
            return response;
        }
        Relation result = state.result();
        Page<TableRow> page = WireRows.page(result.rows(), request);
        return response.setSchema(result.fields().isEmpty() ? null : new TableSchema().setFields(result.fields()))
                .setRows(page.itemsIfAny())
                .setPageToken(page.nextToken())
                .setTotalRows(BigInteger.valueOf(result.rows().size()))
                .setTotalBytesProcessed(state.job().getStatistics().getTotalBytesProcessed());
    }

    private State run(Job job) {
        JobConfigurationQuery query = job.getConfiguration().getQuery();
        Script script = new Script(
                warehouse,
                job.getJobReference().getLocation(),
                Objects.requireNonNullElse(query.getMaximumBytesBilled(), Long.MAX_VALUE));
        Refusal failure = null;
        Relation result = null;
        try {
            hooks.take(query.getQuery()).ifPresent(Runnable::run);
            failures.take(query.getQuery()).ifPresent(planned -> {
                throw planned;
            });
            result = script.run(query.getQuery());
            afterHooks.take(query.getQuery()).ifPresent(Runnable::run);
        } catch (Refusal refusal) {
            failure = refusal;
        } catch (RuntimeException | AssertionError | LinkageError crash) {
            crashes.accept(crash);
            failure = new Refusal(400, "loopbackCrashed", crash.toString());
        }
        List<Job> ofScript =
                JobReports.complete(job, script, failure, warehouse.now().toEpochMilli());
        return new State(job, result, ofScript, new CountDownLatch(0));
    }

    private static void check(String id, JobConfiguration configuration) {
        if (id == null || !ID.matcher(id).matches()) {
            throw Refusal.invalid("Invalid job ID \"" + id + "\"");
        }
        if (configuration == null
                || configuration.getQuery() == null
                || Boolean.TRUE.equals(configuration.getDryRun())) {
            throw Refusal.notModelled("dry runs, or jobs other than queries");
        }
        if (configuration.getQuery().getQuery() == null) {
            throw Refusal.invalid("Required parameter is missing: query");
        }
        if (!Boolean.FALSE.equals(configuration.getQuery().getUseLegacySql())) {
            throw Refusal.notModelled("legacy SQL, which a job uses unless useLegacySql is false");
        }
        String reservation = configuration.getReservation();
        if (reservation != null
                && !reservation.equals("none")
                && !JobReports.RESERVATION.matcher(reservation).matches()) {
            throw Refusal.invalid("Invalid reservation: " + reservation);
        }
        Labels.check(configuration.getLabels());
    }

    private synchronized void register(String id, Job job) {
        if (jobs.putIfAbsent(id, new State(job, null, List.of(), new CountDownLatch(1))) != null) {
            throw Refusal.duplicate("Job " + id);
        }
    }

    private synchronized void finish(String id, State done) {
        done.children()
                .forEach(child -> children.put(
                        child.getJobReference().getJobId(),
                        new State(child, Relation.NOTHING, List.of(), done.ended())));
        jobs.put(id, done).ended().countDown();
    }

    /** Newest first: the children of a script, or without one the jobs that have no parent. */
    private synchronized List<Job> candidates(String parent) {
        if (parent == null) {
            return Lists.reverse(jobs.values().stream().map(State::job).toList());
        }
        return jobs.containsKey(parent) ? jobs.get(parent).children() : List.of();
    }

    private synchronized State state(String id) {
        return jobs.getOrDefault(id, children.get(id));
    }

    private State find(String project, String id, Request request) {
        State state = state(id);
        if (state == null
                || !project.equals(state.job().getJobReference().getProjectId())
                || !isIn(state.job().getJobReference().getLocation(), request.parameter("location"))) {
            throw Refusal.notFound("Job " + id);
        }
        return state;
    }

    private static boolean isIn(String actual, String asked) {
        if (actual == null) {
            return true;
        }
        return asked == null
                ? FOUND_WITHOUT_LOCATION.contains(actual.toUpperCase(Locale.ROOT))
                : asked.equalsIgnoreCase(actual);
    }

    /** A job, and its rows once it has succeeded. */
    private record State(Job job, Relation result, List<Job> children, CountDownLatch ended) {}
}
