package dev.sinkwell.maintain.timeline;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.sinkwell.change.Evidence;
import dev.sinkwell.change.Phase;
import dev.sinkwell.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;

/**
 * One change of a log, as evidence. Times are microseconds, and what is not known is empty.
 *
 * @param origin as {@code _cdc_source} has it; empty for the table's own source
 * @param read when the connector first read it, and {@code readAgain} when it last did
 * @param offset the transport's section of its token, where that is Kafka's
 */
public record Sample(
        long read,
        String position,
        Phase phase,
        long sourceTime,
        long readAgain,
        String offset,
        String server,
        String gtid,
        String run,
        String origin) {
    static final Comparator<Sample> AS_READ = Comparator.comparingLong(Sample::read)
            .thenComparing(Sample::position)
            .thenComparing(Sample::phase)
            .thenComparingLong(Sample::sourceTime);

    /** A line as the probe writes it. The origin comes last, since it may hold spaces. */
    public static Sample parse(String line) {
        String[] fields = line.split(" ", 10);
        return new Sample(
                Long.parseLong(fields[0]),
                fields[1],
                Phase.of(fields[2]),
                Long.parseLong(fields[3]),
                Long.parseLong(fields[4]),
                fields[5],
                fields[6],
                fields[7],
                fields[8],
                fields[9]);
    }

    /** A connector reads one database, unless it is MySQL's, whose databases are its schemas. Empty if it has no name. */
    public static String connectorOf(String origin) {
        try {
            List<?> parts = (List<?>)
                    requireNonNull(Json.readObject("{\"parts\":" + origin + "}").get("parts"));
            String server = String.valueOf(parts.get(0));
            return server.isEmpty() || parts.get(1).equals(parts.get(2)) ? server : server + "/" + parts.get(1);
        } catch (IOException e) {
            throw new UncheckedIOException("_cdc_source is not as Sinkwell writes it", e);
        }
    }

    public boolean isOfSync() {
        return run.equals(Evidence.SYNC);
    }

    String line() {
        return String.join(
                " ",
                "" + read,
                position,
                phase.code(),
                "" + sourceTime,
                "" + readAgain,
                offset,
                server,
                gtid,
                run,
                origin);
    }

    /** The same for every reading of this change. */
    List<Object> identity() {
        return List.of(origin, position, phase == Phase.UNTIMED ? Phase.STREAMED : phase, sourceTime);
    }

    /** Two readings of one change as one sample. */
    Sample and(Sample other) {
        Sample first = read <= other.read ? this : other;
        return new Sample(
                first.read,
                position,
                first.phase,
                sourceTime,
                Math.max(readAgain, other.readAgain),
                first.offset,
                first.server,
                first.gtid,
                first.run,
                origin);
    }

    /** Whether it stands before the other in one Kafka partition. */
    boolean hasLowerOffsetThan(Sample other) {
        return !offset.isEmpty() && partition().equals(other.partition()) && offset.compareTo(other.offset) < 0;
    }

    private String partition() {
        return offset.replaceFirst("[^:]*:([^:]*).*", "$1");
    }

    /** Whether both GTIDs count one server's transactions, and this one is the later. */
    public boolean hasHigherGtidThan(Sample other) {
        return !gtid.isEmpty() && gtidSeries().equals(other.gtidSeries()) && gtidNumber() > other.gtidNumber();
    }

    /** MySQL's is {@code uuid:number}, and MariaDB's {@code domain-server-number}, counted by domain. */
    private String gtidSeries() {
        return gtid.contains(":") ? gtid.substring(0, gtid.lastIndexOf(':')) : gtid.split("-", 2)[0];
    }

    private long gtidNumber() {
        Long number = Longs.tryParse(gtid.substring(gtid.lastIndexOf(gtid.contains(":") ? ':' : '-') + 1));
        return number == null ? 0 : number;
    }
}
