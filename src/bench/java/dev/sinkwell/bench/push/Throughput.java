package dev.sinkwell.bench.push;

import dev.sinkwell.bench.Choices;
import dev.sinkwell.bench.Goal;
import dev.sinkwell.bench.Scoreboard;
import dev.sinkwell.bench.StoredRows;
import dev.sinkwell.bench.input.Shape;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Events for each CPU second of a service, and for each second of wall time. Both services are warmed up, and then take turns. */
public final class Throughput {
    /** Roomy, so that neither service is measured by how it copes with a full heap. */
    private static final List<String> CONTAINER = Stage.container("2g");

    private static final Duration TURN = Duration.ofSeconds(2);

    /** Once appends take their time, both services take other branches, and the compiler works for about so long again. */
    private static final Duration SETTLING = Duration.ofSeconds(12);

    private final Choices choices;
    private final Scoreboard scores;
    private final Goal goal;
    private final int eventsInEach;
    private final int atOnce;

    public Throughput(Choices choices, Scoreboard scores, Goal goal) {
        this.choices = choices;
        this.scores = scores;
        this.goal = goal;
        eventsInEach = goal == Goal.PUSH_SINGLE ? 1 : PushBody.BATCH;
        // A batch of wide events is over 10 MB, and 80 of those would measure the collector.
        atOnce = goal == Goal.PUSH_SINGLE ? 80 : 8;
    }

    public void measure() throws Exception {
        Map<Shape, List<PushBody>> inputs = new EnumMap<>(Shape.class);
        choices.shapes().forEach(shape -> inputs.put(shape, PushBody.of(shape, eventsInEach)));
        try (Stage stage = new Stage(choices);
                Instance ours = stage.launchSinkwell(goal, CONTAINER);
                Instance plain = stage.launchPlain(goal, CONTAINER)) {
            ours.awaitListening();
            plain.awaitListening();
            for (List<PushBody> bodies : inputs.values()) {
                for (PushBody body : bodies.subList(0, eventsInEach == 1 ? 10 : 1)) {
                    StoredRows.requireSame(
                            "the plain handler", eventsInEach, stage.rowsOf(ours, body), stage.rowsOf(plain, body));
                }
            }
            warmUp(stage, ours, inputs.values());
            warmUp(stage, plain, inputs.values());
            for (Shape shape : inputs.keySet()) {
                if (goal == Goal.PUSH_SINGLE && !choices.isShort()) {
                    stage.push(ours, inputs.get(shape), atOnce, SETTLING);
                    stage.push(plain, inputs.get(shape), atOnce, SETTLING);
                }
                List<Stage.Run> ourRuns = new ArrayList<>();
                List<Stage.Run> plainRuns = new ArrayList<>();
                for (int turn = 0; turn < (choices.isShort() ? 1 : 5); turn++) {
                    ourRuns.add(stage.push(ours, inputs.get(shape), atOnce, TURN));
                    plainRuns.add(stage.push(plain, inputs.get(shape), atOnce, TURN));
                }
                score(shape, ourRuns, plainRuns);
            }
        }
    }

    /** By a count of events and not by time, so that the slower service gets as warm as the faster. */
    private void warmUp(Stage stage, Instance instance, Collection<List<PushBody>> inputs) throws Exception {
        long left = (eventsInEach == 1 ? 200_000 : 1_000_000) / (choices.isShort() ? 20 : 1);
        while (left > 0) {
            for (List<PushBody> bodies : inputs) {
                left -= stage.hurry(instance, bodies, atOnce, TURN).events();
            }
        }
    }

    private void score(Shape shape, List<Stage.Run> ours, List<Stage.Run> plain) throws IOException {
        Map<String, Object> figures = new HashMap<>(Map.of("pushes_at_once", atOnce));
        Map.of("sinkwell", ours, "plain", plain).forEach((side, runs) -> {
            figures.put(
                    side + "_events_per_cpu_second",
                    Math.round(Scoreboard.median(runs, Stage.Run::eventsPerCpuSecond)));
            figures.put(side + "_events_per_second", Math.round(Scoreboard.median(runs, Stage.Run::eventsPerSecond)));
        });
        figures.put(
                "sinkwell_throttled",
                ours.stream().mapToLong(Stage.Run::throttled).sum());
        scores.add(
                goal,
                shape,
                Scoreboard.median(ours, Stage.Run::eventsPerCpuSecond)
                        / Scoreboard.median(plain, Stage.Run::eventsPerCpuSecond),
                figures);
        if (goal == Goal.PUSH_SINGLE) {
            scores.add(
                    Goal.PUSH_THROUGHPUT,
                    shape,
                    Scoreboard.median(ours, Stage.Run::eventsPerSecond)
                            / Scoreboard.median(plain, Stage.Run::eventsPerSecond),
                    figures);
            double ourRequests = Scoreboard.median(ours, Stage.Run::requestsPerEvent);
            double plainRequests = Scoreboard.median(plain, Stage.Run::requestsPerEvent);
            scores.add(
                    Goal.APPEND_SHARE,
                    shape,
                    ourRequests / plainRequests,
                    Map.of("sinkwell_requests_per_event", ourRequests, "plain_requests_per_event", plainRequests));
        }
    }
}
