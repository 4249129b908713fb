package dev.sinkwell.bench.decode;

import dev.sinkwell.bench.input.Shape;
import dev.sinkwell.bench.plain.CdcColumns;
import dev.sinkwell.bench.plain.DebeziumValues;
import dev.sinkwell.bench.plain.EventReader;
import dev.sinkwell.bench.plain.Published;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;

/** Reads Confluent's frames with a {@code GenericDatumReader} for each schema: the fast one, reusing its record and decoder. */
final class AvroEvents implements EventReader {
    private final Map<Integer, Topic> topics = new HashMap<>();
    private final byte[] frame = new byte[5];
    private final Map<String, Long> revisions;
    private BinaryDecoder decoder;

    AvroEvents(Shape shape, Map<String, Long> revisions) {
        this.revisions = revisions;
        shape.tables().forEach(table -> topics.put(table.schemaId(), new Topic(table.avroSchema())));
    }

    @Override
    public void read(byte[] data, Published message, Function<String, BiConsumer<String, Object>> newRow)
            throws IOException {
        CdcColumns cdc = new CdcColumns(message);
        decoder = DecoderFactory.get().binaryDecoder(data, decoder);
        while (!decoder.isEnd()) {
            decoder.readFixed(frame);
            Topic topic = topics.get(ByteBuffer.wrap(frame).getInt(1));
            GenericRecord envelope = topic.read(decoder);
            GenericRecord source = (GenericRecord) envelope.get("source");
            String op = envelope.get("op").toString();
            String log = source.get("schema") + "_" + source.get("table") + "__changes";
            BiConsumer<String, Object> row = newRow.apply(log);
            topic.copy((GenericRecord) envelope.get(op.equals("d") ? "before" : "after"), row);
            GenericRecord transaction = (GenericRecord) envelope.get("transaction");
            CdcColumns.fillEvidence(row, (long) envelope.get("ts_us"), (long) source.get("txId"), (long)
                    transaction.get("total_order"));
            cdc.fillNext(
                    row, revisions.get(log), op, source.get("sequence").toString(), (long) source.get("lsn"), (long)
                            source.get("ts_us"));
        }
    }

    private static final class Topic {
        private final DatumReader<GenericRecord> reader;
        private final List<Schema.Field> columns;
        private final List<UnaryOperator<Object>> conversions;
        private GenericRecord last;

        Topic(Schema envelope) {
            reader = new GenericDatumReader<>(envelope, envelope, new GenericData().setFastReaderEnabled(true));
            columns = notNull(envelope.getField("after").schema()).getFields();
            conversions = columns.stream()
                    .map(column -> conversion(notNull(column.schema())))
                    .toList();
        }

        GenericRecord read(BinaryDecoder decoder) throws IOException {
            last = reader.read(last, decoder);
            return last;
        }

        void copy(GenericRecord image, BiConsumer<String, Object> row) {
            for (int i = 0; i < columns.size(); i++) {
                Object value = image.get(i);
                if (value != null) {
                    row.accept(columns.get(i).name(), conversions.get(i).apply(value));
                }
            }
        }

        private static UnaryOperator<Object> conversion(Schema type) {
            if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
                return value -> DebeziumValues.decimal(bytes((ByteBuffer) value), decimal.getScale());
            }
            if (DebeziumValues.MICRO_TIMESTAMP.equals(type.getProp("connect.name"))) {
                return value -> DebeziumValues.datetime((long) value);
            }
            return type.getType() == Schema.Type.STRING ? Object::toString : value -> value;
        }

        private static byte[] bytes(ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(buffer.position(), bytes);
            return bytes;
        }

        private static Schema notNull(Schema type) {
            return type.isUnion() ? type.getTypes().get(1) : type;
        }
    }
}
