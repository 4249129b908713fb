package dev.sinkwell.message.registry;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.sinkwell.config.SourceSettings;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Event;
import dev.sinkwell.message.model.RecordKey;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.schema.RecordSchema;
import dev.sinkwell.message.schema.Records;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Confluent's framing: a zero and a schema's 4-byte id, or a one and its 16-byte GUID, and then the record. */
public final class WireFormat {
    private static final int ID_FRAME = 5;
    private static final int GUID_FRAME = 17;

    private final @Nullable SchemaRegistry registry;

    public WireFormat(SourceSettings.@Nullable Registry settings) {
        registry = settings == null ? null : new SchemaRegistry(settings);
    }

    /** No text begins with either byte. */
    public static boolean isFramed(Slice data) {
        return data.length() >= ID_FRAME && data.at(0) <= 1;
    }

    /** Null unless the key has a schema. It may also be a bare number of 4 or 8 bytes, which begins with zeros too. */
    public @Nullable RecordKey key(Slice key, String topic) {
        int id = isFramed(key) && key.at(0) == 0 ? key.from(1).buffer().getInt() : 0;
        if (id == 0) {
            return key.at(0) == 1 && key.length() > GUID_FRAME ? key(key) : null;
        }
        if (key.length() != Long.BYTES) {
            return key(key);
        }
        // From 2^24 on, a long's first bytes read as a schema's id.
        try {
            RecordKey read = key(key);
            return requireNonNull(registry).mayBeKeyOf(id, topic) ? read : null;
        } catch (BadRecordException aNumber) {
            return null;
        }
    }

    private RecordKey key(Slice framed) {
        return schema(framed).key(framed.from(frameLength(framed)));
    }

    /** The one record of a Kafka value. */
    public @Nullable Event only(Slice framed) {
        return schema(framed).only(framed.from(frameLength(framed)));
    }

    /** The records of a message, or of a file in which a consumer saved them, with or without a line break after each. */
    public Records all(InputStream data) {
        return all(Slice.of(""), data);
    }

    /** The same for a message that is in memory, of which nothing is copied. */
    public Records all(Slice data) {
        return all(data, null);
    }

    private Records all(Slice atHand, @Nullable InputStream data) {
        return new Records() {
            private Slice rest = atHand;
            private boolean ended;

            @Override
            public @Nullable Next next() throws IOException {
                // A record's length is not known until it is read, so the largest must always be at hand.
                if (data != null && !ended && rest.length() <= Limit.RECORD.most() + ID_FRAME) {
                    byte[] more = data.readNBytes(Limit.MESSAGE.most() - rest.length());
                    ended = more.length < Limit.MESSAGE.most() - rest.length();
                    rest = Slice.of(rest.length() == 0 ? more : Bytes.concat(rest.toBytes(), more));
                }
                if (rest.length() == 0) {
                    return null;
                }
                RecordSchema schema = schema(rest);
                int frame = frameLength(rest);
                RecordSchema.Read read = schema.first(rest.from(frame));
                Slice record = rest.first(frame + read.length());
                Limit.RECORD.check(record.length());
                rest = RecordSchema.withoutLineBreaks(rest.from(record.length()));
                if (!isFramed(rest)) {
                    schema.requireEnd(rest);
                }
                return new Next(read.event(), data == null ? record : record.copy(), record.length());
            }
        };
    }

    private RecordSchema schema(Slice framed) {
        if (registry == null) {
            throw Refusals.unsupported("this is not text, and begins as Confluent's wire format does; set"
                    + " schema-registry.url (--schema-registry) to the registry that has its schema");
        }
        if (framed.length() < frameLength(framed)) {
            throw RecordSchema.mismatch("binary", "it ends too soon");
        }
        ByteBuffer id = framed.from(1).buffer();
        return framed.at(0) == 0 ? registry.schema(id.getInt()) : registry.schema(new UUID(id.getLong(), id.getLong()));
    }

    private static int frameLength(Slice framed) {
        return framed.at(0) == 0 ? ID_FRAME : GUID_FRAME;
    }
}
