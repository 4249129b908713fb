package dev.sinkwell.message.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FieldOptions;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.squareup.wire.schema.internal.parser.OptionElement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code params} of the option {@code confluent.field_meta}, in which Confluent's converter gives a decimal's scale. */
final class FieldMeta {
    /** The fields' numbers in confluent/meta.proto. */
    private static final int OPTION = 1088;

    private static final int PARAMS = 2;
    private static final int KEY = 1;
    private static final int VALUE = 2;

    private FieldMeta() {}

    static Map<String, String> params(FieldDescriptor field) {
        Map<String, String> params = new HashMap<>();
        try {
            for (ByteString meta : values(field.toProto().getOptions().getUnknownFields(), OPTION)) {
                for (ByteString param : values(UnknownFieldSet.parseFrom(meta), PARAMS)) {
                    UnknownFieldSet entry = UnknownFieldSet.parseFrom(param);
                    params.put(text(entry, KEY), text(entry, VALUE));
                }
            }
        } catch (InvalidProtocolBufferException anotherOptionOfThatNumber) {
            return Map.of();
        }
        return params;
    }

    /** The params among a text's options, as a serialized descriptor has them. */
    static FieldOptions options(List<OptionElement> written) {
        UnknownFieldSet.Builder options = UnknownFieldSet.newBuilder();
        for (OptionElement option : written) {
            if (option.getName().endsWith("confluent.field_meta")) {
                addParams(option.getValue(), options);
            }
        }
        return FieldOptions.newBuilder().setUnknownFields(options.build()).build();
    }

    /** An option can be spelled in several ways, in all of which a param is a key beside a value. */
    private static void addParams(@Nullable Object written, UnknownFieldSet.Builder options) {
        if (written instanceof OptionElement inner) {
            addParams(inner.getValue(), options);
        } else if (written instanceof List<?> items) {
            items.forEach(item -> addParams(item, options));
        } else if (written instanceof Map<?, ?> members && members.containsKey("key")) {
            ByteString entry =
                    field(KEY, literal(members.get("key"))).concat(field(VALUE, literal(members.get("value"))));
            options.mergeLengthDelimitedField(OPTION, field(PARAMS, entry));
        } else if (written instanceof Map<?, ?> members) {
            addParams(members.get("params"), options);
        }
    }

    private static ByteString literal(@Nullable Object written) {
        return ByteString.copyFromUtf8(
                String.valueOf(written instanceof OptionElement.OptionPrimitive value ? value.getValue() : written));
    }

    private static ByteString field(int number, ByteString value) {
        return UnknownFieldSet.newBuilder()
                .mergeLengthDelimitedField(number, value)
                .build()
                .toByteString();
    }

    private static List<ByteString> values(UnknownFieldSet fields, int number) {
        return fields.getField(number).getLengthDelimitedList();
    }

    private static String text(UnknownFieldSet fields, int number) {
        return ByteString.copyFrom(values(fields, number)).toStringUtf8();
    }
}
