package dev.xshred.stack;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Command lines for Kafka's programs, with nothing but Kafka on their class path. */
final class KafkaPrograms {
    /** For a JVM that does little work of its own: the optimising compiler would take a core from those that do. */
    static final List<String> LIGHT = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m");

    private static final String LOGGING = """
            appender.out.type = Console
            appender.out.name = out
            appender.out.layout.type = PatternLayout
            appender.out.layout.pattern = %d %p %X{connector.context}%m (%c{1})%n
            rootLogger.level = INFO
            rootLogger.appenderRef.out.ref = out
            """;

    private final Home home;
    private final Workspace workspace;
    private final Path logging;

    KafkaPrograms(Home home, Workspace workspace) {
        this.home = home;
        this.workspace = workspace;
        this.logging = workspace.write("log4j2.properties", LOGGING);
    }

    ProcessBuilder java(List<String> javaOptions, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Workspace.JAVA,
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.net.preferIPv4Stack=true",
                "-Dfile.encoding=UTF-8",
                // Native compression libraries are unpacked there, and a killed JVM leaves them behind.
                "-Djava.io.tmpdir=" + workspace.folder(),
                "-Dlog4j2.configurationFile=" + logging.toUri()));
        command.addAll(javaOptions);
        command.addAll(List.of("-cp", home.kafka() + File.separator + "*", mainClass));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** Writes a properties file, and returns its path. */
    String settingsFile(String name, Map<String, String> settings) {
        var properties = new Properties();
        properties.putAll(settings);
        Path file = workspace.folder().resolve(name + ".properties");
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toString();
    }
}
