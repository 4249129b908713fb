package dev.sinkwell.bench.sync;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Debezium's engine with a consumer that discards. Arguments: json or objects, the records to wait for, and then properties. */
public final class BareEngine {
    private BareEngine() {}

    public static void main(String[] args) throws InterruptedException {
        Logger.getLogger("").setLevel(Level.OFF);
        Properties properties = new Properties();
        Stream.of(args)
                .skip(2)
                .map(pair -> pair.split("=", 2))
                .forEach(pair -> properties.setProperty(pair[0], pair[1]));
        CountDownLatch records = new CountDownLatch(Integer.parseInt(args[1]));
        DebeziumEngine.Builder<?> builder =
                args[0].equals("json") ? DebeziumEngine.create(Json.class) : DebeziumEngine.create(Connect.class);
        new Thread(discarding(builder.using(properties), records)).start();
        records.await();
        Runtime.getRuntime().halt(0);
    }

    private static <R> DebeziumEngine<R> discarding(DebeziumEngine.Builder<R> builder, CountDownLatch records) {
        return builder.using((success, message, failure) -> {
                    if (!success) {
                        System.err.println(message);
                        Runtime.getRuntime().halt(1);
                    }
                })
                .notifying((batch, committer) -> batch.forEach(record -> records.countDown()))
                .build();
    }
}
