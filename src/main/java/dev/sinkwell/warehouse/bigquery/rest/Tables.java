package dev.sinkwell.warehouse.bigquery.rest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.util.Data;
import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableDataList;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableList;
import com.google.api.services.bigquery.model.TableReference;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.api.services.bigquery.model.ViewDefinition;
import dev.sinkwell.remote.StoreException;
import dev.sinkwell.remote.google.RestCalls;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.warehouse.Activity;
import dev.sinkwell.warehouse.ResultRow;
import dev.sinkwell.warehouse.TableChangedException;
import dev.sinkwell.warehouse.sql.Column;
import dev.sinkwell.warehouse.sql.Layout;
import dev.sinkwell.warehouse.sql.TableDefinition;
import dev.sinkwell.warehouse.sql.TableId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables and views through the REST API. A patch replaces the whole field list, so it starts from the stored fields,
 * with whatever users added to them, and is sent with {@code If-Match}.
 */
public final class Tables {
    private static final Set<Integer> MISSING = Set.of(RestCalls.NOT_FOUND);

    private final Dataset dataset;

    public Tables(Dataset dataset) {
        this.dataset = dataset;
    }

    public List<String> names(String inDataset) {
        TableId place = new TableId(inDataset, "");
        List<String> names = new ArrayList<>();
        String token = null;
        do {
            String pageToken = token;
            TableList page = dataset.calls
                    .unless(
                            MISSING,
                            "list the tables of " + place.datasetOr(dataset.name),
                            () -> dataset.api
                                    .tables()
                                    .list(dataset.project(), place.datasetOr(dataset.name))
                                    .setMaxResults(1000L)
                                    .setPageToken(pageToken)
                                    .execute())
                    .orElseGet(TableList::new);
            if (page.getTables() != null) {
                page.getTables()
                        .forEach(table -> names.add(
                                place.sibling(table.getTableReference().getTableId())));
            }
            token = page.getNextPageToken();
        } while (token != null);
        return names;
    }

    public Optional<TableDefinition> describe(String name) {
        return get(name).filter(table -> table.getView() == null).map(this::definition);
    }

    public Activity activity(String name) {
        return get(name).map(Definitions::activity).orElse(Activity.NONE);
    }

    public boolean create(TableDefinition definition) {
        Layout layout = requireNonNullElse(definition.layout(), Layout.NONE);
        return insert(
                definition.name(),
                new Table()
                        .setSchema(ColumnNotes.put(
                                definition.notes(),
                                new TableSchema()
                                        .setFields(definition.columns().stream()
                                                .map(Definitions::field)
                                                .toList())))
                        .setDescription(definition.description())
                        .setTimePartitioning(Definitions.timePartitioning(layout))
                        .setRangePartitioning(Definitions.rangePartitioning(layout))
                        .setClustering(Definitions.clustering(layout.cluster())));
    }

    public boolean update(TableDefinition seen, TableDefinition wanted) {
        Table stored = get(seen.name()).orElse(null);
        if (stored == null || !definition(stored).equals(seen)) {
            return false;
        }
        Table changes = new Table();
        List<Column> added = seen.lacking(wanted.columns());
        if (!added.isEmpty() || !wanted.notes().equals(seen.notes())) {
            changes.setSchema(ColumnNotes.put(
                    wanted.notes(),
                    schemaWith(stored, added.stream().map(Definitions::field).toList())));
        }
        if (!wanted.description().equals(seen.description())) {
            changes.setDescription(wanted.description());
        }
        Layout old = requireNonNull(seen.layout());
        Layout layout = requireNonNullElse(wanted.layout(), old);
        if (!layout.cluster().equals(old.cluster())) {
            cluster(changes, layout.cluster());
        }
        Duration expiration = layout.expiration();
        if (!Objects.equals(expiration, old.expiration())) {
            changes.setTimePartitioning(stored.getTimePartitioning()
                    .setExpirationMs(expiration == null ? Data.NULL_LONG : Long.valueOf(expiration.toMillis())));
        }
        return patch(stored, changes);
    }

    /** BigQuery neither retypes nor drops a clustering column. */
    public void uncluster(String table, Column column) {
        Table stored = get(table).orElseThrow(() -> new TableChangedException(table));
        List<String> cluster = requireNonNull(Definitions.of(stored).layout()).cluster();
        if (cluster.stream().anyMatch(column::isNamed)) {
            patchOrFail(
                    stored,
                    cluster(
                            new Table(),
                            cluster.stream()
                                    .filter(name -> !column.isNamed(name))
                                    .toList()));
        }
    }

    /** Adds the column that is to take another's place, with its description and policy tags, unless a run has. */
    public void addSuccessor(String table, Column old, Column successor) {
        Table stored = get(table).orElseThrow(() -> new TableChangedException(table));
        TableFieldSchema held = Definitions.fields(stored).stream()
                .filter(field -> old.isNamed(field.getName()) && old.type().equals(Definitions.type(field)))
                .findFirst()
                .orElseThrow(() -> new TableChangedException(table));
        if (Definitions.of(stored).column(successor.name()).isEmpty()) {
            TableFieldSchema field = Definitions.field(successor)
                    .setDescription(held.getDescription())
                    .setPolicyTags(held.getPolicyTags());
            explainingDenial(
                    "if " + old.name() + " has a policy tag, giving it its type takes bigquery.tables.setCategory",
                    () -> patchOrFail(stored, new Table().setSchema(schemaWith(stored, List.of(field)))));
        }
    }

