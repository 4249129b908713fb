package dev.sinkwell.operate.capture;

import static dev.sinkwell.operate.capture.Session.sql;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.config.Settings;
import dev.sinkwell.operate.capture.Session.Result;
import dev.sinkwell.operate.doctor.Finding;
import dev.sinkwell.value.Hashes;
import dev.sinkwell.warehouse.bigquery.rest.Tables;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** MySQL, whose binlog has every table. Sync makes nothing there, and takes no lock on a table. */
public final class MySqlDatabase extends SourceDatabase {
    /** Of positions and markers. A file's number outgrows its six digits. */
    public static final Comparator<Map<String, ?>> LOG_ORDER = Comparator.<Map<String, ?>>comparingInt(
                    position -> file(position).length())
            .thenComparing(MySqlDatabase::file)
            .thenComparingLong(MySqlDatabase::offset);

    /** A hash of the first events in the position's file, which a file of that name lacks after the binlog is reset. */
    private static final String ANCHOR = "sinkwell_anchor";

    MySqlDatabase(Session session, Settings settings, @Nullable String name) {
        super(session, settings, name, "SELECT DATABASE() AS `database`, CURRENT_USER() AS user");
        session.run("SET time_zone = '+00:00', wait_timeout = 3600");
    }

    @Override
    public List<Finding> check() {
        return new MySqlChecks(this).run();
    }

    @Override
    public String identity() {
        return session.one("SELECT @@server_uuid AS identity").text("identity");
    }

    @Override
    public String quoted(String name) {
        return backticked(name);
    }

    public static String backticked(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public SourceTable sourceOf(String schema, String table) {
        return new SourceTable(name(), schema, schema, table);
    }

    @Override
    public boolean lease(String reader) {
        return session.one("SELECT GET_LOCK(?, 0) AS held", reader).is("held");
    }

    @Override
    public Optional<String> lossOf(String reader, Map<String, Object> position) {
        Optional<Result> file = session.run("SHOW BINARY LOGS").stream()
                .filter(log -> log.text("Log_name").equals(file(position)))
                .findFirst();
        if (file.isEmpty()) {
            return Optional.of("the binlog " + file(position) + " has been purged");
        }
        return file.get().number("File_size") >= offset(position)
                        && anchor(position).equals(position.get(ANCHOR))
                ? Optional.empty()
                : Optional.of("the binlog has been reset");
    }

    @Override
    public Map<String, Object> startAfresh(String reader) {
        return Map.of();
    }

    @Override
    public Map<String, Object> anchored(Map<String, Object> position) {
        Map<String, Object> anchored = new TreeMap<>(position);
        anchored.put(ANCHOR, anchor(position));
        return anchored;
    }

    private String anchor(Map<String, Object> position) {
        return Hashes.of(session.run("SHOW BINLOG EVENTS IN ? LIMIT 20", file(position)).stream()
                .filter(event -> event.number("End_log_pos") <= offset(position))
                .map(event -> event.text("End_log_pos") + " " + event.text("Info"))
                .toList()
                .toString());
    }

    @Override
    public void confirm(String reader, Map<String, Object> position) {}

    @Override
    public Tables tables(String reader) {
        boolean cascadesAreLogged = variable("innodb_native_foreign_keys").equals("OFF");
        List<Result> rows = session.run(sql("mysql-tables"));
        CatalogRows catalog = new CatalogRows(
                this,
                session.run(sql("mysql-columns")),
                session.run(sql("mysql-parts", Map.of("cascadesAreLogged", cascadesAreLogged))));
        return new Tables(
                rows.stream().filter(catalog::includes).map(catalog::table).toList(), Map.of());
    }

    /** Empty where this version has no such variable. */
    String variable(String name) {
        return session.run("SHOW GLOBAL VARIABLES WHERE Variable_name = ?", name).stream()
                .map(variable -> variable.text("Value"))
                .findFirst()
                .orElse("");
    }

    @Override
    public boolean capture(String reader, Tables tables) {
        return false;
    }

    @Override
    public Marker mark(String reader) {
        Result now = session.one("SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED) AS micros");
        Result end = binlogStatus();
        return new Marker(Map.of("file", end.text("File"), "pos", end.number("Position")), time(now));
    }

    Result binlogStatus() {
        boolean old = session.one("SELECT VERSION() AS version").text("version").matches("8\\.[01]\\..*");
        return session.one(old ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
    }

    @Override
    public boolean hasUncapturedWrites(String reader, CatalogTable table) {
        return false;
    }

    @Override
    public String digest(CatalogTable table) {
        List<String> columns =
                table.columns().stream().map(column -> quoted(column.name())).toList();
        return session.one(sql("mysql-digest", Map.of("table", quoted(table), "columns", columns)))
                .text("digest");
    }

    @Override
    public boolean giveWay(String reader) {
        List<Result> inTheWay = session.run(sql("mysql-give-way"), reader);
        inTheWay.forEach(
                connection -> session.run(connection.is("own") ? "KILL QUERY ?" : "KILL ?", connection.number("id")));
        return !inTheWay.isEmpty();
    }

    @Override
    public void forget(String reader) {}

    private static String file(Map<String, ?> position) {
        return String.valueOf(position.get("file"));
    }

    private static long offset(Map<String, ?> position) {
        return Long.parseLong(String.valueOf(position.get("pos")));
    }
}
