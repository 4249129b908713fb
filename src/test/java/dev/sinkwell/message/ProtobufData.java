package dev.sinkwell.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;

/** Writes Protobuf field by field, without the descriptors that the reader makes. */
public final class ProtobufData {
    private ProtobufData() {}

    /** Fields' numbers, each followed by a whole number, a float, a text, or the bytes of a value or a message. */
    public static byte[] message(Object... numbersAndValues) throws IOException {
        ByteString.Output bytes = ByteString.newOutput();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes, 64);
        for (int i = 0; i < numbersAndValues.length; i += 2) {
            int number = (Integer) numbersAndValues[i];
            Object value = numbersAndValues[i + 1];
            if (value instanceof Float single) {
                out.writeFloat(number, single);
            } else if (value instanceof Double floating) {
                out.writeDouble(number, floating);
            } else if (value instanceof Number whole) {
                out.writeInt64(number, whole.longValue());
            } else {
                out.writeByteArray(number, value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
            }
        }
        out.flush();
        return bytes.toByteString().toByteArray();
    }

    /** The first message of a registry's schema. */
    public static byte[] framed(int id, Object... numbersAndValues) throws IOException {
        return AvroData.joined(SchemaServer.frame(id), new byte[1], message(numbersAndValues));
    }
}