    public void addMembers(String table, Column column, ColumnType wider) {
        Table stored = get(table).orElseThrow(() -> new TableChangedException(table));
        Definitions.fields(stored).stream()
                .filter(field -> column.isNamed(field.getName()))
                .forEach(field -> Definitions.addMembers(field, wider));
        patchOrFail(stored, new Table().setSchema(stored.getSchema()));
    }

    public Map<String, String> descriptions(String name) {
        return get(name).map(Descriptions::of).orElse(Map.of());
    }

    public boolean putDescriptions(String name, Map<String, String> seen, Map<String, String> changed) {
        Table stored = get(name).orElse(null);
        return stored != null
                && Descriptions.of(stored).equals(seen)
                && patch(stored, Descriptions.patch(stored, changed));
    }

    public void putView(String name, String query) {
        Table wanted = new Table().setView(new ViewDefinition().setQuery(query).setUseLegacySql(false));
        Table stored = get(name).orElse(null);
        if (stored == null) {
            insert(name, wanted);
        } else if (stored.getView() == null) {
            throw new StoreException(name + " is a table, and Sinkwell needs that name for a view; rename it", null);
        } else if (!query.equals(stored.getView().getQuery())) {
            explainingDenial(
                    "if it is an authorized view, changing it takes bigquery.datasets.update on dataset "
                            + datasetOf(name),
                    () -> patchOrFail(stored, wanted));
        }
    }

    public Optional<ResultRow> firstRow(String name) {
        return get(name).flatMap(table -> {
            TableDataList page = rows(name, null);
            // A page may be empty without being the last.
            while (page.getRows() == null && page.getPageToken() != null) {
                page = rows(name, page.getPageToken());
            }
            return Stream.ofNullable(page.getRows())
                    .flatMap(List::stream)
                    .findFirst()
                    .map(row -> Results.row(table.getSchema(), row));
        });
    }

    /** A dataset that is missing is no fault: it is made with the first table. */
    public void ping() {
        new RestCalls(Duration.ZERO)
                .unless(
                        MISSING,
                        "read dataset " + dataset.name,
                        () -> dataset.api
                                .datasets()
                                .get(dataset.project(), dataset.name)
                                .execute());
    }

    private TableDataList rows(String name, @Nullable String pageToken) {
        return dataset.calls.get(
                "read " + name,
                () -> dataset.api
                        .tabledata()
                        .list(
                                dataset.project(),
                                datasetOf(name),
                                TableId.of(name).name())
                        .setPageToken(pageToken)
                        .setFormatOptionsUseInt64Timestamp(true)
                        .execute());
    }

    private String datasetOf(String table) {
        return TableId.of(table).datasetOr(dataset.name);
    }

    private String nameOf(Table table) {
        TableReference id = table.getTableReference();
        return new TableId(id.getDatasetId().equals(dataset.name) ? "" : id.getDatasetId(), id.getTableId()).toString();
    }

    private TableDefinition definition(Table table) {
        return Definitions.of(table).named(nameOf(table)).withNotes(ColumnNotes.of(table));
    }

    private Optional<Table> get(String name) {
        return dataset.calls.unless(
                MISSING,
                "read table " + name,
                () -> dataset.api
                        .tables()
                        .get(
                                dataset.project(),
                                datasetOf(name),
                                TableId.of(name).name())
                        .execute());
    }

    private boolean insert(String name, Table table) {
        dataset.createIfMissing(datasetOf(name));
        table.setTableReference(new TableReference()
                .setProjectId(dataset.project())
                .setDatasetId(datasetOf(name))
                .setTableId(TableId.of(name).name()));
        return dataset.calls
                .unless(
                        Set.of(RestCalls.EXISTS),
                        "create " + name,
                        () -> dataset.api
                                .tables()
                                .insert(dataset.project(), datasetOf(name), table)
                                .execute())
                .isPresent();
    }

    private boolean patch(Table stored, Table changes) {
        TableReference table = stored.getTableReference();
        return dataset.calls
                .unless(Set.of(RestCalls.STALE, RestCalls.NOT_FOUND), "change " + nameOf(stored), () -> {
                    var request = dataset.api
                            .tables()
                            .patch(dataset.project(), table.getDatasetId(), table.getTableId(), changes);
                    request.getRequestHeaders().setIfMatch(stored.getEtag());
                    return request.execute();
                })
                .isPresent();
    }

    private void patchOrFail(Table stored, Table changes) {
        if (!patch(stored, changes)) {
            throw new TableChangedException(nameOf(stored));
        }
    }

    private static void explainingDenial(String cure, Runnable call) {
        try {
            call.run();
        } catch (StoreException e) {
            throw RestCalls.isDenial(e) ? new StoreException(e.getMessage() + "; " + cure, e.getCause()) : e;
        }
    }

    private static Table cluster(Table changes, List<String> columns) {
        return changes.setClustering(
                columns.isEmpty()
                        ? Data.nullOf(com.google.api.services.bigquery.model.Clustering.class)
                        : Definitions.clustering(columns));
    }

    private static TableSchema schemaWith(Table stored, List<TableFieldSchema> added) {
        return new TableSchema()
                .setFields(Stream.concat(Definitions.fields(stored).stream(), added.stream())
                        .toList());
    }
}
