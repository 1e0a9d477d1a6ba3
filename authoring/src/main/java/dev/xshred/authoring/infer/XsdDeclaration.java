package dev.xshred.authoring.infer;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** What a schema allows in the elements of one type. Declarations may be cyclic. */
final class XsdDeclaration {
    final Map<QName, Typing> attributes = new LinkedHashMap<>();
    final Map<QName, String> attributeDefaults = new HashMap<>();
    final Map<QName, Child> children = new LinkedHashMap<>();

    /** Null unless its content is a simple value. */
    @Nullable
    Typing text;

    /** Null for an anonymous type. */
    @Nullable
    String typeName;

    boolean mixed;
    boolean wildcard;

    /** @param whenEmpty its default or fixed value */
    record Child(
            XsdDeclaration content,
            boolean repeats,
            @Nullable String whenEmpty) {}
}
