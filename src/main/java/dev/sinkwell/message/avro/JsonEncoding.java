package dev.sinkwell.message.avro;

import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.BinarySchema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Avro's JSON encoding. It is turned into the binary one, so that a record has the same types in both. */
final class JsonEncoding {
    /** Without conversions, and without the fast reader, which loads the classes that a schema names. */
    private static final GenericData PLAIN = new GenericData().setFastReaderEnabled(false);

    private JsonEncoding() {}

    static Slice toBinary(Schema schema, Slice json) {
        BinarySchema.weigh(json);
        try {
            Object record = new GenericDatumReader<>(schema, schema, PLAIN)
                    .read(null, DecoderFactory.get().jsonDecoder(schema, json.open()));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
            new GenericDatumWriter<>(schema, PLAIN).write(record, encoder);
            return Slice.of(bytes.toByteArray());
        } catch (IOException | RuntimeException e) { // there is no one kind, and some quote a value
            throw Refusals.unreadable(
                    "the JSON is not a record of its Avro schema; send every field, and a union's value"
                            + " inside its type's name, as in {\"string\": \"a\"}");
        }
    }
}
