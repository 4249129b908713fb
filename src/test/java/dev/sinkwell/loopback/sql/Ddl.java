package dev.sinkwell.loopback.sql;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import com.google.api.services.bigquery.model.TableSchema;
import com.google.zetasql.ResolvedColumnDefinitionProto;
import com.google.zetasql.ResolvedCreateTableFunctionStmtProto;
import com.google.zetasql.ResolvedOutputColumnProto;
import com.google.zetasql.parser.ASTCreateStatementEnums;
import com.google.zetasql.parser.ASTNodes.ASTCreateStatement;
import com.google.zetasql.parser.ASTNodes.ASTCreateTableFunctionStatement;
import com.google.zetasql.parser.ASTNodes.ASTCreateTableStatement;
import com.google.zetasql.parser.ASTNodes.ASTDropStatement;
import com.google.zetasql.parser.ASTNodes.ASTPathExpression;
import com.google.zetasql.parser.SchemaObjectKind;
import dev.sinkwell.loopback.store.Partitioning;
import dev.sinkwell.loopback.store.Refusal;
import dev.sinkwell.loopback.store.Row;
import dev.sinkwell.loopback.store.SchemaRules;
import dev.sinkwell.loopback.store.StoredTable;
import dev.sinkwell.loopback.store.TableName;
import dev.sinkwell.loopback.store.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Creates and drops tables, and creates table functions. */
final class Ddl {
    private static final int MAX_FUNCTION_COLUMNS = 1024;
    private static final int MAX_FUNCTION_COLUMN_NAME = 128;

    private Ddl() {}

    static void createTable(ASTCreateTableStatement create, Statement statement) {
        if (create.getScope() == ASTCreateStatementEnums.Scope.TEMPORARY) {
            createTemporaryTable(create, statement);
            return;
        }
        TableName name = permanent(create.getName(), statement.session());
        Warehouse warehouse = statement.session().warehouse();
        boolean exists = warehouse.findTable(name).isPresent();
        if (!exists || replaces(create, "Table " + name)) {
            StoredTable table = build(create, statement);
            if (exists) {
                warehouse.dropTable(name);
            }
            store(name, table, statement.session());
        }
    }

    static void store(TableName name, StoredTable table, Session session) {
        session.warehouse().createTable(name, table.resource());
        session.warehouse().replaceRows(name, table.rows());
    }

    /** Returns the columns that a statement defines. */
    static List<TableFieldSchema> fields(Statement statement) {
        return ResolvedRules.find(statement.resolved(), ResolvedColumnDefinitionProto.class).stream()
                .map(Ddl::field)
                .toList();
    }

    static void createFunction(ASTCreateTableFunctionStatement create, Statement statement) {
        TableName name = permanent(create.getFunctionDeclaration().getName(), statement.session());
        if (!name.table().matches("\\w{1,256}")) {
            throw Refusal.invalid("Invalid routine ID \"" + name.table() + "\": use letters, digits and underscores");
        }
        checkResult(name, statement);
        Warehouse warehouse = statement.session().warehouse();
        if (warehouse.findFunction(name).isEmpty() || replaces(create, "Function " + name)) {
            warehouse.putFunction(name, statement.source().text(create));
        }
    }

    static void drop(ASTDropStatement drop, Statement statement) {
        if (drop.getSchemaObjectKind() != SchemaObjectKind.kTable
                && drop.getSchemaObjectKind() != SchemaObjectKind.kView) {
            throw Refusal.notModelled(statement.source().text(drop));
        }
        if (statement.scope().isTemporary(drop.getName())) {
            statement.session().temporaryTables().remove(Paths.last(drop.getName()));
            return;
        }
        TableName name = permanent(drop.getName(), statement.session());
        Warehouse warehouse = statement.session().warehouse();
        if (!drop.getIsIfExists() || warehouse.findTable(name).isPresent()) {
            warehouse.dropTable(name);
        }
    }

