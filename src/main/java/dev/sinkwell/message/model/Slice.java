package dev.sinkwell.message.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Utf8;
import dev.sinkwell.value.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A run of bytes in a buffer that nobody writes to again. */
public final class Slice implements Message.Body {
    private final byte[] bytes;
    private final int start;
    private final int length;

    public Slice(byte[] bytes, int start, int length) {
        this.bytes = bytes;
        this.start = start;
        this.length = length;
    }

    public static Slice of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static Slice of(byte[] bytes) {
        return new Slice(bytes, 0, bytes.length);
    }

    public int length() {
        return length;
    }

    /** The byte, from 0 to 255, or -1 beyond the end. */
    public int at(int offset) {
        return offset < length ? bytes[start + offset] & 0xff : -1;
    }

    /** A view of the bytes, whose position is the slice's start in the array behind it. */
    public ByteBuffer buffer() {
        return ByteBuffer.wrap(bytes, start, length);
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public boolean isUtf8() {
        return Utf8.isWellFormed(bytes, start, length);
    }

    /** The offset of the first byte that is not part of well-formed UTF-8; the length if there is none. */
    public int firstMalformed() {
        ByteBuffer rest = buffer();
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer unused = CharBuffer.allocate(1024);
        while (decoder.decode(rest, unused, true).isOverflow()) {
            unused.clear();
        }
        return rest.position() - start;
    }

    public Slice first(int count) {
        return new Slice(bytes, start, count);
    }

    /** A parser that stands on the first token. */
    public JsonParser parser() throws IOException {
        JsonParser parser = Json.FACTORY.createParser(bytes, start, length);
        parser.nextToken();
        return parser;
    }

    /** The offset of the token at which a parser stands that this slice made. */
    public static int offsetOf(JsonParser parser) {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    /** The object or array at the token of a parser that this slice made. The parser is left at its end. */
    public Slice container(JsonParser parser) throws IOException {
        int from = offsetOf(parser);
        parser.skipChildren();
        return first(offsetOf(parser) + 1).from(from);
    }

    public Slice from(int offset) {
        return new Slice(bytes, start + offset, length - offset);
    }

    /** The text, or null where it is not well-formed UTF-8. */
    public @Nullable String text() {
        return isUtf8() ? toString() : null;
    }

    /** What these bytes stand for as base64, in either alphabet; an {@link IllegalArgumentException} if they are none. */
    public Slice fromBase64() {
        ByteBuffer decoded;
        try {
            decoded = Base64.getDecoder().decode(buffer());
        } catch (IllegalArgumentException perhapsForUrls) {
            decoded = Base64.getUrlDecoder().decode(buffer());
        }
        return new Slice(decoded.array(), decoded.arrayOffset(), decoded.limit());
    }

    public boolean startsWith(Slice prefix) {
        return prefix.length <= length
                && Arrays.equals(
                        bytes, start, start + prefix.length, prefix.bytes, prefix.start, prefix.start + prefix.length);
    }

    /** The same bytes, without keeping the whole buffer alive. */
    public Slice copy() {
        return of(toBytes());
    }

    @Override
    public InputStream open() {
        return new ByteArrayInputStream(bytes, start, length);
    }

    @Override
    public String toString() {
        return new String(bytes, start, length, UTF_8);
    }
}
