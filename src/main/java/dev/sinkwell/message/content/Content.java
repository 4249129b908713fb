package dev.sinkwell.message.content;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.BlockInput;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.model.Expansion;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import dev.sinkwell.message.registry.WireFormat;
import dev.sinkwell.telemetry.Log;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.ZipException;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A message's data: unzipped if it is gzipped, and if it is text, as UTF-8. A fault of the data is a bad record. */
public final class Content extends BlockInput {

    private static final int HEAD = 8;

    /** Files that people take for data, by their first bytes. Read as text, each would be thousands of bad lines. */
    private static final Map<String, String> UNREAD = Map.of(
            "504b0304", "a zip archive",
            "28b52ffd", "zstd data",
            "fd377a58", "xz data",
            "425a6839", "bzip2 data",
            "50415231", "a Parquet file");

    public enum Encoding {
        TEXT,
        AVRO_CONTAINER,
        WIRE_FORMAT
    }

    private final Expansion expansion;
    private InputStream data;
    private Encoding encoding = Encoding.TEXT;

    private Content(InputStream data, Expansion expansion) {
        this.expansion = expansion;
        this.data = data;
    }

    public static Content of(InputStream body, Expansion expansion) throws IOException {
        Content content = new Content(body, expansion);
        try {
            content.recognise();
        } catch (ZipException | EOFException e) {
            throw damaged(e);
        }
        return content;
    }

    /** A stretch of a message's content, which is read anew each time. */
    static Message.Body part(Message.Body message, long from, long length) {
        return () -> {
            InputStream body = message.open();
            try {
                InputStream data = of(body, new Expansion()).data;
                ByteStreams.skipFully(data, from);
                return new FilterInputStream(ByteStreams.limit(data, length)) {
                    @Override
                    public void close() throws IOException {
                        try (body) {
                            super.close();
                        }
                    }
                };
            } catch (IOException | RuntimeException e) {
                body.close();
                throw e;
            }
        };
    }

    /** Whether the data is records in Confluent's wire format, and nothing that begins alike. */
    public static boolean isWireFormat(Slice data) {
        return WireFormat.isFramed(data) && wideCharset(data, magic(data)) == null;
    }

    public Encoding encoding() {
        return encoding;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            int count = data.read(into, offset, length);
            expansion.addBytes(Math.max(count, 0));
            return count;
        } catch (ZipException | EOFException e) {
            throw damaged(e);
        } catch (CharacterCodingException e) {
            throw Refusals.unreadable("the text is not valid UTF-16 or UTF-32, as which it begins; save it as UTF-8");
        }
    }

    /** Frees the memory of gzip, which lies outside the heap. */
    @Override
    public void close() throws IOException {
        data.close();
    }

    private void recognise() throws IOException {
        Slice head = peek();
        if (head.at(0) == 0x1f && head.at(1) == 0x8b) {
            data = new Gunzip(data);
            head = peek();
        }
        String magic = magic(head);
        Charset wide = wideCharset(head, magic);
        if (wide != null) {
            data = ReaderInputStream.builder()
                    .setReader(new InputStreamReader(data, wide.newDecoder()))
                    .setCharset(UTF_8)
                    .get();
        } else if (magic.equals("4f626a01")) {
            encoding = Encoding.AVRO_CONTAINER;
        } else if (WireFormat.isFramed(head)) {
            encoding = Encoding.WIRE_FORMAT;
        } else if (UNREAD.containsKey(magic)) {
            throw Refusals.unsupported("this is " + UNREAD.get(magic) + "; send JSON or Avro, as it is or gzipped");
        }
    }

    private static String magic(Slice data) {
        return HexFormat.of().formatHex(data.first(Math.min(data.length(), 4)).toBytes());
    }

    /** By the byte order mark; without one, JSON begins with two ASCII characters, each beside a zero. */
    private static @Nullable Charset wideCharset(Slice head, String magic) {
        if (magic.equals("fffe0000") || magic.equals("0000feff")) {
            return Charset.forName("UTF-32");
        }
        if (magic.startsWith("fffe") || magic.startsWith("feff")) {
            return UTF_16;
        }
        if (head.at(0) == 0 && head.at(2) == 0 && head.at(1) >= '\t' && head.at(3) >= '\t') {
            return UTF_16BE;
        }
        return head.at(1) == 0 && head.at(3) == 0 && head.at(0) >= '\t' && head.at(2) >= '\t' ? UTF_16LE : null;
    }

    private Slice peek() throws IOException {
        PushbackInputStream in = new PushbackInputStream(data, HEAD);
        byte[] head = in.readNBytes(HEAD);
        in.unread(head);
        data = in;
        return Slice.of(head);
    }

    private static BadRecordException damaged(IOException e) {
        return Refusals.unreadable(
                "the gzip data is damaged or cut off (" + Log.describe(e) + "); send it again whole");
    }
}
