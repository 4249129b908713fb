package dev.sinkwell.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.sinkwell.change.Change;
import dev.sinkwell.change.OrderToken;
import dev.sinkwell.change.SourceTable;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.table.TableFacts.Flag;
import dev.sinkwell.table.schema.SchemaChange;
import dev.sinkwell.table.schema.SchemaChanges;
import dev.sinkwell.table.schema.Shapes;
import dev.sinkwell.value.ColumnNames;
import dev.sinkwell.value.ColumnType;
import dev.sinkwell.value.Kind;
import dev.sinkwell.warehouse.sql.Column;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored key and source-to-physical columns of one table. It only grows; each change returns a new mapping with a
 * higher revision. Log rows carry the revision that wrote them, so that SQL never reads one that it would misread.
 */
public final class Mapping {
    /** A change that alters how existing columns are read takes the revision to the next multiple of this. */
    private static final long MAJOR_STEP = 100_000;

    /** The first of the {@link #signs}, which stays. */
    public static final String HAS_EVIDENCE = "evidence";

    private static final int MOST_SIGNS = 7;

    /**
     * Whose table it is.
     *
     * @param plain tells bare records from change events
     * @param orderBy the column whose values its tokens hold, or empty
     * @param failovers how many there were when that column was first used
     */
    public record Owner(SourceTable source, boolean plain, String orderBy, int failovers) {
        public Owner(SourceTable source, boolean plain) {
            this(source, plain, "", 0);
        }
    }

    /** Source names; empty where none is known. {@code named} means by the user, which outranks the events. */
    public record StoredKey(List<String> columns, boolean named) {
        public static final StoredKey NONE = new StoredKey(List.of(), false);
    }

    /**
     * The source columns that have been hidden, each with its names, and a hash of the settings that last hid them.
     *
     * @param suspects columns that came before one of them first did, and have never come beside it
     */
    public record Hidden(List<List<String>> columns, String settings, List<String> suspects) {
        public Stream<String> names() {
            return columns.stream().flatMap(List::stream);
        }
    }

    private final Owner owner;
    private final StoredKey key;
    private final Lineage lineage;
    private final TableFacts facts;
    private final SchemaChanges schemaChanges;
    private final Shapes shapes;
    private final long revision;
    private final Map<String, SourceColumn> columns;
    private final List<Column> rowColumns;
    private final Supplier<ShownColumns> shown = Suppliers.memoize(() -> new ShownColumns(this));

    Mapping(
            Owner owner,
            StoredKey key,
            Lineage lineage,
            TableFacts facts,
            SchemaChanges schemaChanges,
            Shapes shapes,
            long revision,
            Map<String, SourceColumn> columns,
            List<Column> rowColumns) {
        this.owner = owner;
        this.key = key;
        this.lineage = lineage;
        this.facts = facts;
        this.schemaChanges = schemaChanges;
        this.shapes = shapes;
        this.revision = revision;
        this.columns = columns;
        this.rowColumns = rowColumns;
    }

    TableFacts facts() {
        return facts;
    }

    public Owner owner() {
        return owner;
    }

    public StoredKey key() {
        return key;
    }

    public Lineage lineage() {
        return lineage;
    }

    /** Null until one is stored. */
    public @Nullable Hidden hidden() {
        return facts.hidden();
    }

    /** Whether the log may hold rows that were written under another key, or under none. */
    public boolean isRekeyed() {
        return facts.has(Flag.REKEYED);
    }

    /** Whether an update has named only the columns that it set, and so left out even those that come later. */
    public boolean hasPartialUpdates() {
        return facts.has(Flag.PARTIAL);
    }

    /** Whether the table's change events are deleted by tombstones, which only their transport orders. */
    public boolean hasTombstoneDeletes() {
        return facts.has(Flag.TOMBSTONES);
    }

    /** Whether the log has change events of another source than its owner. */
    public boolean hasSeveralSources() {
        return facts.has(Flag.SHARDS);
    }

    /** Whether keys have been erased, which {@link ErasedKeys} then holds. */
    public boolean hasErasures() {
        return facts.has(Flag.ERASURES);
    }

    public Mapping withErasures() {
        return with(facts.with(Flag.ERASURES), revision + 1);
    }

    /** The order token that the change gets here, but for its epoch. */
    public String tokenOf(Change change) {
        return new OrderToken(change.origin().transport(), List.of(), requireNonNullElse(tokensFrom(), Instant.MAX))
                .of(change);
    }

