package dev.sinkwell.message.avro;

import static org.apache.avro.file.DataFileConstants.CODEC;
import static org.apache.avro.file.DataFileConstants.MAGIC;
import static org.apache.avro.file.DataFileConstants.NULL_CODEC;
import static org.apache.avro.file.DataFileConstants.SCHEMA;
import static org.apache.avro.file.DataFileConstants.SYNC_SIZE;

import dev.sinkwell.limit.Limit;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.Expansion;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.Records;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * An object container file, read one block at a time. Files that were joined end to end are read in turn. Avro's {@code
 * DataFileStream} will not do: it allocates whatever size a block declares, and takes a cut for the file's end.
 */
public final class Container implements Records {
    private final InputStream file;
    private final BinaryDecoder decoder;
    private final Expansion expansion;
    private Header header;
    private Input block = new Input(Slice.of(""));
    private long left;

    /** What was read or compiled since the last record. The next one keeps it alive. */
    private long unclaimed;

    private record Header(Slice schemaText, AvroSchema schema, Codec codec, Slice sync) {}

    public Container(InputStream file, Expansion expansion) throws IOException {
        this.expansion = expansion;
        this.file = new BufferedInputStream(file);
        decoder = DecoderFactory.get().directBinaryDecoder(this.file, null);
        header = header();
        unclaimed = header.schema().memory();
    }

    @Override
    public @Nullable Next next() throws IOException {
        while (left == 0) {
            if (!block.atEnd()) {
                throw Input.mismatch("a block goes on after its last record");
            }
            if (!nextBlock()) {
                return null;
            }
        }
        left--;
        int start = block.offset();
        Header own = header;
        Event event = own.schema().event(block);
        Slice bytes = block.since(start);
        int size = (int) Math.min(unclaimed + bytes.length(), Limit.WEIGHT.most());
        unclaimed = 0;
        return new Next(event, () -> alone(own, bytes), size);
    }

    private boolean nextBlock() throws IOException {
        file.mark(MAGIC.length);
        byte[] ahead = file.readNBytes(MAGIC.length);
        file.reset();
        if (Arrays.equals(ahead, MAGIC)) {
            header = header();
            unclaimed = header.schema().memory();
            return true;
        }
        if (ahead.length == 0) {
            return false;
        }
        long count = number();
        Slice data = take(number());
        if (count < 0 || !take(SYNC_SIZE).startsWith(header.sync())) {
            throw Input.mismatch("a block does not end with the file's marker");
        }
        Slice expanded = header.codec().expand(data);
        expansion.addBytes(expanded.length());
        block = new Input(expanded);
        left = count;
        return true;
    }

    private Header header() throws IOException {
        take(MAGIC.length);
        Slice schema = null;
        String codec = NULL_CODEC;
        for (long count = number(); count != 0; count = number()) {
            if (count < 0) {
                number(); // the size in bytes
            }
            for (long i = Math.abs(count); i > 0; i--) {
                String name = take(number()).toString();
                Slice value = take(number());
                schema = name.equals(SCHEMA) ? value : schema;
                codec = name.equals(CODEC) ? value.toString() : codec;
            }
        }
        if (schema == null) {
            throw Input.mismatch("the header has no schema");
        }
        return new Header(schema, AvroSchema.of(List.of(schema.toString())), Codec.named(codec), take(SYNC_SIZE));
    }

    private long number() throws IOException {
        try {
            return decoder.readLong();
        } catch (EOFException e) {
            throw Input.mismatch("the file is cut off");
        } catch (InvalidNumberEncodingException e) {
            throw Input.mismatch("a number has more than 64 bits");
        }
    }

    /** Allocates only as the bytes arrive. */
    private Slice take(long length) throws IOException {
        Limit.MESSAGE.check(length);
        byte[] bytes = file.readNBytes((int) Math.max(length, 0));
        if (bytes.length != length) {
            throw Input.mismatch("the file is cut off");
        }
        return Slice.of(bytes);
    }

    /** A file of this one record, with the schema's text as it came, which can be loaded again as it is. */
    private static InputStream alone(Header header, Slice record) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        out.writeFixed(MAGIC);
        out.setItemCount(1);
        out.writeString(SCHEMA);
        out.writeBytes(header.schemaText().buffer());
        out.writeMapEnd();
        out.writeFixed(header.sync().buffer());
        out.writeLong(1);
        out.writeBytes(record.buffer());
        out.writeFixed(header.sync().buffer());
        return new ByteArrayInputStream(bytes.toByteArray());
    }
}
