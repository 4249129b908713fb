package dev.sinkwell.message.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import com.google.type.CalendarPeriodProto;
import com.google.type.ColorProto;
import com.google.type.DateProto;
import com.google.type.DateTimeProto;
import com.google.type.DayOfWeekProto;
import com.google.type.DecimalProto;
import com.google.type.ExprProto;
import com.google.type.FractionProto;
import com.google.type.IntervalProto;
import com.google.type.LatLngProto;
import com.google.type.LocalizedTextProto;
import com.google.type.MoneyProto;
import com.google.type.MonthProto;
import com.google.type.PhoneNumberProto;
import com.google.type.PostalAddressProto;
import com.google.type.QuaternionProto;
import com.google.type.TimeOfDayProto;
import dev.sinkwell.message.schema.SchemaText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that a schema may import although its registry does not hold them. */
final class WellKnownFiles {
    private static final SchemaText DECIMAL = new SchemaText("confluent/type/decimal.proto", """
            syntax = "proto3";
            package confluent.type;
            message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }
            """);

    private static final FileDescriptor CONFLUENT_DECIMAL = new ProtoFiles(List.of(DECIMAL)).last();

    private WellKnownFiles() {}

    static @Nullable FileDescriptor named(String name) {
        return switch (name) {
            // Confluent's clients for other languages have the second name.
            case "confluent/type/decimal.proto", "confluent/types/decimal.proto" -> CONFLUENT_DECIMAL;
            case "google/protobuf/any.proto" -> AnyProto.getDescriptor();
            case "google/protobuf/api.proto" -> ApiProto.getDescriptor();
            case "google/protobuf/descriptor.proto" -> DescriptorProtos.getDescriptor();
            case "google/protobuf/duration.proto" -> DurationProto.getDescriptor();
            case "google/protobuf/empty.proto" -> EmptyProto.getDescriptor();
            case "google/protobuf/field_mask.proto" -> FieldMaskProto.getDescriptor();
            case "google/protobuf/source_context.proto" -> SourceContextProto.getDescriptor();
            case "google/protobuf/struct.proto" -> StructProto.getDescriptor();
            case "google/protobuf/timestamp.proto" -> TimestampProto.getDescriptor();
            case "google/protobuf/type.proto" -> TypeProto.getDescriptor();
            case "google/protobuf/wrappers.proto" -> WrappersProto.getDescriptor();
            case "google/type/calendar_period.proto" -> CalendarPeriodProto.getDescriptor();
            case "google/type/color.proto" -> ColorProto.getDescriptor();
            case "google/type/date.proto" -> DateProto.getDescriptor();
            case "google/type/datetime.proto" -> DateTimeProto.getDescriptor();
            case "google/type/dayofweek.proto" -> DayOfWeekProto.getDescriptor();
            case "google/type/decimal.proto" -> DecimalProto.getDescriptor();
            case "google/type/expr.proto" -> ExprProto.getDescriptor();
            case "google/type/fraction.proto" -> FractionProto.getDescriptor();
            case "google/type/interval.proto" -> IntervalProto.getDescriptor();
            case "google/type/latlng.proto" -> LatLngProto.getDescriptor();
            case "google/type/localized_text.proto" -> LocalizedTextProto.getDescriptor();
            case "google/type/money.proto" -> MoneyProto.getDescriptor();
            case "google/type/month.proto" -> MonthProto.getDescriptor();
            case "google/type/phone_number.proto" -> PhoneNumberProto.getDescriptor();
            case "google/type/postal_address.proto" -> PostalAddressProto.getDescriptor();
            case "google/type/quaternion.proto" -> QuaternionProto.getDescriptor();
            case "google/type/timeofday.proto" -> TimeOfDayProto.getDescriptor();
            default -> null;
        };
    }
}