    /** About when a tombstone last came that could not be given its table or its place; null if none has. */
    public @Nullable Instant unplacedDeleteAt() {
        return facts.unplacedDeleteAt();
    }

    /** Changes from this time on get format 2's order tokens. Null while only format 1 has written to the log. */
    public @Nullable Instant tokensFrom() {
        return facts.tokensFrom();
    }

    /** Empty while the log has no evidence. Ingest adds one for each sign of an incident, which makes the table due. */
    public List<String> signs() {
        return facts.signs();
    }

    /** Whether the column's value may come from an earlier change. */
    public boolean isCarried(SourceColumn column) {
        return facts.has(Flag.PARTIAL) || column.has(SourceColumn.Trait.CARRIED);
    }

    public long revision() {
        return revision;
    }

    /** The last revision whose rows this mapping reads correctly, if without their new columns. */
    public long lastReadableRevision() {
        return (revision / MAJOR_STEP + 1) * MAJOR_STEP - 1;
    }

    public Collection<SourceColumn> columns() {
        return columns.values();
    }

    public @Nullable SourceColumn column(String source) {
        return columns.get(source);
    }

    /** The log's columns as appended rows have them: {@link Meta#LOG}, then each slot at its place. */
    public List<Column> rowColumns() {
        return rowColumns;
    }

    public SchemaChanges schemaChanges() {
        return schemaChanges;
    }

    public Shapes shapes() {
        return shapes;
    }

    /** The columns as the source's schema changes have left them. */
    public List<VisibleColumn> visible() {
        return shown.get().all();
    }

    /** The visible columns of these source columns, by any of their names, passing over any that has not been seen. */
    public List<VisibleColumn> visible(List<String> sources) {
        return sources.stream()
                .flatMap(source -> shown.get().of(source).stream())
                .distinct()
                .toList();
    }

    /** The columns as rows came with them, whatever has happened to the source's since. */
    public List<VisibleColumn> asSent() {
        return columns().stream().flatMap(column -> column.visible().stream()).toList();
    }

    public boolean hasRenames() {
        return !schemaChanges.all().isEmpty() && shown.get().hasRenames();
    }

    /** What the source calls a column now. */
    public String currentName(String source) {
        return schemaChanges.all().isEmpty() ? source : shown.get().currentName(source);
    }

    public boolean isUserMade() {
        return columns().stream().anyMatch(column -> column.has(SourceColumn.Trait.USER_TYPED));
    }

    /** A key whose columns the source has renamed is the same key, and keeps its stored names. */
    public Mapping withKey(StoredKey given) {
        StoredKey newKey = given.equals(key) || !isRenamedKey(given.columns())
                ? given
                : new StoredKey(key.columns(), given.named());
        if (newKey.equals(key)) {
            return this;
        }
        Mapping keyed =
                new Mapping(owner, newKey, lineage, facts, schemaChanges, shapes, revision + 1, columns, rowColumns);
        return columns.isEmpty() || hasKey(newKey.columns()) ? keyed : keyed.rekeyed();
    }

    public Mapping withOrder(String orderBy, int failovers) {
        return new Mapping(
                new Owner(owner.source(), owner.plain(), orderBy, failovers),
                key,
                lineage,
                facts,
                schemaChanges,
                shapes,
                revision + 1,
                columns,
                rowColumns);
    }

    public Mapping withLineage(Lineage newLineage) {
        return new Mapping(owner, key, newLineage, facts, schemaChanges, shapes, revision + 1, columns, rowColumns);
    }

    public Mapping withHidden(Hidden hidden) {
        return with(facts.withHidden(hidden), revision + 1);
    }

    public Mapping withPartialUpdates() {
        return withMajor(Flag.PARTIAL);
    }

    public Mapping withTombstoneDeletes() {
        return withMajor(Flag.TOMBSTONES);
    }

    public Mapping withSeveralSources() {
        return withMajor(Flag.SHARDS);
    }

    /** The time moves by days, so that a stream of them does not keep the mapping changing. */
    public Mapping withUnplacedDelete(Instant time) {
        Instant known = facts.unplacedDeleteAt();
        return known != null && time.isBefore(known.plus(Duration.ofDays(1)))
                ? this
                : with(facts.withUnplacedDeleteAt(time.truncatedTo(ChronoUnit.SECONDS)), revision + 1);
    }

    private Mapping withMajor(Flag flag) {
        return facts.has(flag) ? this : with(facts.with(flag), lastReadableRevision() + 1);
    }

