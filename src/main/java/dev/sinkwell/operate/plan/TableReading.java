package dev.sinkwell.operate.plan;

import dev.sinkwell.change.SourceTable;
import dev.sinkwell.maintain.plan.Plan;
import dev.sinkwell.maintain.report.TableReport;
import dev.sinkwell.maintain.schedule.Forecast;
import dev.sinkwell.maintain.schedule.TableSchedule;
import dev.sinkwell.table.Identity;
import dev.sinkwell.table.Names;
import dev.sinkwell.table.SourceColumn;
import dev.sinkwell.warehouse.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one table's plan off what ingest and maintenance left in the recording warehouse. */
record TableReading(Plan plan, TableReport report, RecordingWarehouse warehouse) {
    private static final String BY_ARRIVAL = "source time where there is one, then arrival";

    TablePlan describe(ConnectorHints hints, SampleDoubts doubts, TableSchedule turn, OptionalLong budget) {
        Names names = plan.names();
        SourceTable source = plan.mapping().owner().source();
        List<String> warnings = Stream.of(
                        report.notes().stream(),
                        rowWarnings(),
                        hints.about(source, plan.settings()).stream(),
                        Forecast.warning(turn, budget).stream())
                .flatMap(Function.identity())
                .toList();
        return new TablePlan(
                names.table(),
                source.qualified(),
                tally().rows(),
                plan.identity().columns(),
                identity(),
                order(),
                plan.mapping().visible().stream()
                        .map(visible -> new TablePlan.PlannedColumn(
                                visible.column().name(),
                                visible.column().type(),
                                visible.source().source()))
                        .toList(),
                Stream.of(names.log(), names.table(), names.latest(), names.history(), names.deletes())
                        .filter(name -> warehouse.describe(name).isPresent()
                                || warehouse.view(name).isPresent())
                        .toList(),
                sql(),
                turn,
                warnings,
                doubts.in(plan),
                report.error());
    }

    private String identity() {
        String columns = String.join(", ", plan.identity().columns());
        return switch (plan.identity().basis()) {
            case KEY -> columns + (plan.mapping().key().named() ? ", as you named it" : ", from the events");
            case EVENT -> columns + ", an event's id: a repeat within the dedup-window is dropped";
            case RECORD -> "none: each record is a row";
            case NONE -> "none";
        };
    }

    private String order() {
        String orderBy = plan.mapping().owner().orderBy();
        String position = orderBy.isEmpty() ? "the source's position" : "the column " + orderBy;
        long without = tally().withoutPosition.count();
        if (without == 0) {
            return position;
        }
        return without == tally().rows() ? BY_ARRIVAL : position + "; without it, " + BY_ARRIVAL;
    }

    private Stream<String> rowWarnings() {
        List<String> warnings = new ArrayList<>();
        if (plan.identity().basis() == Identity.Basis.RECORD) {
            warnings.add(
                    "it has no key, so a later record never replaces an earlier one; if it should, name one with --key");
        }
        if (plan.isKeyed()) {
            tally().withoutPosition
                    .told(
                            "with no position, so that a late change can win; send the source's position, or set order-by")
                    .forEach(warnings::add);
        }
        tally().withIssues.told("would have a note in _cdc_issues").forEach(warnings::add);
        tally().withUnchanged
                .told("with columns left out as unchanged, which are NULL until an earlier change supplies them;"
                        + " on PostgreSQL the cure is REPLICA IDENTITY FULL")
                .forEach(warnings::add);
        for (SourceColumn column : plan.mapping().columns()) {
            if (column.slots().isEmpty()) {
                warnings.add(column.name() + " is only ever NULL here, and will take its first real type");
            } else if (plan.mapping().visible(List.of(column.source())).size() > 1) {
                warnings.add(column.name()
                        + " has values of several types, which go to separate columns; declare one under types");
            }
        }
        return warnings.stream();
    }

    private List<String> sql() {
        Names names = plan.names();
        Dialect dialect = warehouse.dialect();
        Stream<String> tables = Stream.of(names.log(), names.table(), names.tombstones(), names.versions())
                .flatMap(name -> warehouse.describe(name).stream())
                .map(table -> Definitions.table(table, dialect));
        Stream<String> views = Stream.of(names.latest(), names.history(), names.deletes())
                .flatMap(name -> warehouse.view(name).map(query -> Definitions.view(name, query, dialect)).stream());
        // The first statement makes the state table, which the views read.
        List<String> run = warehouse.statements(names);
        return Stream.of(tables, run.stream().limit(1), views, run.stream().skip(1))
                .flatMap(Function.identity())
                .toList();
    }

    private LogTally tally() {
        return warehouse.tally(plan.names());
    }
}
