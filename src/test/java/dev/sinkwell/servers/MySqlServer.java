package dev.sinkwell.servers;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public final class MySqlServer extends Server {
    private static final Path PROGRAMS =
            Path.of(System.getProperty("mysql.bin", "target/tools/mysql/bin")).toAbsolutePath();

    public MySqlServer(String... options) throws IOException {
        Files.writeString(
                folder.resolve("users.sql"),
                "CREATE USER app@'127.0.0.1' IDENTIFIED BY '" + PASSWORD
                        + "';\nGRANT ALL ON *.* TO app@'127.0.0.1' WITH GRANT OPTION;\n");
        finish(command("--initialize-insecure"));
        List<String> command = command("--bind-address=127.0.0.1 --port=" + port + " --socket=socket --mysqlx=off"
                + " --skip-name-resolve --default-time-zone=+02:00 --sync-binlog=0 --init-file="
                + folder.resolve("users.sql"));
        command.addAll(List.of(options));
        start(command);
    }

    @Override
    public String url(String database) {
        return "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?user=app&sslMode=trust";
    }

    @Override
    String firstDatabase() {
        return "";
    }

    private List<String> command(String arguments) {
        return Lists.newArrayList(
                (PROGRAMS.resolve("mysqld") + " --no-defaults --user=" + System.getProperty("user.name") + " --datadir="
                                + folder.resolve("data") + " --innodb-flush-method=nosync " + arguments)
                        .split(" ", -1));
    }
}
