package dev.xshred.authoring.infer;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.apache.xerces.xs.XSAttributeDeclaration;
import org.apache.xerces.xs.XSAttributeUse;
import org.apache.xerces.xs.XSComplexTypeDefinition;
import org.apache.xerces.xs.XSConstants;
import org.apache.xerces.xs.XSElementDeclaration;
import org.apache.xerces.xs.XSModel;
import org.apache.xerces.xs.XSModelGroup;
import org.apache.xerces.xs.XSNamedMap;
import org.apache.xerces.xs.XSNamespaceItemList;
import org.apache.xerces.xs.XSObject;
import org.apache.xerces.xs.XSObjectList;
import org.apache.xerces.xs.XSParticle;
import org.apache.xerces.xs.XSSimpleTypeDefinition;
import org.apache.xerces.xs.XSTypeDefinition;
import org.apache.xerces.xs.XSValue;
import org.jspecify.annotations.Nullable;

/** Turns a schema's model into {@link XsdDeclaration}s. */
final class SchemaReader {
    private static final QName XSI_TYPE = new QName(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "type", "xsi");

    /** Stands for any number of occurrences above one. */
    private static final int SEVERAL = 2;

    private final XSModel model;
    private final List<XSElementDeclaration> elements;
    private final List<XSComplexTypeDefinition> namedTypes;
    private final IdentityHashMap<XSTypeDefinition, XsdDeclaration> declarations = new IdentityHashMap<>();
    private final Set<QName> nested = new HashSet<>();
    private final XsdDeclaration anything = new XsdDeclaration();
    private final XsdDeclaration document = new XsdDeclaration();

    SchemaReader(XSModel model) {
        this.model = model;
        this.elements = all(model.getComponents(XSConstants.ELEMENT_DECLARATION), XSElementDeclaration.class);
        this.namedTypes = all(model.getComponents(XSTypeDefinition.COMPLEX_TYPE), XSComplexTypeDefinition.class);
        anything.mixed = true;
        anything.wildcard = true;
        for (XSElementDeclaration element : elements) {
            if (!element.getAbstract()) {
                document.children.put(
                        name(element),
                        new XsdDeclaration.Child(
                                of(element.getTypeDefinition()), false, defaultOf(element.getValueConstraintValue())));
            }
        }
    }

    /** The document node, which may hold any global element. */
    XsdDeclaration document() {
        return document;
    }

