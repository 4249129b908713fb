package dev.sinkwell.message.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.BinarySchema;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.message.schema.SchemaText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A schema from a registry. Each record begins with indexes that say which of the file's messages it is. */
public final class ProtobufSchema implements RecordSchema {
    static final String ENCODING = "Protobuf";

    private record Indexed(MessageSchema message, int length) {}

    private final List<Descriptor> topLevel;
    private final int memory;
    private final Map<Descriptor, MessageSchema> compiled = new ConcurrentHashMap<>();

    private ProtobufSchema(List<SchemaText> texts) {
        ProtoFiles files = new ProtoFiles(texts);
        topLevel = files.last().getMessageTypes();
        memory = files.memory();
        if (topLevel.isEmpty()) {
            throw Refusals.unreadable("the Protobuf schema defines no message; send the data with its own");
        }
    }

    /** {@code texts} are the files that are imported, each after those that it needs, and last the schema itself. */
    public static RecordSchema parse(List<SchemaText> texts) {
        return new ProtobufSchema(texts);
    }

    /** For records without indexes. */
    public static BinarySchema firstMessage(List<SchemaText> texts) {
        ProtobufSchema file = new ProtobufSchema(texts);
        return new MessageSchema(file.topLevel.get(0), file.memory);
    }

    /** Whether an import of this name needs no text. */
    public static boolean isBuiltIn(String name) {
        return name.equals("confluent/meta.proto") || WellKnownFiles.named(name) != null;
    }

    @Override
    public Read first(Slice data) {
        Indexed indexed = indexed(data);
        Read record = indexed.message().first(data.from(indexed.length()));
        return new Read(record.event(), indexed.length() + record.length());
    }

    @Override
    public RecordKey key(Slice data) {
        Indexed indexed = indexed(data);
        return indexed.message().key(data.from(indexed.length()));
    }

    @Override
    public int memory() {
        return memory;
    }

    @Override
    public String encoding() {
        return ENCODING;
    }

    /** A count, and then the message's place at each level of nesting. A count of zero stands for the first message. */
    private Indexed indexed(Slice data) {
        CodedInputStream in = MessageScan.input(data);
        try {
            int count = in.readSInt32();
            Descriptor message = at(topLevel, count > 0 ? in.readSInt32() : count);
            for (int level = 1; level < count; level++) {
                message = at(message.getNestedTypes(), in.readSInt32());
            }
            return new Indexed(
                    compiled.computeIfAbsent(message, type -> new MessageSchema(type, memory)), in.getTotalBytesRead());
        } catch (IOException e) {
            throw RecordSchema.mismatch(ENCODING, "it has no message indexes");
        }
    }

    private static Descriptor at(List<Descriptor> messages, int index) {
        if (index < 0 || index >= messages.size()) {
            throw RecordSchema.mismatch(ENCODING, "its indexes name no message of the schema");
        }
        return messages.get(index);
    }
}
