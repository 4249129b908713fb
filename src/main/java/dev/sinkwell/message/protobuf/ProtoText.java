package dev.sinkwell.message.protobuf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.TextFormat;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field.Label;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.ProtoType;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.sinkwell.limit.Limit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/**
 * Makes a descriptor of a .proto file's text. Wire's own linker would refuse an option whose definition is not at hand, and a
 * registry seldom has those.
 */
final class ProtoText {
    private final boolean proto3;

    private ProtoText(boolean proto3) {
        this.proto3 = proto3;
    }

    static FileDescriptorProto.Builder parse(String name, String text) {
        ProtoFileElement parsed = ProtoParser.Companion.parse(Location.get(name), text);
        ProtoText types = new ProtoText(parsed.getSyntax() == Syntax.PROTO_3);
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder()
                .setSyntax(types.proto3 ? "proto3" : "proto2")
                .setPackage(requireNonNullElse(parsed.getPackageName(), ""))
                .addAllDependency(parsed.getImports())
                .addAllDependency(parsed.getPublicImports())
                .addAllDependency(parsed.getWeakImports());
        types.addAll(parsed.getTypes(), file::addMessageType, file::addEnumType, 1);
        return file;
    }

    private void addAll(
            List<TypeElement> types,
            Consumer<DescriptorProto> messages,
            Consumer<EnumDescriptorProto> enums,
            int depth) {
        Limit.NESTING.check(depth);
        for (TypeElement type : types) {
            if (type instanceof MessageElement message) {
                messages.accept(message(message, depth));
            } else if (type instanceof EnumElement symbols) {
                EnumDescriptorProto.Builder built =
                        EnumDescriptorProto.newBuilder().setName(symbols.getName());
                symbols.getConstants()
                        .forEach(symbol -> built.addValueBuilder()
                                .setName(symbol.getName())
                                .setNumber(symbol.getTag()));
                enums.accept(built.build());
            }
        }
    }

    private DescriptorProto message(MessageElement element, int depth) {
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(element.getName());
        // Before the maps' entries, which a message index does not count.
        addAll(element.getNestedTypes(), message::addNestedType, message::addEnumType, depth + 1);
        List<FieldDescriptorProto.Builder> fields = new ArrayList<>();
        element.getFields().forEach(field -> fields.add(field(field, message)));
        for (OneOfElement oneOf : element.getOneOfs()) {
            oneOf.getFields()
                    .forEach(field -> fields.add(field(field, message).setOneofIndex(message.getOneofDeclCount())));
            message.addOneofDeclBuilder().setName(oneOf.getName());
        }
        fields.sort(Comparator.comparingInt(FieldDescriptorProto.Builder::getNumber));
        fields.forEach(message::addField);
        return message.build();
    }

    private FieldDescriptorProto.Builder field(FieldElement element, DescriptorProto.Builder message) {
        ProtoType type = ProtoType.get(element.getType());
        if (type.isMap()) {
            type = entry(type, "Entry_" + element.getName(), message);
        }
        FieldDescriptorProto.Builder field = field(element.getName(), element.getTag(), type);
        if (element.getLabel() == Label.REPEATED || element.getType().startsWith("map<")) {
            field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        } else if (proto3) {
            field.setProto3Optional(element.getLabel() == Label.OPTIONAL);
        } else if (element.getDefaultValue() != null) {
            String given = element.getDefaultValue();
            field.setDefaultValue(
                    type.equals(ProtoType.BYTES) ? TextFormat.escapeBytes(given.getBytes(ISO_8859_1)) : given);
        }
        if (element.getJsonName() != null) {
            field.setJsonName(element.getJsonName());
        }
        return field.setOptions(FieldMeta.options(element.getOptions()));
    }

    /** Declares the message of which a map is a list. */
    private static ProtoType entry(ProtoType map, String name, DescriptorProto.Builder message) {
        message.addNestedTypeBuilder()
                .setName(name)
                .addField(field("key", 1, requireNonNull(map.getKeyType())))
                .addField(field("value", 2, requireNonNull(map.getValueType())))
                .getOptionsBuilder()
                .setMapEntry(true);
        return ProtoType.get(name);
    }

    /** Whether a named type is a message or an enum is found when the file is linked. */
    private static FieldDescriptorProto.Builder field(String name, int number, ProtoType type) {
        FieldDescriptorProto.Builder field =
                FieldDescriptorProto.newBuilder().setName(name).setNumber(number);
        return type.isScalar()
                ? field.setType(FieldDescriptorProto.Type.valueOf(
                        "TYPE_" + type.toString().toUpperCase(Locale.ROOT)))
                : field.setTypeName(type.toString());
    }
}
