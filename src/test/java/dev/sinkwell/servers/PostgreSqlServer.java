package dev.sinkwell.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public final class PostgreSqlServer extends Server {
    private static final Path PROGRAMS = Path.of(System.getProperty("postgresql.bin", "/usr/lib/postgresql/15/bin"));
    private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");

    public PostgreSqlServer(String walLevel) throws IOException {
        Files.writeString(folder.resolve("password"), PASSWORD);
        if (AS_ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        finish(command("initdb", "-D data -U app --pwfile=password -A scram-sha-256 -E UTF8 --locale=C --no-sync"));
        start(command(
                "postgres",
                "-D data -h 127.0.0.1 -F -c unix_socket_directories= -c max_replication_slots=50 -c wal_level="
                        + walLevel + " -p " + port));
    }

    @Override
    public String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=app";
    }

    @Override
    String firstDatabase() {
        return "postgres";
    }

    /** Dumps the database, drops it and restores it. */
    public void restore(String database) throws IOException {
        String server = "-h 127.0.0.1 -U app -p " + port;
        finish(command("pg_dump", server + " --create -f dump.sql " + database));
        run(firstDatabase(), "DROP DATABASE " + database + " WITH (FORCE)");
        finish(command("psql", server + " -X -v ON_ERROR_STOP=1 -f dump.sql postgres"));
    }

    /** PostgreSQL refuses to run as root. */
    private static List<String> command(String program, String arguments) {
        String user = AS_ROOT ? "setpriv --reuid=postgres --regid=postgres --clear-groups " : "";
        return List.of((user + PROGRAMS.resolve(program) + " " + arguments).split(" ", -1));
    }
}
