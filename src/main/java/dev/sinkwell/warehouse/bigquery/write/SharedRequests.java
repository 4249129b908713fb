package dev.sinkwell.warehouse.bigquery.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.sinkwell.remote.Deadline;
import dev.sinkwell.remote.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers share requests: rows that arrive while their table has one in flight wait a little for others. One of
 * their callers sends them, so no thread needs the CPU between requests.
 */
final class SharedRequests {
    /** So many rows are worth a request beside those in flight, and wait for no others. */
    private static final int ENOUGH_ROWS = 16;

    /** One caller's rows, and what became of them. */
    private static final class Call {
        final List<ByteString> rows;
        final long bytes;
        final Instant deadline = Deadline.current();
        final Map<Integer, String> refused = new HashMap<>();

        /** Released when the call is done, or has been given a request to send. */
        final CountDownLatch wakeUp = new CountDownLatch(1);

        List<Call> toSend = List.of();
        boolean done;

        @Nullable
        RuntimeException failure;

        Call(List<ByteString> rows, long bytes) {
            this.rows = rows;
            this.bytes = bytes;
        }
    }

    /** One target's calls. */
    private static final class Traffic {
        final Deque<Call> waiting = new ArrayDeque<>();
        int rowsWaiting;
        int callsInFlight;
    }

    private record Place(Call call, int index) {}

    private final RowStream stream;
    private final Consumer<AppendTarget> checkColumns;

    /** Holds a target exactly while it has a request in flight. */
    private final Map<AppendTarget, Traffic> busy = new HashMap<>();

    SharedRequests(RowStream stream, Consumer<AppendTarget> checkColumns) {
        this.stream = stream;
        this.checkColumns = checkColumns;
    }

    /** Stores the rows but for those that BigQuery refuses, and returns why it refuses each, by its index. */
    Map<Integer, String> send(AppendTarget target, List<ByteString> rows, long bytes) {
        Call own = new Call(rows, bytes);
        if (enqueue(target, own)) {
            stream.gatheringTime().ifPresent(time -> gather(target, own, time));
        }
        await(target, own);
        List<Call> together = own.toSend;
        if (!together.isEmpty()) {
            try {
                // The oldest caller must not be kept past its deadline.
                Deadline.until(together.get(0).deadline, () -> {
                    deliver(target, together);
                    return null;
                });
            } finally {
                answered(target, together);
                together.forEach(SharedRequests::finish);
            }
        }
        if (own.failure != null) {
            throw own.failure;
        }
        return own.refused;
    }

    /** Returns whether the call is the first that waits. */
    private synchronized boolean enqueue(AppendTarget target, Call call) {
        Traffic traffic = busy.computeIfAbsent(target, unused -> new Traffic());
        traffic.waiting.add(call);
        traffic.rowsWaiting += call.rows.size();
        startRequests(traffic);
        return traffic.waiting.size() == 1;
    }

    /** Only the first caller keeps the time, so that the others' threads wake once. */
    private void gather(AppendTarget target, Call first, Duration time) {
        if (!Uninterruptibles.awaitUninterruptibly(first.wakeUp, time)) {
            stopGathering(target, first);
        }
    }

    private void await(AppendTarget target, Call call) {
        if (!Uninterruptibles.awaitUninterruptibly(call.wakeUp, Deadline.limit(Duration.ofDays(1)))) {
            if (leave(target, call)) {
                throw new StoreException("the deadline came before the turn to append to " + target.table(), null);
            }
            Uninterruptibles.awaitUninterruptibly(call.wakeUp);
        }
    }

    private synchronized void stopGathering(AppendTarget target, Call call) {
        Traffic traffic = busy.get(target);
        if (traffic != null && traffic.waiting.contains(call)) {
            startAll(traffic);
        }
    }

    private synchronized boolean leave(AppendTarget target, Call call) {
        Traffic traffic = busy.get(target);
        if (traffic == null || !traffic.waiting.remove(call)) {
            return false;
        }
        traffic.rowsWaiting -= call.rows.size();
        return true;
    }

    private synchronized void answered(AppendTarget target, List<Call> calls) {
        Traffic traffic = requireNonNull(busy.get(target));
        traffic.callsInFlight -= calls.size();
        startRequests(traffic);
        if (traffic.callsInFlight == 0) {
            busy.remove(target);
        }
    }

    private void startRequests(Traffic traffic) {
        if (stream.gatheringTime().isPresent()) {
            if (traffic.callsInFlight == 0 || traffic.rowsWaiting >= ENOUGH_ROWS) {
                startAll(traffic);
            }
        } else if (traffic.callsInFlight == 0 && !traffic.waiting.isEmpty()) {
            startRequest(traffic);
        }
    }

    private static void startAll(Traffic traffic) {
        while (!traffic.waiting.isEmpty()) {
            startRequest(traffic);
        }
    }

    /** The newest caller sends it, since its thread is the likeliest to be running. */
    private static void startRequest(Traffic traffic) {
        List<Call> together = new ArrayList<>();
        long bytes = 0;
        do {
            Call call = traffic.waiting.remove();
            together.add(call);
            bytes += call.bytes;
            traffic.rowsWaiting -= call.rows.size();
        } while (!traffic.waiting.isEmpty() && bytes + traffic.waiting.element().bytes <= Appends.REQUEST_BYTES);
        traffic.callsInFlight += together.size();
        Call sender = together.get(together.size() - 1);
        sender.toSend = together;
        sender.wakeUp.countDown();
    }

    /** Even after an {@link Error}, no caller may be left waiting or take its rows for stored. */
    private static void finish(Call call) {
        if (!call.done) {
            call.failure = new StoreException("a shared append broke off", null);
            call.done = true;
        }
        call.wakeUp.countDown();
    }

    private void deliver(AppendTarget target, List<Call> calls) {
        RuntimeException failure = null;
        try {
            sendGoodRows(target, calls);
        } catch (RuntimeException e) {
            if (calls.size() > 1 && e instanceof AppendException unsent && unsent.isHopeless()) {
                // Nothing says whose rows are to blame.
                calls.forEach(call -> deliver(target, List.of(call)));
                return;
            }
            failure = e;
        }
        for (Call call : calls) {
            call.failure = failure;
            call.done = true;
        }
    }

    /** No one joins a request that is sent again, or a steady flow of bad rows would keep the good ones out. */
    private void sendGoodRows(AppendTarget target, List<Call> calls) {
        for (List<ByteString> rows = goodRows(calls); !rows.isEmpty(); rows = goodRows(calls)) {
            try {
                stream.send(target, rows);
                return;
            } catch (AppendException e) {
                if (e.badRows().isEmpty()) {
                    throw e;
                }
                // In a table that was made again, good rows can look bad.
                checkColumns.accept(target);
                List<Place> places = goodPlaces(calls);
                e.badRows()
                        .forEach((at, why) ->
                                places.get(at).call().refused.put(places.get(at).index(), why));
            }
        }
    }

    private static List<ByteString> goodRows(List<Call> calls) {
        List<ByteString> rows = new ArrayList<>();
        for (Call call : calls) {
            rows.addAll(
                    call.refused.isEmpty()
                            ? call.rows
                            : Lists.transform(goodPlaces(List.of(call)), place -> call.rows.get(place.index())));
        }
        return rows;
    }

    private static List<Place> goodPlaces(List<Call> calls) {
        return calls.stream()
                .flatMap(call -> IntStream.range(0, call.rows.size())
                        .filter(i -> !call.refused.containsKey(i))
                        .mapToObj(i -> new Place(call, i)))
                .toList();
    }
}
