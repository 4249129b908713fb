package dev.sinkwell.entry;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sinkwell.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class LocalMaintenanceTest {
    @Test
    @Timeout(60)
    void aRunThatIsAskedForWaitsForTheTimers(@TempDir Path folder) throws InterruptedException {
        Settings local = Settings.read(new Settings.Flags(null, null), Map.of("SINKWELL_WAREHOUSE", folder.toString()));
        List<String> ended = new CopyOnWriteArrayList<>();
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        try (LocalMaintenance maintenance = new LocalMaintenance(local, Duration.ofHours(1), () -> {
            started.countDown();
            Uninterruptibles.awaitUninterruptibly(released);
            ended.add("timer");
        })) {
            started.await();
            Thread request = new Thread(() -> maintenance.inTurn(() -> ended.add("request")));
            request.start();
            while (request.isAlive() && request.getState() != Thread.State.BLOCKED) {
                request.join(10);
            }
            released.countDown();
            request.join();
        }
        assertThat(ended).containsExactly("timer", "request");
    }
}
