package dev.sinkwell.warehouse.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import dev.sinkwell.limit.Caches;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.telemetry.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * The DuckDB file, which one thread of one process uses at a time. It is opened on demand, and closed again when idle
 * or when another process asks for its turn.
 */
final class DatabaseFile implements AutoCloseable {
    private static final int FORMAT = 1;
    private static final String FILE = "warehouse.duckdb";
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration IDLE = Duration.ofSeconds(2);
    private static final long POLL_MILLIS = 50;

    @FunctionalInterface
    interface Work<T> {
        T apply(DuckDBConnection connection) throws SQLException, IOException;
    }

    private static final class Shared {
        final ReentrantLock lock = new ReentrantLock(true);
        final CatalogCache catalog = new CatalogCache();

        @Nullable
        DuckDBConnection database;

        long lastUse;
    }

    /** Within one process, all who use a file share its connection, so that none is left with a file that was replaced. */
    private static final Cache<Path, Shared> BY_FOLDER =
            Caches.builder().weakValues().build();

    private final Path folder;
    private final Path turnWanted;
    private final Shared shared;
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "duckdb-turns");
        thread.setDaemon(true);
        return thread;
    });
    private final Future<?> watch;

    DatabaseFile(Path folder) {
        this.folder = folder.toAbsolutePath();
        shared = BY_FOLDER.get(this.folder.normalize(), unused -> new Shared());
        turnWanted = this.folder.resolve("turn-wanted");
        watch = watcher.scheduleWithFixedDelay(this::letGo, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Runs the work on a connection of its own, so that no temporary table or open transaction outlives it. */
    <T> T use(Work<T> work) {
        shared.lock.lock();
        boolean failed = true;
        try (DuckDBConnection connection = opened().duplicate()) {
            T result = work.apply(connection);
            failed = false;
            return result;
        } catch (SQLException e) {
            throw new StoreException(Log.describe(e).replaceFirst("^java.sql.SQLException: ", ""), e);
        } catch (IOException e) {
            throw new StoreException("the warehouse folder " + folder + " cannot be written: " + e, e);
        } finally {
            if (failed) {
                catalog().clear();
            }
            shared.lastUse = System.nanoTime();
            shared.lock.unlock();
        }
    }

    /**
     * Copies what is in use to a new file, and puts that in the old one's place: DuckDB only marks a row as deleted. Both stay
     * locked until then, and a crash leaves one of them whole.
     */
    void rewrite() {
        use(connection -> {
            Path copy = folder.resolve("rewritten.duckdb");
            try (Statement statement = connection.createStatement()) {
                Files.deleteIfExists(copy);
                Files.deleteIfExists(Path.of(copy + ".wal"));
                statement.execute("CHECKPOINT; ATTACH " + new DuckDbDialect().text(copy.toString()) + " AS _cdc_copy");
                statement.execute(
                        "COPY FROM DATABASE warehouse TO _cdc_copy; CHECKPOINT _cdc_copy; PRAGMA disable_checkpoint_on_shutdown");
                return Files.move(copy, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                disconnect();
            }
        });
    }

    /** Good for as long as the file stays open, since no other process can write meanwhile. */
    CatalogCache catalog() {
        return shared.catalog;
    }

    private DuckDBConnection opened() throws SQLException, IOException {
        if (shared.database == null) {
            Files.createDirectories(folder);
            DuckDBConnection connection = connectInTurn();
            catalog().clear();
            try {
                prepare(connection);
            } catch (SQLException | RuntimeException e) {
                connection.close();
                throw e;
            }
            shared.database = connection;
        }
        return shared.database;
    }

    private DuckDBConnection connectInTurn() throws SQLException, IOException {
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("jdbc_stream_results", "true");
        // Each checkpoint compresses the log's last row group again, and at the usual 16 MB that outweighs the appends.
        options.setProperty("checkpoint_threshold", "128MB");
        // Not Retries: a growing pause would miss the moment for which the other process lets go.
        RetryPolicy<Connection> whileLocked = RetryPolicy.<Connection>builder()
                .handleIf((connection, failure) -> failure != null && isLocked(failure))
                .withDelay(Duration.ofMillis(POLL_MILLIS))
                .withMaxDuration(PATIENCE)
                .withMaxAttempts(-1)
                .onRetry(event -> Files.write(turnWanted, new byte[0]))
                .build();
        try {
            // DriverManager would load every other driver too.
            Connection connection = Failsafe.with(whileLocked)
                    .get(() -> new DuckDBDriver().connect("jdbc:duckdb:" + folder.resolve(FILE), options));
            Files.deleteIfExists(turnWanted);
            return connection.unwrap(DuckDBConnection.class);
        } catch (FailsafeException e) {
            if (e.getCause() instanceof SQLException other && !isLocked(other)) {
                throw other;
            }
            throw new SQLException("another program keeps " + folder + " open; close it and try again", e.getCause());
        }
    }

    /** DuckDB has no code for a file that is locked. */
    private static boolean isLocked(Throwable failure) {
        return Log.describe(failure).matches("(?s).*(Could not set lock|used by another process).*");
    }

    private void prepare(DuckDBConnection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    SET GLOBAL TimeZone = 'UTC';
                    CREATE TABLE IF NOT EXISTS _cdc_warehouse AS
                      SELECT %d AS format_version, CAST(0 AS BIGINT) AS clock_micros;
                    CREATE TABLE IF NOT EXISTS _cdc_column_types (table_name VARCHAR, column_name VARCHAR, type VARCHAR)
                    """.formatted(FORMAT));
            try (ResultSet stored = statement.executeQuery("SELECT format_version FROM _cdc_warehouse")) {
                if (stored.next() && stored.getInt(1) > FORMAT) {
                    throw new SQLException(folder + " was written by a newer Sinkwell; upgrade to open it");
                }
            }
        }
    }

    private void letGo() {
        shared.lock.lock();
        try {
            boolean wanted = shared.database != null && Files.deleteIfExists(turnWanted);
            if (wanted || System.nanoTime() - shared.lastUse > IDLE.toNanos()) {
                disconnect();
            }
            if (wanted) {
                // Long enough for the other process to get in.
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(4 * POLL_MILLIS));
            }
        } catch (SQLException | IOException e) {
            Log.warn("could not let go of the warehouse: " + Log.describe(e), Map.of());
        } finally {
            shared.lock.unlock();
        }
    }

    private void disconnect() throws SQLException {
        DuckDBConnection open = shared.database;
        shared.database = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        watch.cancel(false);
        watcher.shutdown();
        shared.lock.lock();
        try {
            disconnect();
        } catch (SQLException e) {
            throw new StoreException("could not close the warehouse: " + Log.describe(e), e);
        } finally {
            shared.lock.unlock();
        }
    }
}
