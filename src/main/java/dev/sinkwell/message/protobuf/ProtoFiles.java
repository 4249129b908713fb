package dev.sinkwell.message.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.sinkwell.limit.BadRecordException;
import dev.sinkwell.limit.Limit;
import dev.sinkwell.limit.Refusals;
import dev.sinkwell.message.schema.SchemaText;
import dev.sinkwell.telemetry.Log;
import dev.sinkwell.value.MemoryEstimate;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A schema's files, parsed and linked. */
final class ProtoFiles {
    /** A text has spaces. Some clients register a serialized descriptor, and some registries return what they were given. */
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+=*");

    /** Each of these stands for an element of the parser's, a descriptor and a reader. */
    private static final CharMatcher ELEMENT = CharMatcher.anyOf("{;,");

    private static final int ELEMENT_BYTES = 768;

    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final Set<String> missing = new TreeSet<>();
    private final MemoryEstimate memory = new MemoryEstimate();
    private final FileDescriptor last;

    /** Each text comes after those that it imports. */
    ProtoFiles(List<SchemaText> texts) {
        try {
            for (SchemaText text : texts) {
                String name = text.name().isEmpty() ? "the schema" : text.name();
                linked.put(text.name(), link(parse(name, text.text()).setName(name)));
            }
        } catch (BadRecordException e) {
            throw e;
        } catch (StackOverflowError e) { // the parser follows nested messages and options by recursion
            throw Limit.NESTING.exceeded();
        } catch (IOException | DescriptorValidationException | RuntimeException e) { // no one kind for a bad schema
            throw Refusals.unreadable("the Protobuf schema is not valid (" + Log.describe(e) + "); "
                    + (missing.isEmpty()
                            ? "send the data with a valid one, in proto2 or proto3 and without groups"
                            : "register it with references to " + String.join(", ", missing)));
        }
        last = requireNonNull(linked.get(texts.get(texts.size() - 1).name()));
    }

    FileDescriptor last() {
        return last;
    }

    int memory() {
        return memory.bytes();
    }

    private FileDescriptorProto.Builder parse(String name, String text) throws IOException {
        if (BASE64.matcher(text).matches()) {
            memory.add((long) text.length() * ELEMENT_BYTES / 16);
            return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text)).toBuilder();
        }
        memory.add(4L * text.length() + (long) ELEMENT_BYTES * ELEMENT.countIn(text));
        return ProtoText.parse(name, text);
    }

    /** An import that is not at hand matters only if a field needs it. Most are there for options. */
    private FileDescriptor link(FileDescriptorProto.Builder file) throws DescriptorValidationException {
        Set<FileDescriptor> imports = new LinkedHashSet<>();
        for (String name : file.getDependencyList()) {
            FileDescriptor found = linked.containsKey(name) ? linked.get(name) : WellKnownFiles.named(name);
            if (found == null) {
                missing.add(name);
            } else {
                imports.add(found);
            }
        }
        file.clearDependency()
                .clearPublicDependency()
                .clearWeakDependency()
                .clearExtension()
                .clearService();
        imports.forEach(
                found -> file.addPublicDependency(file.getDependencyCount()).addDependency(found.getName()));
        // In proto2, the decoder would otherwise put other characters in the place of bytes that are not UTF-8.
        file.getOptionsBuilder().setJavaStringCheckUtf8(true);
        return FileDescriptor.buildFrom(file.build(), imports.toArray(FileDescriptor[]::new));
    }
}
