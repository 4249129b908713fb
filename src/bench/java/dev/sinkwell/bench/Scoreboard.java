package dev.sinkwell.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import dev.sinkwell.bench.input.Shape;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** Gathers the results, and writes both reports after each, so that a run that is cut short leaves what it had. */
public final class Scoreboard {
    private static final Path HEADLINES = Path.of("target/benchmarks.json");
    private static final Path DETAILS = Path.of("target/benchmark-details.json");

    private final Choices choices;
    private final Map<String, Object> machine;
    private final Map<Goal, Double> worst = new EnumMap<>(Goal.class);
    private final Map<Goal, Map<String, Object>> inputs = new EnumMap<>(Goal.class);

    Scoreboard(Choices choices) throws IOException {
        this.choices = choices;
        this.machine = Machine.describe();
        write();
    }

    public static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
        return Quantiles.median().compute(samples.stream().mapToDouble(figure).toArray());
    }

    public void add(Goal goal, Shape shape, double value, Map<String, ?> figures) throws IOException {
        add(goal, Choices.spell(shape), value, figures);
    }

    public void add(Goal goal, String input, double value, Map<String, ?> figures) throws IOException {
        Map<String, Object> result = new LinkedHashMap<>(Map.of("value", rounded(value)));
        new TreeMap<>(figures)
                .forEach((name, figure) -> result.put(name, figure instanceof Double exact ? rounded(exact) : figure));
        inputs.computeIfAbsent(goal, unused -> new LinkedHashMap<>()).put(input, result);
        worst.merge(goal, rounded(value), goal::worse);
        System.out.println(Choices.spell(goal) + ", " + input + ": " + result);
        write();
    }

    void printVerdicts() {
        System.out.println();
        worst.forEach((goal, value) -> System.out.printf(
                Locale.ROOT,
                "%-24s %8.3f   %-8s %6.2f   %s%n",
                Choices.spell(goal),
                value,
                Choices.spell(goal.bound).replace('_', ' '),
                goal.limit,
                goal.isMetBy(value) ? "met" : "MISSED"));
        System.out.println("\nThe results are in " + HEADLINES + ", and the figures behind them in " + DETAILS + ".");
    }

    private void write() throws IOException {
        Map<String, Object> headlines = new LinkedHashMap<>();
        Map<String, Object> measures = new LinkedHashMap<>();
        List<String> missed = new ArrayList<>();
        worst.forEach((goal, value) -> {
            String key = Choices.spell(goal);
            if (Goal.HEADLINES.contains(goal)) {
                headlines.put(key, value);
            }
            if (!goal.isMetBy(value)) {
                missed.add(key);
            }
            measures.put(
                    key,
                    ImmutableMap.of("worst", value, Choices.spell(goal.bound), goal.limit, "inputs", inputs.get(goal)));
        });
        write(HEADLINES, headlines);
        write(
                DETAILS,
                ImmutableMap.of(
                        "mode",
                        Choices.spell(choices.length()),
                        "machine",
                        machine,
                        "missed",
                        missed,
                        "measures",
                        measures));
    }

    private static void write(Path file, Object content) throws IOException {
        Files.writeString(
                file, new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsString(content) + "\n");
    }

    private static double rounded(double value) {
        return new BigDecimal(value, new MathContext(4)).doubleValue();
    }
}
