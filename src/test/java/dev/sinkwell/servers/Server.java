package dev.sinkwell.servers;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sinkwell.remote.Retries;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A real database server on loopback, in a folder of its own. {@code .ci/steps/sync} installs the programs. */
public abstract class Server implements AutoCloseable {
    public static final String PASSWORD = "only-for-this-test";

    final Path folder;
    public final int port;
    private Process process;

    Server() throws IOException {
        folder = Files.createTempDirectory("source");
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
    }

    /** For the user {@code app}, without the password. */
    public abstract String url(String database);

    abstract String firstDatabase();

    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(
                url(database).replace("jdbc:mysql", "jdbc:mariadb") + "&allowMultiQueries=true&password=" + PASSWORD);
    }

    /** Each text is a transaction of its own. Returns the last one's rows, sorted, with | between the columns. */
    public List<String> run(String database, String... texts) {
        List<String> rows = new ArrayList<>();
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            for (String text : texts) {
                rows.clear();
                ResultSet result = statement.execute(text) ? statement.getResultSet() : null;
                while (result != null && result.next()) {
                    List<String> values = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        values.add(String.valueOf(result.getString(i)));
                    }
                    rows.add(String.join("|", values));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        Collections.sort(rows);
        return rows;
    }

    public void create(String database) {
        run(firstDatabase(), "CREATE DATABASE " + database);
    }

    void start(List<String> command) throws IOException {
        process = launch(command);
        Retries.within(Duration.ofSeconds(90))
                .run(IllegalStateException.class, e -> process.isAlive(), () -> run(firstDatabase(), "SELECT 1"));
    }

    void finish(List<String> command) throws IOException {
        if (launch(command).onExit().join().exitValue() != 0) {
            throw new IOException(Files.readString(folder.resolve("log")));
        }
    }

    private Process launch(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().put("PGPASSWORD", PASSWORD);
        return builder.start();
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
