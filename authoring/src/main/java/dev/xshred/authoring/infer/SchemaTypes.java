package dev.xshred.authoring.infer;

import dev.xshred.authoring.ExactNumbers;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.BinaryEncoding;
import org.apache.xerces.xs.XSConstants;
import org.apache.xerces.xs.XSSimpleTypeDefinition;

/** The column type that holds every value of a schema's simple type, as far as both databases can. */
final class SchemaTypes {
    private static final int SCALE_WITHOUT_FACET = 12;
    private static final int DIGITS_IN_A_BIGINT = 18;

    /** The longest that a contract can name. Generated schemas often write 2147483647 to mean no limit. */
    private static final int LONGEST_TEXT = 999_999_999;

    private SchemaTypes() {}

    static Typing of(XSSimpleTypeDefinition type) {
        if (type.getVariety() != XSSimpleTypeDefinition.VARIETY_ATOMIC) {
            return Typing.TEXT;
        }
        return switch (type.getBuiltInKind()) {
            case XSConstants.BOOLEAN_DT -> of(Kind.BOOLEAN);
            case XSConstants.BYTE_DT, XSConstants.UNSIGNEDBYTE_DT, XSConstants.SHORT_DT -> of(Kind.SMALLINT);
            case XSConstants.UNSIGNEDSHORT_DT, XSConstants.INT_DT -> of(Kind.INT);
            case XSConstants.UNSIGNEDINT_DT, XSConstants.LONG_DT -> of(Kind.BIGINT);
            case XSConstants.UNSIGNEDLONG_DT -> Typing.decimal(20, 0);
            case XSConstants.INTEGER_DT,
                    XSConstants.POSITIVEINTEGER_DT,
                    XSConstants.NEGATIVEINTEGER_DT,
                    XSConstants.NONPOSITIVEINTEGER_DT,
                    XSConstants.NONNEGATIVEINTEGER_DT -> integer(facet(type, XSSimpleTypeDefinition.FACET_TOTALDIGITS));
            case XSConstants.DECIMAL_DT -> decimal(type);
            case XSConstants.FLOAT_DT, XSConstants.DOUBLE_DT -> of(Kind.DOUBLE);
            case XSConstants.DATE_DT -> of(Kind.DATE);
            case XSConstants.TIME_DT -> of(Kind.TIME);
            // A dateTime may lack its offset, which timestamptz refuses.
            case XSConstants.DATETIME_DT -> of(Kind.TIMESTAMP);
            case XSConstants.BASE64BINARY_DT -> binary(BinaryEncoding.BASE64);
            case XSConstants.HEXBINARY_DT -> binary(BinaryEncoding.HEX);
            default -> text(type);
        };
    }

    private static Typing of(Kind kind) {
        return Typing.of(ColumnType.of(kind));
    }

    private static Typing binary(BinaryEncoding encoding) {
        return new Typing(ColumnType.of(Kind.BINARY), encoding, Typing.Blanks.TRIM);
    }

    private static Typing integer(int digits) {
        return digits <= DIGITS_IN_A_BIGINT ? of(Kind.BIGINT) : Typing.decimal(digits, 0);
    }

    /**
     * XML Schema allows all of {@code totalDigits} before the point, so the column needs that many in addition to its
     * scale.
     */
    private static Typing decimal(XSSimpleTypeDefinition type) {
        int total = facet(type, XSSimpleTypeDefinition.FACET_TOTALDIGITS);
        int fraction = facet(type, XSSimpleTypeDefinition.FACET_FRACTIONDIGITS);
        if (total > ExactNumbers.MOST_DIGITS || fraction >= ExactNumbers.MOST_DIGITS) {
            return Typing.TEXT;
        }
        int scale = fraction >= 0
                ? fraction
                : total < 0 ? SCALE_WITHOUT_FACET : Math.min(total, ExactNumbers.MOST_DIGITS / 2);
        return Typing.decimal(
                Math.min(total < 0 ? ExactNumbers.MOST_DIGITS : total, ExactNumbers.MOST_DIGITS - scale), scale);
    }

    private static Typing text(XSSimpleTypeDefinition type) {
        int length = Math.max(
                facet(type, XSSimpleTypeDefinition.FACET_LENGTH), facet(type, XSSimpleTypeDefinition.FACET_MAXLENGTH));
        return length > 0 && length <= LONGEST_TEXT ? Typing.of(ColumnType.text(length)) : Typing.TEXT;
    }

    /** Negative if the type has none. */
    private static int facet(XSSimpleTypeDefinition type, short facet) {
        return type.isDefinedFacet(facet) ? Integer.parseInt(type.getLexicalFacetValue(facet)) : -1;
    }
}