    public Mapping withTokensFrom(@Nullable Instant time) {
        return with(facts.withTokensFrom(time), revision + 1);
    }

    /** Adds a sign that is not there, in place of the oldest if need be. */
    public Mapping withSign(String sign) {
        if (facts.signs().contains(sign)) {
            return this;
        }
        List<String> signs = new ArrayList<>(facts.signs().isEmpty() ? List.of(HAS_EVIDENCE) : facts.signs());
        if (!signs.contains(sign)) {
            signs.add(sign);
        }
        if (signs.size() > MOST_SIGNS) {
            signs.remove(1);
        }
        return with(facts.withSigns(signs), revision + 1);
    }

    /** With those of these changes that concern the table: its owner's, or any source's where it is {@code shared}. */
    public Mapping withSchemaChanges(List<SchemaChange> more, boolean shared) {
        String origin = owner.source().asJson();
        List<SchemaChange> own = more.stream()
                .filter(change -> shared || change.at().origin().equals(origin))
                .toList();
        SchemaChanges grown = schemaChanges.with(own, origin);
        if (grown.equals(schemaChanges)) {
            return this;
        }
        Mapping next = showing(grown);
        return next.revisedAfter(this);
    }

    /** The same revision, read with other changes. */
    public Mapping showing(SchemaChanges changes) {
        return new Mapping(owner, key, lineage, facts, changes, shapes, revision, columns, rowColumns);
    }

    public Mapping withShapes(Shapes other) {
        return other.equals(shapes)
                ? this
                : new Mapping(owner, key, lineage, facts, schemaChanges, other, revision + 1, columns, rowColumns);
    }

    /** A view must read no later row if the columns that it shows have changed. */
    private Mapping revisedAfter(Mapping old) {
        long next = (visible().equals(old.visible()) ? old.revision : old.lastReadableRevision()) + 1;
        return new Mapping(owner, key, lineage, facts, schemaChanges, shapes, next, columns, rowColumns);
    }

    private boolean isRenamedKey(List<String> sources) {
        return !hasKey(sources)
                && Set.copyOf(sources.stream().map(this::currentName).toList())
                        .equals(Set.copyOf(
                                key.columns().stream().map(this::currentName).toList()));
    }

    /** The same, to be stored again. */
    Mapping revised() {
        return new Mapping(owner, key, lineage, facts, schemaChanges, shapes, revision + 1, columns, rowColumns);
    }

    /** Adds a source column. Where the user has made one for it, among {@code existing}, it takes that name and type. */
    public Mapping withColumn(String source, List<Column> existing) {
        String name = ColumnNames.forSource(
                source,
                candidate -> isTaken(candidate)
                        || existing.stream()
                                .anyMatch(column -> column.isNamed(candidate)
                                        && column.type().kind() == Kind.UNKNOWN));
        Column made = existing.stream()
                .filter(column -> column.isNamed(name))
                .findFirst()
                .orElse(null);
        // Maintenance makes a column as soon as a statement brings it, which may be before any row has it.
        if (made == null || (!isUserMade() && !visible(List.of(source)).isEmpty())) {
            return with(new SourceColumn(source, name, List.of(), Set.of()), rowColumns, false);
        }
        return withType(
                new SourceColumn(source, made.name(), List.of(), Set.of(SourceColumn.Trait.USER_TYPED)), made.type());
    }

    public Mapping withType(SourceColumn column, ColumnType type) {
        boolean sibling = !column.slots().isEmpty();
        Column added =
                new Column(sibling ? ColumnNames.forSibling(column.name(), type, this::isTaken) : column.name(), type);
        List<SourceColumn.Slot> slots = new ArrayList<>(column.slots());
        slots.add(new SourceColumn.Slot(added, rowColumns.size()));
        List<Column> longer = new ArrayList<>(rowColumns);
        longer.add(added);
        Limit.COLUMNS.check(
                longer.stream().mapToInt(each -> each.type().width()).sum());
        return with(new SourceColumn(column.source(), column.name(), slots, column.traits()), longer, sibling);
    }

    public Mapping withTrait(SourceColumn column, SourceColumn.Trait trait) {
        Set<SourceColumn.Trait> traits = new HashSet<>(column.traits());
        traits.add(trait);
        return with(
                new SourceColumn(column.source(), column.name(), column.slots(), traits),
                rowColumns,
                trait == SourceColumn.Trait.CARRIED
                        || (trait == SourceColumn.Trait.NEGATIVE
                                && !schemaChanges
                                        .of(SchemaChange.Action.UNSIGNED)
                                        .isEmpty()));
    }

