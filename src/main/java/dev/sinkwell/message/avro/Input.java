package dev.sinkwell.message.avro;

import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.value.MemoryEstimate;
import dev.sinkwell.value.read.Scalars;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Avro's decoder, held to the limits. A length is checked against the bytes that are left before anything is allocated,
 * and the memory of the values is counted, since a few bytes can describe millions of them.
 */
final class Input {
    private static final String TOO_MANY_ITEMS = "an array or map has more items than the record has bytes";

    private final Slice whole;
    private final BinaryDecoder decoder;
    private MemoryEstimate memory = new MemoryEstimate();
    private int depth;

    @FunctionalInterface
    private interface Read<T> {
        T from(BinaryDecoder decoder) throws IOException;
    }

    Input(Slice whole) {
        this.whole = whole;
        ByteBuffer bytes = whole.buffer();
        decoder = DecoderFactory.get()
                .binaryDecoder(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), null);
    }

    /** Starts to weigh a new record. */
    void startRecord() {
        memory = new MemoryEstimate();
    }

    /** Counts memory that the record's bytes do not show, such as names that come from its schema. */
    void weigh(long bytes) {
        memory.add(bytes);
    }

    int offset() {
        return whole.length() - decoder.remainingBytes();
    }

    boolean atEnd() {
        return decoder.remainingBytes() == 0;
    }

    /** What has been read since an offset. */
    Slice since(int offset) {
        return whole.first(offset()).from(offset);
    }

    /** The decoder would read any other byte as false, and so hide a wrong schema. */
    boolean bool() {
        int value = take(1).at(0);
        if (value != 0 && value != 1) {
            throw mismatch("a boolean is neither 0 nor 1");
        }
        return value == 1;
    }

    long number() {
        return read(BinaryDecoder::readLong);
    }

    /** The branch of a union, or the symbol of an enum. */
    int choice(int choices) {
        long index = number();
        if (index < 0 || index >= choices) {
            throw mismatch("a union or enum has no choice " + index);
        }
        return (int) index;
    }

    float float32() {
        return read(BinaryDecoder::readFloat);
    }

    double float64() {
        return read(BinaryDecoder::readDouble);
    }

    /** The next bytes, which are not copied. */
    Slice take(long length) {
        if (length < 0 || length > decoder.remainingBytes()) {
            throw mismatch("it ends too soon");
        }
        Limit.RECORD.check(length);
        int start = offset();
        read(in -> in.inputStream().skip(length));
        return since(start);
    }

    byte[] bytes() {
        return take(number()).toBytes();
    }

    /** A string, or where it is not UTF-8, its bytes as unfit. */
    Object text() {
        Slice bytes = take(number());
        String text = bytes.text();
        return text != null ? text : Scalars.unfit(bytes.toBytes(), "not valid UTF-8");
    }

    /** How many items of an array or map come next; zero at its end. */
    long items() {
        long count = read(BinaryDecoder::readArrayStart);
        // Only items that take no bytes can outnumber them.
        if (count > decoder.remainingBytes() && count > Limit.WEIGHT.most() / MemoryEstimate.VALUE) {
            throw mismatch(TOO_MANY_ITEMS);
        }
        return count;
    }

    /** Reads any value, within the limits. */
    @Nullable
    Object value(AvroType.Reader reader) {
        Limit.NESTING.check(++depth);
        Object value = reader.read(this);
        depth--;
        memory.add(weightOf(value));
        return value;
    }

    /** The same for each of a record's fields. */
    @Nullable
    Object[] values(AvroType.Reader[] readers) {
        Limit.NESTING.check(++depth);
        @Nullable Object[] values = new Object[readers.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = readers[i].read(this);
            memory.add(weightOf(values[i]));
        }
        depth--;
        return values;
    }

    private static long weightOf(@Nullable Object value) {
        return MemoryEstimate.VALUE
                + (value instanceof String text
                        ? text.length()
                        : value instanceof LinkedHashMap ? MemoryEstimate.CONTAINER : 0L);
    }

    private <T> T read(Read<T> read) {
        try {
            return read.from(decoder);
        } catch (EOFException e) {
            throw mismatch("it ends too soon");
        } catch (IOException e) {
            throw mismatch("a number has more than 64 bits");
        } catch (AvroRuntimeException | UnsupportedOperationException e) { // how the decoder refuses a count
            throw mismatch(TOO_MANY_ITEMS);
        }
    }

    static BadRecordException mismatch(String problem) {
        return RecordSchema.mismatch(AvroSchema.ENCODING, problem);
    }
}
