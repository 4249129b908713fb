package dev.sinkwell.message.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.value.MemoryEstimate;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Walks a message's bytes before they are decoded. The library would make hundreds of bytes of objects of each two, and
 * would keep what does not fit the schema out of sight.
 */
final class MessageScan {
    private final CodedInputStream in;
    private final MemoryEstimate memory;

    private MessageScan(Slice data, MemoryEstimate memory) {
        in = input(data);
        this.memory = memory;
    }

    static CodedInputStream input(Slice data) {
        ByteBuffer bytes = data.buffer();
        CodedInputStream in =
                CodedInputStream.newInstance(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
        in.setRecursionLimit(Limit.NESTING.most());
        return in;
    }

    /** The length of the message with which the data begins, whose values are added to {@code memory}. */
    static int length(Descriptor type, Slice data, MemoryEstimate memory) throws IOException {
        MessageScan scan = new MessageScan(data, memory);
        while (!endsAt(data, scan.in.getTotalBytesRead())) {
            scan.field(type, 1);
        }
        return scan.in.getTotalBytesRead();
    }

    /**
     * Nothing marks a message's end, but no field begins as the next record's frame does. A line break is the tag of field 1
     * too, unless the end or two zeros follow it.
     */
    private static boolean endsAt(Slice data, int offset) {
        return data.at(offset) == '\n'
                ? offset + 1 == data.length() || (data.at(offset + 1) == 0 && data.at(offset + 2) == 0)
                : data.at(offset) <= 1;
    }

    private void field(Descriptor type, int depth) throws IOException {
        int tag = in.readTag();
        int number = WireFormat.getTagFieldNumber(tag);
        FieldDescriptor field = type.findFieldByNumber(number);
        if (field == null) {
            throw Refusals.unreadable("the Protobuf data has a field " + number + ", which " + type.getFullName()
                    + " lacks; add it to the schema, or send the data with the schema that wrote it");
        }
        int wireType = WireFormat.getTagWireType(tag);
        if (wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED && field.isPackable()) {
            int outer = in.pushLimit(in.readRawVarint32());
            while (!in.isAtEnd()) {
                value(field, depth);
            }
            in.popLimit(outer);
        } else if (wireType == field.getLiteType().getWireType()) {
            value(field, depth);
        } else {
            throw mismatch(field, "is of another type");
        }
    }

    private void value(FieldDescriptor field, int depth) throws IOException {
        int start = in.getTotalBytesRead();
        switch (field.getType()) {
            // As JSON, a list is a level of its own.
            case MESSAGE -> message(field.getMessageType(), depth + (field.isRepeated() ? 2 : 1));
            case GROUP ->
                throw Refusals.unsupported("the field " + field.getFullName() + " is a group; make it a message");
            case ENUM -> {
                int number = in.readEnum();
                if (field.legacyEnumFieldTreatedAsClosed()
                        && field.getEnumType().findValueByNumber(number) == null) {
                    throw mismatch(field, "has a value that its enum lacks");
                }
                memory.add(MemoryEstimate.VALUE);
            }
            default -> {
                in.skipField(field.getLiteType().getWireType());
                memory.add((long) MemoryEstimate.VALUE + in.getTotalBytesRead() - start);
            }
        }
    }

    /** A field that is left out takes no bytes, and is a value all the same. */
    private void message(Descriptor type, int depth) throws IOException {
        Limit.NESTING.check(depth);
        memory.add(MemoryEstimate.CONTAINER
                + (long) MemoryEstimate.VALUE * type.toProto().getFieldCount());
        int outer = in.pushLimit(in.readRawVarint32());
        while (!in.isAtEnd()) {
            field(type, depth);
        }
        in.popLimit(outer);
    }

    private static BadRecordException mismatch(FieldDescriptor field, String problem) {
        return RecordSchema.mismatch(ProtobufSchema.ENCODING, "the field " + field.getFullName() + " " + problem);
    }
}
