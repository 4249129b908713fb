package dev.sinkwell.maintain;

import static dev.sinkwell.loopback.meter.Meter.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.session.Mode;
import dev.sinkwell.rig.OnBigQuery;
import dev.sinkwell.rig.Orders;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a merge is billed, in MiB, with every job of its run. A change that moves a figure changes docs/cost.md too. */
class BillTest extends OnBigQuery {
    private static final Orders ORDERS = Orders.RANDOM;

    @Test
    void aSmallTablePaysMinimumsAndForItsTombstonesOnlyOnceItHasSome() {
        rig.merge(ORDERS.inserts());

        assertThat(bill(ORDERS.update(1), ORDERS.update(2))).isEqualTo(40);
        assertThat(bill(ORDERS.update(3), ORDERS.delete(4))).isEqualTo(60);
        assertThat(bill(ORDERS.delete(5))).isEqualTo(70);
        assertThat(bill(ORDERS.update(6))).isEqualTo(50);
    }

    @Test
    void historyAddsAStatement() {
        rig.tables("history: all");
        rig.merge(ORDERS.inserts());

        assertThat(bill(ORDERS.update(1))).isEqualTo(60);
    }

    @Test
    void eventsAreOnlyInserted() {
        rig.tables("event-id: id, event-time: at");
        rig.merge("{'id':'a','at':'2026-03-05T10:00:00Z'}");

        assertThat(bill("{'id':'b','at':'2026-03-05T10:00:01Z'}")).isEqualTo(40);
    }

    @Test
    void aLargeTableIsBilledOnceAndAgainOnlyForItsKeysAndTokens() {
        rig.merge(ORDERS.inserts());
        ORDERS.grow(bigQuery, "public_t", 100L << 30);

        // The table, the keys and tokens that are read, and the minimums of the probe, the state and the log.
        assertThat(bill(updates(1, 8))).isEqualTo(102_400 + 78 + 30);
        assertThat(bill(updates(9, 150))).isEqualTo(102_400 + 15_155 + 30);
    }

    private static Object[] updates(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(ORDERS::update).toArray();
    }

    private double bill(Object... changes) {
        long before = bigQuery.bytesBilled();
        rig.send(changes);
        rig.settle();
        assertThat(rig.maintain(Mode.NOW).outcome()).isEqualTo(TableReport.Outcome.MERGED);
        return (bigQuery.bytesBilled() - before) / (double) MIB;
    }
}
