package dev.sinkwell.message.avro;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.BinarySchema;
import dev.sinkwell.message.schema.RowEvent;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.Field;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.JsonLimits;
import dev.sinkwell.value.Kind;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One schema, compiled to readers. */
public final class AvroSchema implements BinarySchema {
    static final String ENCODING = "Avro";

    /** A record's fields as the columns of a row. */
    @SuppressWarnings("ArrayRecordComponent") // never compared, and read for each value
    private record Columns(
            Field[] fields, AvroType.Reader[] readers, Map<String, Integer> places, Map<String, String> comments) {
        Row read(Input in) {
            return new Row(fields, in.values(readers)).commented(comments);
        }
    }

    /** What the schema, or a branch of it, is. Only a record has columns; {@code members} has its images as rows. */
    private record Branch(
            String name,
            AvroType type,
            @Nullable Columns columns,
            @Nullable Columns members) {}

    private final AvroTypes types = new AvroTypes();
    private final Schema schema;
    private final boolean union;
    private final List<Branch> branches;

    private final int memory;

    private AvroSchema(Schema schema, int memory) {
        this.schema = schema;
        this.memory = memory;
        union = schema.isUnion();
        branches = choices(schema).stream().map(this::branch).toList();
    }

    /** {@code texts} are the schemas that are referred to, each after those that it needs, and last the schema itself. */
    public static BinarySchema parse(List<SchemaText> texts) {
        return of(texts.stream().map(SchemaText::text).distinct().toList());
    }

    static AvroSchema of(List<String> texts) {
        int memory = weigh(texts);
        // Debezium's names are the source's, which Avro's rules would refuse.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        Schema schema;
        try {
            schema = texts.stream().map(parser::parse).toList().get(texts.size() - 1);
        } catch (StackOverflowError e) { // it follows types that name each other by recursion
            throw Limit.NESTING.exceeded();
        } catch (RuntimeException e) { // the parser has no one kind for a bad schema
            throw Refusals.unreadable(
                    "the Avro schema is not valid (" + Log.describe(e) + "); send the data with a valid one");
        }
        return new AvroSchema(schema, memory);
    }

    /** Avro's parser has no limits of its own. */
    private static int weigh(List<String> texts) {
        MemoryEstimate memory = new MemoryEstimate();
        long recordTypes = 0;
        for (String text : texts) {
            memory.add(text.length());
            try (JsonParser parser = Json.FACTORY.createParser(text)) {
                parser.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS.mappedFeature());
                if (parser.nextToken() != null) {
                    recordTypes += recordTypes(Json.read(parser, memory));
                }
            } catch (JsonLimits.Exceeded e) {
                throw e.refusal();
            } catch (IOException e) {
                throw Refusals.unreadable(
                        "the Avro schema is not valid (it is not JSON); send the data with a valid one");
            }
        }
        Limit.RECORD_TYPES.check(recordTypes);
        return memory.bytes();
    }

    private static long recordTypes(@Nullable Object json) {
        Collection<?> inside =
                json instanceof Map<?, ?> map ? map.values() : json instanceof List<?> list ? list : List.of();
        long count = json instanceof Map<?, ?> map && map.containsKey("fields") ? 1 : 0;
        for (Object each : inside) {
            count += recordTypes(each);
        }
        return count;
    }

    @Override
    public int memory() {
        return memory;
    }

    @Override
    public String encoding() {
        return ENCODING;
    }

    @Override
    public Slice fromJson(Slice json) {
        return JsonEncoding.toBinary(schema, json);
    }

    @Override
    public Read first(Slice data) {
        Input in = new Input(data);
        return new Read(event(in), in.offset());
    }

    @Override
    public RecordKey key(Slice data) {
        Input in = new Input(data);
        RecordKey key = key(in);
        requireEnd(data.from(in.offset()));
        return key;
    }

    /** Null for Avro's null. */
    @Nullable
    Event event(Input in) {
        in.startRecord();
        Branch branch = branches.get(union ? in.choice(branches.size()) : 0);
        Columns columns = branch.columns();
        if (columns == null) {
            if (branch.type().read(in) == null) {
                return null;
            }
            throw Refusals.unsupported(
                    "the Avro value is of the type " + branch.name() + "; send a record, whose fields are the columns");
        }
        if (branch.members() == null) {
            Row row = columns.read(in);
            return new RowEvent(branch.name(), columns.places(), row, () -> row);
        }
        int start = in.offset();
        Row members = branch.members().read(in);
        Slice bytes = in.since(start);
        return new RowEvent(branch.name(), columns.places(), members, () -> columns.read(new Input(bytes)));
    }

    private RecordKey key(Input in) {
        Branch branch = branches.get(union ? in.choice(branches.size()) : 0);
        if (branch.columns() != null) {
            Row row = branch.columns().read(in);
            return row.size() == 0 ? RecordKey.NONE : new RecordKey(row, branch.name());
        }
        Object value = branch.type().read(in);
        return value == null ? RecordKey.NONE : RecordKey.bare(branch.type().column(), false, value);
    }

    private Branch branch(Schema schema) {
        if (schema.getType() != Schema.Type.RECORD) {
            return new Branch(schema.getFullName(), types.of(schema), null, null);
        }
        boolean hasImage = schema.getFields().stream().anyMatch(AvroSchema::isImage);
        return new Branch(
                requireNonNullElse(schema.getProp("connect.name"), schema.getFullName()),
                types.of(schema),
                columns(schema, field -> types.of(field.schema())),
                hasImage
                        ? columns(schema, field -> isImage(field) ? image(field.schema()) : types.of(field.schema()))
                        : null);
    }

    private static boolean isImage(Schema.Field field) {
        return RowEvent.IMAGES.contains(field.name())
                && choices(field.schema()).stream().anyMatch(choice -> choice.getType() == Schema.Type.RECORD);
    }

    /** Reads a record as a {@link Row}, so that one unfit value does not take the others with it. */
    private AvroType image(Schema schema) {
        if (schema.isUnion()) {
            return AvroType.of(
                    Kind.UNKNOWN,
                    AvroType.oneOf(schema.getTypes().stream().map(this::image).toList()));
        }
        return schema.getType() == Schema.Type.RECORD
                ? AvroType.of(Kind.UNKNOWN, columns(schema, field -> types.of(field.schema()))::read)
                : types.of(schema);
    }

    private static Columns columns(Schema record, Function<Schema.Field, AvroType> typeOf) {
        List<Field> fields = new ArrayList<>();
        List<AvroType> readers = new ArrayList<>();
        for (Schema.Field field : record.getFields()) {
            AvroType type = typeOf.apply(field);
            fields.add(new Field(field.name().intern(), type.column(), false));
            readers.add(type);
        }
        Map<String, Integer> places = new HashMap<>();
        fields.forEach(field -> places.put(field.name(), places.size()));
        return new Columns(
                fields.toArray(Field[]::new),
                readers.stream().map(AvroType::reader).toArray(AvroType.Reader[]::new),
                places,
                AvroComments.of(record));
    }

    private static List<Schema> choices(Schema schema) {
        return schema.isUnion() ? schema.getTypes() : List.of(schema);
    }
}