    /** In the namespace of that file, the global elements with content of their own that no other element holds. */
    List<QName> likelyRoots(Path file) {
        XSNamespaceItemList namespaces = model.getNamespaceItems();
        Set<String> own = IntStream.range(0, namespaces.getLength())
                .mapToObj(namespaces::item)
                .filter(namespace -> namespace.getDocumentLocations().contains(SchemaFiles.location(file)))
                .map(namespace -> Objects.requireNonNullElse(namespace.getSchemaNamespace(), ""))
                .collect(Collectors.toSet());
        return document.children.entrySet().stream()
                .filter(element -> own.contains(element.getKey().getNamespaceURI()))
                .filter(element -> document.children.size() == 1
                        || (!nested.contains(element.getKey())
                                && !element.getValue().content().children.isEmpty()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private XsdDeclaration of(XSTypeDefinition type) {
        if (XMLConstants.W3C_XML_SCHEMA_NS_URI.equals(type.getNamespace()) && "anyType".equals(type.getName())) {
            return anything;
        }
        XsdDeclaration declaration = declarations.get(type);
        if (declaration != null) {
            return declaration;
        }
        declaration = new XsdDeclaration();
        declaration.typeName = type.getAnonymous() ? null : type.getName();
        declarations.put(type, declaration);
        if (!(type instanceof XSComplexTypeDefinition complex)) {
            declaration.text = SchemaTypes.of((XSSimpleTypeDefinition) type);
            return declaration;
        }
        add(complex, declaration);
        for (XSAttributeUse use : all(complex.getAttributeUses(), XSAttributeUse.class)) {
            String whenAbsent = defaultOf(
                    use.getConstraintType() != XSConstants.VC_NONE
                            ? use.getValueConstraintValue()
                            : use.getAttrDeclaration().getValueConstraintValue());
            if (whenAbsent != null && !use.getRequired()) {
                declaration.attributeDefaults.put(name(use.getAttrDeclaration()), whenAbsent);
            }
        }
        // With xsi:type, an element may have any type that derives from its own.
        for (XSComplexTypeDefinition derived : namedTypes) {
            if (!derived.equals(complex) && derived.derivedFromType(complex, XSConstants.DERIVATION_NONE)) {
                declaration.attributes.put(XSI_TYPE, Typing.TEXT);
                add(derived, declaration);
            }
        }
        return declaration;
    }

    private void add(XSComplexTypeDefinition type, XsdDeclaration declaration) {
        for (XSAttributeUse use : all(type.getAttributeUses(), XSAttributeUse.class)) {
            XSAttributeDeclaration attribute = use.getAttrDeclaration();
            declaration.attributes.merge(name(attribute), SchemaTypes.of(attribute.getTypeDefinition()), Typing::or);
        }
        declaration.mixed |= type.getContentType() == XSComplexTypeDefinition.CONTENTTYPE_MIXED;
        if (type.getContentType() == XSComplexTypeDefinition.CONTENTTYPE_SIMPLE) {
            Typing text = SchemaTypes.of(type.getSimpleType());
            declaration.text = declaration.text == null ? text : declaration.text.or(text);
        } else if (type.getParticle() != null) {
            occurrences(type.getParticle(), declaration)
                    .forEach((name, most) -> declaration.children.computeIfPresent(
                            name,
                            (unused, child) -> new XsdDeclaration.Child(
                                    child.content(), child.repeats() || most >= SEVERAL, child.whenEmpty())));
        }
    }

    /** Declares the particle's elements, and gives how often each can occur in it. */
    private Map<QName, Integer> occurrences(XSParticle particle, XsdDeclaration declaration) {
        Map<QName, Integer> most = new HashMap<>();
        if (particle.getTerm() instanceof XSElementDeclaration element) {
            for (XSElementDeclaration member : withSubstitutes(element)) {
                declare(member, declaration);
                most.put(name(member), 1);
            }
        } else if (particle.getTerm() instanceof XSModelGroup group) {
            BinaryOperator<Integer> combine =
                    group.getCompositor() == XSModelGroup.COMPOSITOR_CHOICE ? Math::max : Integer::sum;
            for (XSParticle part : all(group.getParticles(), XSParticle.class)) {
                occurrences(part, declaration).forEach((name, count) -> most.merge(name, count, combine));
            }
        } else {
            declaration.wildcard = true;
        }
        if (particle.getMaxOccursUnbounded() || particle.getMaxOccurs() > 1) {
            most.replaceAll((name, count) -> SEVERAL);
        }
        return most;
    }

    /** Two derived types may give one name different types, and then only XML holds both. */
    private void declare(XSElementDeclaration element, XsdDeclaration parent) {
        XsdDeclaration content = of(element.getTypeDefinition());
        if (!content.equals(parent) && element.getScope() == XSConstants.SCOPE_GLOBAL) {
            nested.add(name(element));
        }
        parent.children.merge(
                name(element),
                new XsdDeclaration.Child(content, false, defaultOf(element.getValueConstraintValue())),
                (known, other) -> known.content().equals(content)
                        ? known
                        : new XsdDeclaration.Child(anything, known.repeats(), null));
    }

    private List<XSElementDeclaration> withSubstitutes(XSElementDeclaration element) {
        XSObjectList group = model.getSubstitutionGroup(element);
        return Stream.concat(
                        Stream.of(element),
                        group == null ? Stream.empty() : all(group, XSElementDeclaration.class).stream())
                .filter(member -> !member.getAbstract())
                .toList();
    }

    private static QName name(XSObject component) {
        return new QName(component.getNamespace(), component.getName());
    }

    private static <T> List<T> all(XSObjectList list, Class<T> type) {
        return IntStream.range(0, list.getLength())
                .mapToObj(list::item)
                .map(type::cast)
                .toList();
    }

    private static <T> List<T> all(XSNamedMap map, Class<T> type) {
        return IntStream.range(0, map.getLength())
                .mapToObj(map::item)
                .sorted(Comparator.comparing(XSObject::getName))
                .map(type::cast)
                .toList();
    }

    private static @Nullable String defaultOf(@Nullable XSValue value) {
        return value == null
                        || value.getNormalizedValue() == null
                        || value.getNormalizedValue().isBlank()
                ? null
                : value.getNormalizedValue();
    }
}
