package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.xml.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Precomputed data for comparing a value with any {@link Slice} of one list, without scanning the slice. Positions
 * count from the end of the list that all the slices share.
 */
final class Outermost implements Memo.Sized {
    private static final int BYTES_PER_NODE = 200;

    /** The first position of each text, and of each number. */
    private final Map<Object, Integer> first = new HashMap<>();

    /** For each position, where the least and the greatest number up to it are. */
    private final int[] least;

    private final int[] greatest;

    private int otherText = -1;
    private int noNumber = -1;

    private Outermost(int size) {
        least = new int[size];
        greatest = new int[size];
    }

    static Outermost of(Slice slice) {
        Outermost known = new Outermost(slice.whole().size());
        Allowance allowance = slice.fromOuterEnd(0).allowance();
        double low = Double.NaN;
        double high = Double.NaN;
        for (int i = 0; i < known.least.length; i++) {
            String text = slice.fromOuterEnd(i).text();
            double number = Coercions.number(text, allowance);
            allowance.borrow(Footprint.of(text));
            if (known.first.putIfAbsent(text, i) == null && i > 0 && known.otherText < 0) {
                known.otherText = i;
            }
            // Adding 0.0 turns -0.0 into 0.0, so that both are the same key.
            known.first.putIfAbsent(number + 0.0, i);
            known.noNumber = known.noNumber < 0 && Double.isNaN(number) ? i : known.noNumber;
            known.least[i] = Double.isNaN(low) || number < low ? i : known.least[i - 1];
            known.greatest[i] = Double.isNaN(high) || number > high ? i : known.greatest[i - 1];
            low = known.least[i] == i ? number : low;
            high = known.greatest[i] == i ? number : high;
        }
        return known;
    }

    /** If the comparison holds for any node of the slice, it holds for one of these. */
    List<Node> deciding(Slice slice, PathOperator operator, Object other) {
        if (slice.isEmpty()) {
            return slice;
        }
        int last = slice.size() - 1;
        IntStream places = operator == PathOperator.EQUAL
                ? IntStream.of(first.getOrDefault(other instanceof Double number ? (Object) (number + 0.0) : other, -1))
                : IntStream.of(0, otherText, noNumber, least[last], greatest[last]);
        return places.filter(place -> place >= 0 && place <= last)
                .mapToObj(slice::fromOuterEnd)
                .toList();
    }

    @Override
    public long bytes() {
        return (long) BYTES_PER_NODE * least.length;
    }
}
