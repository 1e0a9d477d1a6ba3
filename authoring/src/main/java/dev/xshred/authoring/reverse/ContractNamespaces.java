package dev.xshred.authoring.reverse;

import dev.xshred.engine.contract.Contract;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.xml.XMLConstants;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A contract's namespaces, in the order in which it lists them. */
final class ContractNamespaces {
    private final Map<String, List<String>> uris = new LinkedHashMap<>();

    ContractNamespaces(Contract contract) {
        uris.put(XMLConstants.XML_NS_PREFIX, List.of(XMLConstants.XML_NS_URI));
        uris.put("xsi", List.of(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI));
        JsonMapper.shared()
                .readTree(contract.json())
                .path("namespaces")
                .forEachEntry((prefix, listed) -> uris.put(
                        prefix,
                        listed.isArray()
                                ? listed.valueStream().map(JsonNode::asString).toList()
                                : List.of(listed.asString())));
    }

    /** Of the URIs that one prefix stands for, the one that is listed first. */
    String first(Set<String> alternatives) {
        return uris.values().stream()
                .filter(listed -> Set.copyOf(listed).equals(alternatives))
                .map(listed -> listed.get(0))
                .findFirst()
                .orElseGet(() -> alternatives.iterator().next());
    }

    Optional<String> uriOf(String prefix) {
        return Optional.ofNullable(uris.get(prefix)).map(listed -> listed.get(0));
    }

    Optional<String> prefixOf(String uri) {
        return uris.entrySet().stream()
                .filter(entry -> entry.getValue().contains(uri))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
