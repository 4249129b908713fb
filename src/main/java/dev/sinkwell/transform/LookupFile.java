package dev.sinkwell.transform;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sinkwell.config.Settings;
import dev.sinkwell.message.json.RowReader;
import dev.sinkwell.remote.google.CloudStorage;
import dev.sinkwell.value.Json;
import dev.sinkwell.value.Row;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/**
 * Reads a lookup file, as CSV or as JSON by its content. Its faults are not a record's, so they fail the message, which
 * comes again. They never quote the file, which may list the values of a hidden column.
 */
public final class LookupFile {
    private static final String IN_A_BUCKET = "gs://";

    record Line(long number, Row row) {}

    /** {@code headerOnly} is what an export looks like that went wrong, unlike JSON's {@code []}. */
    record Content(List<Line> lines, boolean headerOnly) {}

    private final String location;
    private final CloudStorage storage;
    private final String called;
    private final String setting;

    LookupFile(String location, Settings settings) {
        this(location, settings, "lookup file", "enrich");
    }

    /** For a file of the same kinds with another use: what it is {@code called}, and the setting or option that names it. */
    public LookupFile(String location, Settings settings, String called, String setting) {
        this.called = called;
        this.setting = setting;
        this.location = location;
        this.storage = new CloudStorage(settings.storageEndpoint(), settings.retryFor());
    }

    String location() {
        return location;
    }

    public List<Row> rows(Collection<String> wanted) {
        return read(wanted).lines().stream().map(Line::row).toList();
    }

    /** The rows, in which each wanted column is spelt as it was asked for. */
    Content read(Collection<String> wanted) {
        try {
            String text = text(bytes());
            String start = text.stripLeading();
            if (start.isEmpty()) {
                throw unusable(1, "it is empty; give it a header line, or [] for no rows");
            }
            if (start.startsWith("{") || start.startsWith("[")) {
                return new Content(json(text, wanted), false);
            }
            List<Line> lines = new LookupCsv(this, text).read(wanted);
            return new Content(lines, lines.isEmpty());
        } catch (NoSuchFileException e) {
            throw new UncheckedIOException(
                    "there is no " + called + " " + location + "; put it there, or correct " + setting, e);
        } catch (CharacterCodingException e) {
            throw new UncheckedIOException(
                    "the " + called + " " + location + " is neither UTF-8 nor UTF-16; save it as UTF-8", e);
        } catch (IOException e) {
            throw new UncheckedIOException("could not read the " + called + " " + location + ": " + e, e);
        }
    }

    UncheckedIOException unusable(long line, String problem) {
        String message = "the " + called + " " + location + " cannot be used, at line " + line + ": " + problem;
        return new UncheckedIOException(message, new IOException(problem));
    }

    static boolean isNamed(String inFile, String wanted) {
        return inFile.strip().equalsIgnoreCase(wanted);
    }

    /** The exact name comes first. Without it, two columns that differ only in case cannot be chosen between. */
    List<String> namedAsWanted(List<String> names, Collection<String> wanted, long line) {
        List<String> renamed = new ArrayList<>(names);
        for (String name : wanted) {
            List<String> alike =
                    names.stream().filter(inFile -> isNamed(inFile, name)).toList();
            if (alike.size() > 1 && Collections.frequency(alike, name) != 1) {
                throw unusable(line, "several columns are named " + Json.write(name) + "; keep one");
            }
            if (alike.size() == 1) {
                renamed.set(names.indexOf(alike.get(0)), name);
            }
        }
        return renamed;
    }

    void require(Collection<String> wanted, Collection<String> names, long line) {
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw unusable(line, "there is no column " + Json.write(name) + "; add it, or correct " + setting);
            }
        }
    }

    private byte[] bytes() throws IOException {
        byte[] stored;
        try (InputStream in = open()) {
            stored = in.readAllBytes();
        }
        if (!startsWith(stored, 0x1f, 0x8b)) {
            return stored;
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
            return in.readAllBytes();
        }
    }

    private InputStream open() throws IOException {
        if (!location.startsWith(IN_A_BUCKET)) {
            return Files.newInputStream(Path.of(location));
        }
        String[] bucketAndName = location.substring(IN_A_BUCKET.length()).split("/", 2);
        return storage.find(bucketAndName[0], bucketAndName[1], null)
                .orElseThrow(() -> new NoSuchFileException(location))
                .bytes()
                .open();
    }

    private static String text(byte[] bytes) throws CharacterCodingException {
        boolean wide = startsWith(bytes, 0xff, 0xfe) || startsWith(bytes, 0xfe, 0xff);
        String text = (wide ? UTF_16 : UTF_8)
                .newDecoder()
                .decode(ByteBuffer.wrap(bytes))
                .toString();
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static boolean startsWith(byte[] bytes, int first, int second) {
        return bytes.length >= 2 && bytes[0] == (byte) first && bytes[1] == (byte) second;
    }

    /** An array of objects, or objects one after another. */
    private List<Line> json(String text, Collection<String> wanted) throws IOException {
        List<Line> lines = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        try (JsonParser parser = Json.FACTORY.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                long number = parser.currentTokenLocation().getLineNr();
                if (token == JsonToken.START_OBJECT) {
                    Row row = RowReader.SCHEMALESS.read(parser);
                    List<String> names = namedAsWanted(row.names(), wanted, number);
                    for (int i = 0; i < row.size(); i++) {
                        row.set(i, row.field(i).withName(names.get(i)), row.value(i));
                    }
                    seen.addAll(names);
                    lines.add(new Line(number, row));
                } else if (token.isScalarValue()) {
                    throw unusable(number, "a row is not a JSON object");
                }
            }
        } catch (JsonProcessingException e) {
            throw unusable(e.getLocation() == null ? 1 : e.getLocation().getLineNr(), "it is not valid JSON");
        }
        if (!lines.isEmpty()) {
            require(wanted, seen, 1);
        }
        return lines;
    }
}