    /** This version with a place for each column of the one before: of the given type, else of that column's newest. */
    public Mapping following(Mapping old, Map<String, ColumnType> types) {
        Mapping next = old.hasPartialUpdates() ? withPartialUpdates() : this;
        next = old.hasTombstoneDeletes() ? next.withTombstoneDeletes() : next;
        next = old.hasSeveralSources() ? next.withSeveralSources() : next;
        next = old.signs().isEmpty() ? next : next.withSign(HAS_EVIDENCE);
        // Copies keep their tokens, which the repeat of a change must meet.
        if (old.tokensFrom() != null || Instant.EPOCH.equals(tokensFrom())) {
            next = next.withTokensFrom(old.tokensFrom());
        }
        if (old.isRekeyed()
                || !hasKey(old.key.columns().stream().map(lineage::nameOf).toList())) {
            next = next.rekeyed();
        }
        for (SourceColumn before : old.columns()) {
            String source = lineage.nameOf(before.source());
            if (source.isEmpty()) {
                continue;
            }
            next = next.columns.containsKey(source) ? next : next.withColumn(source, List.of());
            List<VisibleColumn> visible = before.visible();
            ColumnType newest = visible.get(visible.size() - 1).column().type();
            SourceColumn column = requireNonNull(next.column(source));
            String shownAs = lineage.nameOf(old.currentName(before.source()));
            if (types.containsKey(shownAs) || column.has(SourceColumn.Trait.USER_TYPED)) {
                next = column.slots().isEmpty() ? next.withType(column, types.getOrDefault(shownAs, newest)) : next;
                next = column.has(SourceColumn.Trait.USER_TYPED)
                        ? next
                        : next.withTrait(requireNonNull(next.column(source)), SourceColumn.Trait.USER_TYPED);
            } else if (!before.slots().isEmpty()) {
                boolean shown = !column.slots().isEmpty()
                        && column.visible().stream()
                                .anyMatch(part -> part.column().type().covers(newest));
                next = shown ? next : next.withType(column, newest);
            }
            column = requireNonNull(next.column(source));
            for (SourceColumn.Trait trait : List.of(SourceColumn.Trait.CARRIED, SourceColumn.Trait.NEGATIVE)) {
                if (before.has(trait) && !column.has(trait)) {
                    next = next.withTrait(requireNonNull(next.column(source)), trait);
                }
            }
        }
        return next.followingSchemaOf(old);
    }

    /** Copies are as they were sent, so the same changes apply to them. */
    private Mapping followingSchemaOf(Mapping old) {
        UnaryOperator<String> names =
                name -> lineage.nameOf(old.currentName(name)).isEmpty() ? "" : lineage.nameOf(name);
        Mapping next = withSchemaChanges(old.schemaChanges.renamed(names).all(), true);
        Shapes copied = old.shapes.renamed(names);
        boolean learns =
                !shapes.defaults().keySet().containsAll(copied.defaults().keySet())
                        || copied.all().stream().anyMatch(shape -> shapes.like(shape) == null);
        Mapping shaped = next.withShapes(copied);
        return learns && !copied.defaults().isEmpty() && MappingText.hasRoomForShapes(shaped) ? shaped : next;
    }

    private boolean hasKey(List<String> sources) {
        return Set.copyOf(sources).equals(Set.copyOf(key.columns()));
    }

    private Mapping rekeyed() {
        return with(facts.with(Flag.REKEYED), revision + 1);
    }

    private Mapping with(TableFacts newFacts, long newRevision) {
        return newFacts.equals(facts)
                ? this
                : new Mapping(owner, key, lineage, newFacts, schemaChanges, shapes, newRevision, columns, rowColumns);
    }

    private Mapping with(SourceColumn column, List<Column> newRowColumns, boolean major) {
        Limit.COLUMNS.check(columns.size());
        Map<String, SourceColumn> changed = new LinkedHashMap<>(columns);
        changed.put(column.source(), column);
        return new Mapping(
                owner,
                key,
                lineage,
                facts,
                schemaChanges,
                shapes,
                (major ? lastReadableRevision() : revision) + 1,
                changed,
                newRowColumns);
    }

    private boolean isTaken(String name) {
        return rowColumns.stream().anyMatch(column -> column.isNamed(name))
                || columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }
}
