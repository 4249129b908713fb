package dev.sinkwell.warehouse.bigquery.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.Exceptions;
import com.google.common.base.Splitter;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.sinkwell.events.Patience;
import dev.sinkwell.remote.Deadline;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharedRequestsTest {
    private static final AppendTarget TARGET = new AppendTarget("log", List.of());

    private final List<List<String>> requests = new CopyOnWriteArrayList<>();
    private final CountDownLatch firstAnswer = new CountDownLatch(1);
    private Optional<Duration> gatheringTime = Optional.empty();
    private final SharedRequests shared = new SharedRequests(
            new RowStream() {
                @Override
                public void send(AppendTarget target, List<ByteString> rows) {
                    receive(target, rows);
                }

                @Override
                public Optional<Duration> gatheringTime() {
                    return gatheringTime;
                }
            },
            target -> {});

    @Test
    void rowsThatArriveWhileARequestIsInFlightGoOutTogetherInTheNext() {
        assertThat(verdicts(1, "first", "a b", "c", "d")).containsOnly("{}");
        assertThat(requests).containsExactly(List.of("first"), List.of("a", "b", "c", "d"));
    }

    @Test
    void whereRequestsMayOverlapRowsWaitOnlyUntilThereAreEnoughForAnother() {
        gatheringTime = Optional.of(Duration.ofDays(1));

        List<FutureTask<String>> calls = Stream.of("a", "b", "c d e", "f g h i j k l m n o p q", "r")
                .map(rows -> start(1, rows))
                .toList();

        assertThat(requests).extracting(rows -> String.join("", rows)).containsExactly("a", "bcdefghijklmnopq");
        assertThat(calls).as("nobody is answered early").noneMatch(FutureTask::isDone);
        firstAnswer.countDown();
        assertThat(calls).map(Futures::getUnchecked).containsOnly("{}");
        assertThat(requests).last().isEqualTo(List.of("r"));
    }

    @Test
    void rowsThatGetNoCompanyInTimeAreSentAloneAndGetTheirOwnVerdict() {
        gatheringTime = Optional.of(Duration.ZERO);

        List<FutureTask<String>> calls = Stream.of("unavailable", "a", "b bad")
                .map(rows -> start(1, rows))
                .toList();

        Patience.until("all are in flight", () -> requests.size() == 3);
        firstAnswer.countDown();
        assertThat(calls).map(Futures::getUnchecked).containsExactly("UNAVAILABLE", "{}", "{1=no good}");
    }

    @Test
    void aBadRowIsReportedToItsOwnCallerByItsOwnIndex() {
        assertThat(verdicts(1, "first", "a", "b bad c", "bad"))
                .containsExactly("{}", "{}", "{1=no good}", "{0=no good}");
        assertThat(requests).last().isEqualTo(List.of("a", "b", "c"));
    }

    @Test
    void aRefusalThatNamesNoRowFailsOnlyTheCallerThatCausesIt() {
        assertThat(verdicts(1, "first", "a", "invalid", "b")).containsExactly("{}", "{}", "INVALID_ARGUMENT", "{}");
    }

    @Test
    void aPassingFaultIsToldToEveryoneWhoseRowsWereInTheRequest() {
        assertThat(verdicts(1, "first", "a", "unavailable")).containsExactly("{}", "UNAVAILABLE", "UNAVAILABLE");
    }

    @Test
    void aSharedRequestStaysWithinTheLimit() {
        verdicts(Appends.REQUEST_BYTES / 2, "first", "a", "b", "c");

        assertThat(requests).containsExactly(List.of("first"), List.of("a", "b"), List.of("c"));
    }

    @Test
    void aCallerWhoseDeadlineComesLeavesTheLineWithItsRows() {
        FutureTask<String> first = start(1, "first");

        assertThatThrownBy(() -> Deadline.until(Instant.EPOCH, () -> shared.send(TARGET, rows("late"), 1)))
                .hasMessageContaining("deadline");

        firstAnswer.countDown();
        assertThat(Futures.getUnchecked(first)).isEqualTo("{}");
        assertThat(shared.send(TARGET, rows("next"), 1)).isEmpty();
        assertThat(requests).containsExactly(List.of("first"), List.of("next"));
    }

    /** Each caller is waiting before the next one comes, and the first request is answered only then. */
    private List<String> verdicts(long bytes, String... callers) {
        List<FutureTask<String>> calls =
                Stream.of(callers).map(rows -> start(bytes, rows)).toList();
        firstAnswer.countDown();
        return calls.stream().map(Futures::getUnchecked).toList();
    }

    private FutureTask<String> start(long bytes, String rows) {
        FutureTask<String> call = new FutureTask<>(() -> {
            try {
                return shared.send(TARGET, rows(rows), bytes).toString();
            } catch (AppendException e) {
                return e.code().name();
            }
        });
        Thread caller = new Thread(call);
        caller.start();
        Patience.until(
                "the caller waits",
                () -> Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING).contains(caller.getState())
                        && Stream.of(caller.getStackTrace())
                                .anyMatch(frame -> frame.getMethodName().equals("awaitUninterruptibly")));
        return call;
    }

    private void receive(AppendTarget target, List<ByteString> encoded) {
        List<String> rows = encoded.stream().map(ByteString::toStringUtf8).toList();
        requests.add(rows);
        Uninterruptibles.awaitUninterruptibly(firstAnswer);
        if (rows.contains("bad")) {
            // BigQuery's list may be incomplete.
            throw new AppendException(
                    target.table(),
                    new Exceptions.AppendSerializationError(
                            3, "rows", "stream", Map.of(rows.indexOf("bad"), "no good")));
        }
        if (rows.contains("invalid") || rows.contains("unavailable")) {
            Status status = rows.contains("invalid") ? Status.INVALID_ARGUMENT : Status.UNAVAILABLE;
            throw new AppendException(target.table(), status.asRuntimeException());
        }
    }

    private static List<ByteString> rows(String words) {
        return Splitter.on(' ')
                .splitToStream(words)
                .map(ByteString::copyFromUtf8)
                .toList();
    }
}
