package dev.sinkwell.message.content;

import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.WorkingMemory;
import dev.sinkwell.message.model.Message;
import dev.sinkwell.message.model.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records in JSON lines, an array, or concatenated and pretty-printed documents. It counts brackets without
 * parsing, and ends a broken record at its line, so that one bad record does not take its neighbours with it.
 */
public final class JsonSplitter {

    private static final int FIRST_BUFFER = 4096;
    private static final int USUAL_BUFFER = 1 << 20;
    private static final int END = -1;

    /** Offsets within a record are ints. */
    private static final int LONGEST_PASSED = 1 << 30;

    private static final boolean[] STRUCTURE = anyOf("\"{}[]\n");
    private static final boolean[] STRING_END = anyOf("\"\\\n");

    private final InputStream content;
    /** What the content came from; null where it is in memory. */
    private final Message.@Nullable Body source;

    /** Where the buffer starts in the content. */
    private long passed;

    private byte[] buffer;
    /** Where the current record starts. Offsets below count from here, so they survive a new buffer. It is negative while a record beyond the limit passes through. */
    private int start;

    private int limit;
    private long line = 1;
    private long recordLine = 1;
    private int indent;
    private boolean inArray;

    /** The line on which an array opened, until a later line shows that it is more than one damaged line. */
    private long doubtfulLine;

    private boolean itemIsWhole;
    private int allocated = FIRST_BUFFER;
    private ToIntFunction<Slice> knownStart = text -> 0;

    public JsonSplitter(Content content, Message.Body source) {
        this.content = content;
        this.source = source;
        buffer = new byte[FIRST_BUFFER];
    }

    /** Splits text that is in memory already, without copying it. */
    public JsonSplitter(Slice text) {
        ByteBuffer bytes = text.buffer();
        content = InputStream.nullInputStream();
        source = null;
        buffer = bytes.array();
        start = bytes.arrayOffset() + bytes.position();
        limit = start + text.length();
        allocated = 0;
    }

    /** Has it pass over as many of an object's first bytes as the function says. They must be whole members, on one line. */
    public JsonSplitter passingOver(ToIntFunction<Slice> knownMembers) {
        knownStart = knownMembers;
        return this;
    }

    /** The line on which the last record began. */
    public long line() {
        return recordLine;
    }

    /** The bytes of the buffers made since the last call. Any record keeps its whole buffer alive. */
    public int takeAllocated() {
        int bytes = allocated;
        allocated = 0;
        return bytes;
    }

    /** The next record, which may not be valid JSON, or null at the end. Its bytes are never overwritten. It is a {@link Slice}, unless it is too large to hold, and is then read from its source again. */
    public Message.@Nullable Body next() throws IOException {
        int first = skipToRecord();
        if (inArray && doubtfulLine > 0 && first == '{' && line > doubtfulLine) {
            doubtfulLine = 0;
            long lineBefore = line;
            int ahead = objectLength();
            inArray = goesOnAsArray(ahead);
            if (start < 0 && source != null) {
                recordLine = lineBefore;
                return tooLarge(source, ahead);
            }
            line = lineBefore;
            if (!inArray && itemIsWhole) {
                return Slice.of("[");
            } // what was cut off must not pass unnoticed
        }
        recordLine = line;
        if (first == END) {
            if (inArray) {
                throw new BadRecordException(
                        BadRecordException.Reason.UNREADABLE, "the array of records is cut off; send it again whole");
            }
            return null;
        }
        int length = first == '{' ? objectLength() : strayLength();
        if (start < 0 && source != null) {
            return tooLarge(source, length);
        }
        int kept = length;
        while (kept > 1 && isSpace(buffer[start + kept - 1])) {
            kept--;
        }
        Slice record = new Slice(buffer, start, kept);
        start += length;
        itemIsWhole = record.at(kept - 1) == '}';
        return record;
    }

    private Message.Body tooLarge(Message.Body whole, int length) {
        Message.Body large = Content.part(whole, passed + start, length);
        start += length;
        itemIsWhole = true;
        return large;
    }

    private int skipToRecord() throws IOException {
        boolean leading = false;

        for (int c = at(0); ; c = at(0)) {
            if (c == '\n') {

                line++;
                indent = 0;
                leading = true;
            } else if (isSpace(c)) {
                indent += leading ? 1 : 0;
            } else if (c == '[' && !inArray && opensRecords()) {
                inArray = true;
                doubtfulLine = at(1) == '{' ? line : 0;
            } else if (c == ']' && inArray) {
                inArray = false;
            } else if (c == 0xef && at(1) == 0xbb && at(2) == 0xbf) {
                start += 2; // the byte order mark of a file that was appended to another
            } else if (c != ',' || !inArray) {
                return c;
            }
            start++;
        }
    }

    /** Tells an array of records from a line such as {@code [INFO] started}. */
    private boolean opensRecords() throws IOException {
        int offset = skipSpace(1);
        return at(offset) == '{' || at(offset) == ']' || (at(offset) == 'n' && at(offset + 1) == 'u');
    }

    /** Whether a comma or the array's end follows the next record, as neither does among JSON lines. */
    private boolean goesOnAsArray(int length) throws IOException {
        int after = at(skipSpace(length));
        return after == ',' || after == ']' || at(length - 1) == ',';
    }

