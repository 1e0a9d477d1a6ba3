package dev.xshred.authoring.infer;

import dev.xshred.authoring.AuthoringException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.xml.XMLConstants;
import org.apache.xerces.impl.xs.XMLSchemaLoader;
import org.apache.xerces.impl.xs.util.StringListImpl;
import org.apache.xerces.xni.XMLResourceIdentifier;
import org.apache.xerces.xni.grammars.XMLSchemaDescription;
import org.apache.xerces.xni.parser.XMLEntityResolver;
import org.apache.xerces.xni.parser.XMLInputSource;
import org.apache.xerces.xs.XSModel;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.DOMError;
import org.w3c.dom.DOMErrorHandler;

/** Loads XSD files with the local files that they import, and nothing from the network. */
final class SchemaFiles implements XMLEntityResolver, DOMErrorHandler {
    /** Many schemas import these attributes from the W3C's site. */
    private static final String XML_ATTRIBUTES = """
            <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">
              <attribute name="lang" type="string"/><attribute name="space" type="string"/>
              <attribute name="base" type="string"/><attribute name="id" type="ID"/>
            </schema>""";

    private final List<String> problems = new ArrayList<>();

    private SchemaFiles() {}

    static XSModel load(List<Path> files) {
        for (Path file : files) {
            if (!Files.isRegularFile(file)) {
                throw new AuthoringException("there is no schema file " + file + ".");
            }
        }
        SchemaFiles loading = new SchemaFiles();
        XMLSchemaLoader loader = new XMLSchemaLoader();
        loader.setLocale(Locale.ROOT);
        loader.setEntityResolver(loading);
        loader.setParameter("error-handler", loading);
        String[] uris = files.stream().map(SchemaFiles::location).toArray(String[]::new);
        XSModel model = loader.loadURIList(new StringListImpl(uris, uris.length));
        if (model == null || !loading.problems.isEmpty()) {
            throw new AuthoringException("cannot use the schema: "
                    + loading.problems.stream().findFirst().orElse(""));
        }
        return model;
    }

    static String location(Path file) {
        return file.toAbsolutePath().normalize().toUri().toASCIIString();
    }

    @Override
    public @Nullable XMLInputSource resolveEntity(XMLResourceIdentifier wanted) {
        String location = wanted.getExpandedSystemId();
        if (!(wanted instanceof XMLSchemaDescription schema)) {
            return inline(wanted, "");
        }
        if (location != null && location.matches("file:(?:/|///)[^/\\\\].*")) {
            return null;
        }
        if (XMLConstants.XML_NS_URI.equals(schema.getTargetNamespace())) {
            return inline(wanted, XML_ATTRIBUTES);
        }
        if (location == null) {
            return null;
        }
        problems.add("it refers to " + location
                + ", which is not fetched. Save that file, and give it with --xsd before this one.");
        return inline(wanted, "");
    }

    @Override
    public boolean handleError(DOMError error) {
        // A file that cannot be read is only a warning to the library, though its declarations are then missing.
        if (error.getSeverity() != DOMError.SEVERITY_WARNING
                || error.getMessage().startsWith("schema_reference")) {
            problems.add(error.getLocation().getUri() + ", line "
                    + error.getLocation().getLineNumber() + ": " + error.getMessage());
        }
        return true;
    }

    private static XMLInputSource inline(XMLResourceIdentifier wanted, String content) {
        return new XMLInputSource(null, wanted.getExpandedSystemId(), null, new StringReader(content), null);
    }
}
