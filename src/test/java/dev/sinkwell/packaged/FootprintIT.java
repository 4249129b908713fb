package dev.sinkwell.packaged;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.events.Event;
import dev.sinkwell.events.Pushes;
import dev.sinkwell.loopback.LoopbackBigQuery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Prints the figures of docs/storage.md. It asserts only that each push was stored, and no build runs it. */
class FootprintIT {
    private static final int RUNS = 11;
    private static final int PUSHES = 200;
    private static final int EVENTS = 50;

    @TempDir
    Path folder;

    private final Map<String, List<Long>> figures = new LinkedHashMap<>();
    private long lsn;

    @Test
    void measuresStartTimeAndMemory() throws Exception {
        try (LoopbackBigQuery bigQuery = LoopbackBigQuery.start()) {
            // The first run makes the table, and warms up this side.
            measure(bigQuery);
            figures.clear();
            for (int run = 0; run < RUNS; run++) {
                measure(bigQuery);
            }
        }
        figures.forEach((name, values) -> {
            Collections.sort(values);
            System.out.printf(
                    "%s: median %d, from %d to %d%n", name, values.get(RUNS / 2), values.get(0), values.get(RUNS - 1));
        });
    }

    private void measure(LoopbackBigQuery bigQuery) throws Exception {
        long start = System.nanoTime();
        try (Launched service = Executable.launch(folder, Pushes.environmentFor(bigQuery))) {
            while (!listens(service)) {
                assertThat(ProcessHandle.of(service.pid())).as(service.output()).isPresent();
                Thread.sleep(2);
            }
            note("ms to listen", (System.nanoTime() - start) / 1_000_000);
            push(service, 1);
            note("ms to the first acknowledgement", (System.nanoTime() - start) / 1_000_000);
            note("MiB resident by then", mebibytes(service, "VmRSS"));
            for (int i = 0; i < PUSHES; i++) {
                push(service, EVENTS);
            }
            note("MiB resident at the peak", mebibytes(service, "VmHWM"));
        }
    }

    private void push(Launched service, int events) throws Exception {
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < events; i++) {
            lsn++;
            lines.append(Event.insert(lsn, "{'id':" + lsn + ",'name':'a name'}").value())
                    .append('\n');
        }
        assertThat(service.post("/pubsub", Map.of(), Pushes.wrapped("m" + lsn, lines.toString()))
                        .body())
                .contains("\"appended\":" + events);
    }

    private void note(String name, long value) {
        figures.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }

    private static boolean listens(Launched service) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
            return socket.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static long mebibytes(Launched service, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + service.pid() + "/status")).stream()
                        .filter(line -> line.startsWith(field))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .findFirst()
                        .orElseThrow()
                >> 10;
    }
}
