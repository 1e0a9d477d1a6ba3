package dev.xshred.engine.api;

import java.math.BigInteger;
import java.util.List;

/** Added through the test's class path, as a user's jar would add it. */
public final class CheckDigit implements ExpressionFunction {
    @Override
    public String name() {
        return "check_digit";
    }

    @Override
    public List<Type> parameters() {
        return List.of(Type.TEXT);
    }

    @Override
    public Object apply(List<Object> arguments) {
        return new BigInteger((String) arguments.get(0))
                .mod(BigInteger.valueOf(97))
                .intValue();
    }
}