    private int objectLength() throws IOException {
        int known = start < 0 ? 0 : knownStart.applyAsInt(new Slice(buffer, start, limit - start));
        int depth = known > 0 ? 1 : 0;
        int nextText = 0; // of several blank lines, only the first need look ahead
        for (int offset = known; ; offset++) {
            offset = skipUntil(STRUCTURE, offset);
            int c = at(offset);
            if (c == '"') {
                offset = closingQuote(offset + 1);
                if (at(offset) != '"') {
                    return offset;
                }
            } else if (c == '{' || c == '[') {
                depth++;
            } else if ((c == '}' || c == ']') && --depth == 0) {
                return inArray || isRecordEnd(offset + 1) ? offset + 1 : lineEnd(offset);
            } else if (c == END || (c == '\n' && offset > nextText && !continuesOnNextLine(offset))) {
                return offset;
            } else if (c == '\n') {
                line++;
                nextText = offset > nextText ? skipSpace(offset) : nextText;
            }
        }
    }

    /** The offset of the closing quote, or of the line's end if there is none. */
    private int closingQuote(int from) throws IOException {
        for (int offset = from; ; offset++) {
            offset = skipUntil(STRING_END, offset);
            int c = at(offset);
            if (c == '"' || c == '\n' || c == END) {
                return offset;
            }
            if (c == '\\' && at(offset + 1) > '\n') {
                offset++;
            }
        }
    }

    /** Stops at one of these bytes, or where the buffer does. */
    private int skipUntil(boolean[] stops, int offset) {
        byte[] bytes = buffer;
        int end = limit;
        int index = start + offset;
        while (index >= 0 && index < end && !stops[bytes[index] & 0xff]) {
            index++;
        }
        return index - start;
    }

    private static boolean[] anyOf(String characters) {
        boolean[] set = new boolean[256];
        characters.chars().forEach(c -> set[c] = true);
        return set;
    }

    /** Anything but another record after the closing bracket belongs with it: damage, or a tab and the key's value. */
    private boolean isRecordEnd(int from) throws IOException {
        if (at(from) == '\t' && at(from + 1) > ' ') {
            return false;
        }
        int offset = from;
        while (at(offset) != '\n' && isSpace(at(offset))) {
            offset++;
        }
        int c = at(offset);
        return c == '\n' || c == END || c == '{' || c == 0xef;
    }

    /** A pretty-printer indents what is nested, and starts no line of an object with a bare word. */
    private boolean continuesOnNextLine(int lineEnd) throws IOException {
        int offset = skipSpace(lineEnd);
        int nextIndent = 0;
        while (at(offset - nextIndent - 1) != '\n') {
            nextIndent++;
        }
        int c = at(offset);
        return c != END && (nextIndent > indent || c == '"' || c == '}' || c == ']' || c == ',');
    }

    private int strayLength() throws IOException {
        if (!inArray) {
            return lineEnd(0);
        }
        int depth = 0;
        int offset = 0;
        for (int c = at(0); c != '\n' && c != END && (depth > 0 || (c != ',' && c != ']')); c = at(offset)) {
            depth += c == '[' ? 1 : c == ']' ? -1 : 0;
            offset = c == '"' ? closingQuote(offset + 1) : offset;
            offset += at(offset) == '\n' || at(offset) == END ? 0 : 1;
        }
        return offset;
    }

    private int lineEnd(int from) throws IOException {
        int offset = from;
        while (at(offset) != '\n' && at(offset) != END) {
            offset++;
        }
        return offset;
    }

    private int skipSpace(int from) throws IOException {
        int offset = from;
        while (isSpace(at(offset))) {
            offset++;
        }
        return offset;
    }

    private static boolean isSpace(int c) {
        return c == ' ' || c == '\n' || c == '\r' || c == '\t';
    }

    private int at(int offset) throws IOException {
        int index = start + offset;
        return (index >= 0 && index < limit) || fill(offset) ? buffer[start + offset] & 0xff : END;
    }

    private boolean fill(int offset) throws IOException {
        while (start + offset >= limit) {
            if (source == null) {
                return false;
            }
            if (limit == buffer.length) {
                moveToNewBuffer();
            }
            int count = content.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return false;
            }
            limit += count;
        }
        if (start + offset < 0) {
            throw Limit.RECORD.exceeded();
        } // so much blank space that what came before it is gone
        return true;
    }

    private void moveToNewBuffer() {
        int kept = limit - start;
        if (kept > Limit.RECORD.most()) {
            slide(kept);
            return;
        }
        int size = Math.max(
                Math.min(buffer.length * 4, USUAL_BUFFER), Math.min(kept * 2, Limit.RECORD.most() + FIRST_BUFFER));
        allocated = Math.min(allocated + size, Limit.MESSAGE.most());
        WorkingMemory.forBuffer(size);
        buffer = Arrays.copyOfRange(buffer, start, start + size);
        limit = kept;
        passed += start;
        start = 0;
    }

    /** Keeps only the end of a record that is beyond the limit, which is enough to find where the next begins. */
    private void slide(int length) {
        if (length > LONGEST_PASSED) {
            throw Limit.RECORD.exceeded();
        }
        int dropped = limit - USUAL_BUFFER;
        buffer = Arrays.copyOfRange(buffer, dropped, dropped + 4 * USUAL_BUFFER);
        passed += dropped;
        start -= dropped;
        limit -= dropped;
    }
}
