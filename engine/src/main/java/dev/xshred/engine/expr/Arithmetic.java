package dev.xshred.engine.expr;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.InvalidValue;
import java.math.BigDecimal;
import java.math.MathContext;

/** Exact decimal arithmetic. Only a quotient that never ends is cut, far past any column's digits. */
enum Arithmetic {
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    REMAINDER;

    private static final int SPARE_DIGITS = 40;

    BigDecimal apply(BigDecimal left, BigDecimal right) {
        if ((this == DIVIDE || this == REMAINDER) && right.signum() == 0) {
            throw new InvalidValue(FindingCode.INVALID, "division by zero; NULLIF(divisor, 0) makes it null");
        }
        return Operands.bounded(
                switch (this) {
                    case PLUS -> left.add(right);
                    case MINUS -> left.subtract(right);
                    case TIMES -> left.multiply(right);
                    case REMAINDER -> left.remainder(right);
                    case DIVIDE ->
                        left.divide(right, new MathContext(left.precision() + right.precision() + SPARE_DIGITS));
                });
    }
}
