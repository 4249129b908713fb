package dev.sinkwell.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinkwell.entry.Sinkwell;
import dev.sinkwell.maintain.Rebuild;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.operate.TableChoice;
import dev.sinkwell.operate.status.Status;
import dev.sinkwell.operate.status.TableStatus;
import dev.sinkwell.operate.verify.Findings;
import dev.sinkwell.operate.verify.LogCheck;
import dev.sinkwell.operate.verify.Verification;
import dev.sinkwell.warehouse.sql.Dialect;
import java.time.Duration;
import java.util.List;

/** The operator's commands, on a rig. */
public record Commands(Rig rig) {
    public List<TableStatus> status(String... tables) {
        return new Status(
                        rig.warehouse(),
                        rig.sinkwell().settings(),
                        rig.sinkwell().maintenance())
                .read(List.of(tables));
    }

    public List<Findings> verify(String... tables) {
        TableChoice chosen = choose(tables);
        return new Verification(chosen, List.of(new LogCheck(rig.warehouse(), chosen.plans()))).run();
    }

    /** Each fault as its kind, its count and its examples' values. No check may be left out. */
    public List<String> faults() {
        List<Findings> all = verify();
        assertThat(all).isNotEmpty().allSatisfy(findings -> {
            assertThat(findings.error()).isNull();
            assertThat(findings.skipped()).isEmpty();
        });
        return all.stream()
                .flatMap(findings -> findings.faults().stream())
                .map(fault -> fault.kind() + " " + fault.count() + " "
                        + fault.examples().stream()
                                .flatMap(key -> key.values().stream())
                                .toList())
                .toList();
    }

    public TableReport rebuild() {
        return rebuild(Rebuild.Scope.EVERYTHING);
    }

    public TableReport rebuild(Rebuild.Scope scope) {
        return rebuild("public_t", scope);
    }

    public TableReport rebuild(String table, Rebuild.Scope scope) {
        rig.clock.advance(Duration.ofSeconds(1));
        Sinkwell sinkwell = rig.sinkwell();
        return new Rebuild(
                        rig.warehouse(),
                        sinkwell.settings(),
                        sinkwell.maintenance(),
                        choose(table).served(),
                        scope)
                .run();
    }

    /** Changes tables by hand. {@code <t>}, {@code <log>} and {@code <versions>} stand for those of {@code public_t}. */
    public void tamper(String... statements) {
        Dialect sql = rig.warehouse().dialect();
        for (String statement : statements) {
            rig.query(statement
                    .replace("<t>", sql.table("public_t"))
                    .replace("<log>", sql.table("public_t__changes"))
                    .replace("<versions>", sql.table("_cdc_versions_public_t")));
        }
    }

    private TableChoice choose(String... tables) {
        return TableChoice.of(rig.warehouse(), rig.sinkwell().settings(), List.of(tables));
    }
}
