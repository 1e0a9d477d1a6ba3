package dev.xshred.engine.expr;

import static dev.xshred.engine.expr.Function.Parameter.NUMBER;
import static dev.xshred.engine.expr.Function.Parameter.TIME;
import static dev.xshred.engine.expr.Function.Parameter.UNIT;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.Map;

/**
 * Date functions. They use the local time of a value that has an offset; only DATEDIFF, which compares two, uses UTC.
 */
final class TimeFunctions {
    private static final long SECONDS_IN_TEN_THOUSAND_YEARS = 315_569_520_000L;

    private TimeFunctions() {}

    static void addTo(Map<String, Function> functions) {
        functions.put("DATE", Function.of(in -> Times.asWritten(in.time(0)).toLocalDate(), TIME));
        for (TimeUnit unit : TimeUnit.values()) {
            functions.put(unit.name(), Function.of(in -> part(unit, in.time(0)), TIME));
        }
        functions.put("EXTRACT", Function.of(in -> part(in.unit(0), in.time(1)), UNIT, TIME));
        functions.put("DATEADD", Function.of(in -> add(in.unit(0), in.number(1), in.time(2)), UNIT, NUMBER, TIME));
        functions.put("DATEDIFF", Function.of(in -> crossings(in.unit(0), in.time(1), in.time(2)), UNIT, TIME, TIME));
        functions.put("DATE_TRUNC", Function.of(in -> start(in.unit(0), in.time(1)), UNIT, TIME));
    }

    private static Temporal having(TimeUnit unit, Temporal time) {
        return time.isSupported(unit.field) ? time : Times.asWritten(time);
    }

    private static BigDecimal part(TimeUnit unit, Temporal time) {
        return BigDecimal.valueOf(having(unit, time).get(unit.field));
    }

    private static Temporal add(TimeUnit unit, BigDecimal count, Temporal time) {
        BigDecimal units = count.setScale(0, RoundingMode.DOWN);
        long whole = Fitting.integer(
                units, -SECONDS_IN_TEN_THOUSAND_YEARS, SECONDS_IN_TEN_THOUSAND_YEARS, Fitting.Excess.REJECT);
        try {
            Temporal sum = withFraction(having(unit, time).plus(whole, unit.length), count.subtract(units), unit);
            return Times.hasDate(sum) ? Times.inRange(sum) : sum;
        } catch (DateTimeException | ArithmeticException e) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "DATEADD gives a date out of range");
        }
    }

    private static Temporal withFraction(Temporal time, BigDecimal fraction, TimeUnit unit) {
        if (fraction.signum() == 0) {
            return time;
        }
        if (unit.length.getDuration().compareTo(TimeUnit.WEEK.length.getDuration()) > 0) {
            throw new InvalidValue(
                    FindingCode.INVALID,
                    "DATEADD takes no fraction of a month, a quarter or a year, whose lengths vary; use TRUNC or ROUND");
        }
        BigDecimal seconds =
                fraction.multiply(BigDecimal.valueOf(unit.length.getDuration().toSeconds()));
        return having(TimeUnit.SECOND, time).plus(Times.duration(seconds));
    }

    /** As in SQL Server, the boundaries crossed: 31 December to 1 January is one year. */
    private static BigDecimal crossings(TimeUnit unit, Temporal from, Temporal to) {
        return BigDecimal.valueOf(
                unit.length.between(unit.startOf(Times.timestamp(from)), unit.startOf(Times.timestamp(to))));
    }

    private static Temporal start(TimeUnit unit, Temporal time) {
        LocalDateTime start = unit.startOf(Times.asWritten(time));
        return time instanceof OffsetDateTime moment ? start.atOffset(moment.getOffset()) : start;
    }
}
