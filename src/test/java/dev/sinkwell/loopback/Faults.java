package dev.sinkwell.loopback;

import dev.sinkwell.loopback.rest.Jobs;
import dev.sinkwell.loopback.rest.Uploads;
import dev.sinkwell.loopback.store.FaultQueue;
import dev.sinkwell.loopback.store.Refusal;
import dev.sinkwell.loopback.store.Warehouse;
import dev.sinkwell.loopback.write.AppendFaults;
import io.grpc.Status;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Makes a server misbehave. Any thread may call these methods. A regular expression matches if it is found anywhere,
 * and its dot matches line breaks too.
 */
public final class Faults {
    private final Warehouse warehouse;
    private final AppendFaults appends;
    private final FaultQueue<Refusal> restFailures;
    private final Jobs jobs;
    private final Uploads uploads;

    Faults(Warehouse warehouse, AppendFaults appends, FaultQueue<Refusal> restFailures, Jobs jobs, Uploads uploads) {
        this.warehouse = warehouse;
        this.appends = appends;
        this.restFailures = restFailures;
        this.jobs = jobs;
        this.uploads = uploads;
    }

    /** Answers the next appends with an error inside the response. Nothing is stored. */
    public void failAppends(int times, Status.Code code) {
        appends.errors().add(times, code);
    }

    public void endAppendErrors() {
        while (appends.errors().take().isPresent()) {
            Thread.onSpinWait();
        }
    }

    /** Ends a connection with this status on each of the next requests. Nothing is stored. */
    public void breakConnections(int times, Status.Code code) {
        appends.breaks().add(times, code);
    }

    /** Stores each of the next requests, and ends its connection with this status in place of the answer. */
    public void loseAppendAnswers(int times, Status.Code code) {
        appends.lostAnswers().add(times, code);
    }

    /** Fails the next calls to {@code create} or to {@code finalize} a stream. */
    public void failStreamCalls(String callRegex, int times, Status.Code code) {
        appends.streamCalls().add(callRegex, times, code);
    }

    /** Runs an action when the next append has arrived and is not yet stored. It holds no lock. */
    public void beforeAppend(Runnable once) {
        appends.hooks().add(1, once);
    }

    /** Runs matching jobs, and answers the call that inserted them with 503. */
    public void loseJobAnswers(String sqlRegex, int times) {
        jobs.lostAnswers().add(sqlRegex, times, new Refusal(503, "backendError", "Planned fault: the answer was lost"));
    }

    /** Reports row errors for these rows, and rejects their whole request, until another predicate is given. */
    public void rejectRows(Predicate<Map<String, Object>> which) {
        appends.rejectedRows().set(which);
    }

    /** Answers SCHEMA_MISMATCH_EXTRA_FIELDS to the next appends whose descriptor names a column added by a patch. */
    public void delayNewColumns(int appends) {
        this.appends.newColumnDelays().set(appends);
    }

    /** Acknowledges further rows without making them visible. Rows once held wait for {@link #releaseRows()}. */
    public void holdRows(boolean hold) {
        warehouse.holdRows(hold);
    }

    /** Answers {@code tabledata.list} with no rows and a token, before the page that has them. */
    public void emptyFirstPages(boolean empty) {
        warehouse.setEmptyFirstPages(empty);
    }

    /** Makes the rows held so far visible. */
    public void releaseRows() {
        warehouse.releaseRows();
    }

    /** Fails calls such as {@code PATCH /bigquery/v2/projects/p/datasets/d/tables/t} before they have any effect. */
    public void failRest(String methodAndPathRegex, int times, int status, String reason) {
        restFailures.add(methodAndPathRegex, times, new Refusal(status, reason, "Planned fault: " + reason));
    }

    /** Ends matching jobs as DONE with an error, with nothing applied. */
    public void failJobs(String sqlRegex, int times, String reason, String message) {
        jobs.failures().add(sqlRegex, times, new Refusal(400, reason, message));
    }

    /** Runs an action just before the next matching job. It holds no lock, so it may call the server. */
    public void beforeJob(String sqlRegex, Runnable once) {
        jobs.hooks().add(sqlRegex, 1, once);
    }

    /** The same once the job has had its effect, and before its caller hears of that. */
    public void afterJob(String sqlRegex, Runnable once) {
        jobs.afterHooks().add(sqlRegex, 1, once);
    }

    /** Keeps matching jobs RUNNING, with no effect yet, until {@link #releaseJobs()}. */
    public void holdJobs(String sqlRegex) {
        jobs.delays().hold(sqlRegex);
    }

    /** Runs the held jobs to their end before it returns, and holds no more. */
    public void releaseJobs() {
        jobs.delays().release();
    }

    /** Keeps each matching job RUNNING for this long by the wall clock, side by side with the others. */
    public void slowJobs(String sqlRegex, Duration each) {
        jobs.delays().slow(sqlRegex, each);
    }

    /** Sets how long the call that inserts a job waits for its end, before it answers that the job is RUNNING. */
    public void answerJobsWithin(Duration time) {
        jobs.delays().answerWithin(time);
    }

    /** Makes {@code tables.get} show no sign of streamed rows, which queries still read. */
    public void hideStreamedRows(boolean hide) {
        warehouse.hideStreamedRows(hide);
    }

    /** Makes Cloud Storage uploads answer 503. */
    public void storageDown(boolean down) {
        uploads.setDown(down);
    }
}