    /** Returns the name of a permanent object that DDL may now change. */
    static TableName permanent(ASTPathExpression path, Session session) {
        if (session.inTransaction()) {
            throw Refusal.invalidQuery("DDL statements on permanent entities are not supported in a transaction");
        }
        TableName name = Paths.tableName(path);
        session.enter(name.dataset());
        return name;
    }

    private static void checkResult(TableName function, Statement statement) {
        List<ResolvedOutputColumnProto> columns = ResolvedRules.find(
                        statement.resolved(), ResolvedCreateTableFunctionStmtProto.class)
                .get(0)
                .getOutputColumnListList();
        if (columns.size() > MAX_FUNCTION_COLUMNS) {
            throw Refusal.invalidQuery("Table function " + function + " returns " + columns.size()
                    + " columns, and may return " + MAX_FUNCTION_COLUMNS);
        }
        if (columns.stream().anyMatch(column -> column.getName().length() > MAX_FUNCTION_COLUMN_NAME)) {
            throw Refusal.invalidQuery("Table function " + function + " returns a column whose name is longer than "
                    + MAX_FUNCTION_COLUMN_NAME + " characters");
        }
    }

    private static void createTemporaryTable(ASTCreateTableStatement create, Statement statement) {
        if (statement.source().statements().size() == 1) {
            throw Refusal.invalidQuery("Use of CREATE TEMPORARY TABLE requires a script or session");
        }
        if (!Paths.isBare(create.getName())) {
            throw Refusal.invalidQuery("Temporary tables may not be qualified");
        }
        String name = Paths.last(create.getName());
        Map<String, StoredTable> tables = statement.session().temporaryTables();
        if (!tables.containsKey(name) || replaces(create, "Table " + name)) {
            tables.put(name, build(create, statement));
        }
    }

    /** Says whether a CREATE replaces an object that exists, or leaves it be; otherwise it fails. */
    private static boolean replaces(ASTCreateStatement create, String existing) {
        if (!create.getIsOrReplace() && !create.getIsIfNotExists()) {
            throw Refusal.duplicate(existing);
        }
        return create.getIsOrReplace();
    }

    private static StoredTable build(ASTCreateTableStatement create, Statement statement) {
        StoredTable table = create.getCloneDataSource() == null
                ? fill(create, statement)
                : Clones.of(create.getCloneDataSource(), statement);
        DeclaredLayout.apply(create, statement.source(), table.resource());
        Options.apply(create.getOptionsList(), statement, table.resource());
        SchemaRules.check(table.fields());
        if (create.getQuery() != null) {
            Partitioning partitioning = new Partitioning(table.resource());
            statement.session().warehouse().checkChangedPartitions((int) table.rows().stream()
                    .map(row -> partitioning.ofRow(row.values()))
                    .distinct()
                    .count());
        }
        return table;
    }

    private static StoredTable fill(ASTCreateTableStatement create, Statement statement) {
        List<TableFieldSchema> fields = fields(statement);
        StoredTable table = StoredTable.empty(new Table().setSchema(new TableSchema().setFields(fields)));
        if (create.getQuery() == null) {
            return table;
        }
        statement.bill(Set.of());
        Relation result = statement.catalog().evaluate(statement.sql(create.getQuery()), fields);
        return table.withRows(
                result.asStored().rows().stream().map(Row::writtenBySql).toList());
    }

    private static TableFieldSchema field(ResolvedColumnDefinitionProto column) {
        TableFieldSchema field = Types.toField(column.getName(), column.getType());
        column.getAnnotations().getOptionListList().stream()
                .filter(option -> option.getName().equalsIgnoreCase("description"))
                .forEach(option -> field.setDescription(option.getValue()
                        .getResolvedLiteralNode()
                        .getValue()
                        .getValue()
                        .getStringValue()));
        return column.getAnnotations().getNotNull() ? field.setMode("REQUIRED") : field;
    }
}
