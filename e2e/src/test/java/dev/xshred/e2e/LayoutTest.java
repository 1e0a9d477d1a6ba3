package dev.xshred.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.xshred.engine.api.ExpressionFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which module may use which, and what every package must be. */
class LayoutTest {
    /** Each module by its package below {@code dev.xshred}. */
    private static final Map<String, Set<String>> MAY_USE = Map.of(
            "engine", Set.of(),
            "database", Set.of("engine"),
            "transform", Set.of("engine"),
            "source", Set.of("engine", "database", "transform"),
            "sink", Set.of("engine", "database", "transform"),
            "authoring", Set.of("engine"),
            "pipeline", Set.of("engine", "database", "transform", "source", "sink", "authoring"),
            "stack", Set.of(),
            "cli", Set.of("engine", "database", "transform", "source", "sink", "authoring", "pipeline", "stack"));

    private static final String[] KAFKA = {"org.apache.kafka..", "kafka.."};
    private static final String[] DRIVERS = {"org.postgresql..", "com.microsoft.sqlserver.."};
    private static final String[] JDBC = {"java.sql..", "javax.sql.."};

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.xshred");

    private static Set<String> modules() {
        return MAY_USE.keySet();
    }

    /** The command may use them all. */
    static Stream<String> belowTheCommand() {
        return modules().stream().filter(module -> !module.equals("cli"));
    }

    @Test
    void everyClassBelongsToAKnownModule() {
        classes().should().resideInAnyPackage(packagesOf(modules())).check(PRODUCT);
    }

    @ParameterizedTest
    @MethodSource("belowTheCommand")
    void aModuleUsesOnlyThoseBelowIt(String module) {
        List<String> others = modules().stream()
                .filter(other -> !other.equals(module) && !MAY_USE.get(module).contains(other))
                .toList();

        forbid(packagesOf(others), module);
    }

    @Test
    void onlyThoseThatSpeakToKafkaKnowIt() {
        forbid(KAFKA, "engine", "database", "authoring", "cli");
    }

    @Test
    void thoseThatOnlyMapKnowNoJdbc() {
        forbid(JDBC, "engine", "transform", "authoring");
    }

    @Test
    void theRulesOfTheWritePathNeedNoDatabase() {
        forbid(JDBC, "database.fit", "database.decide");
    }

    @Test
    void onlyTheDatabaseModuleKnowsADriver() {
        allowOnly("database", DRIVERS);
    }

    @Test
    void onlyTheCommandKnowsPicocli() {
        allowOnly("cli", "picocli..");
    }

    @Test
    void onlyTheCommandPrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.xshred.cli..")
                .should(ACCESS_STANDARD_STREAMS)
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.xshred.(**)")
                .should()
                .beFreeOfCycles()
                // Users get one package, so it also has the interface that the expressions call.
                .ignoreDependency(
                        DescribedPredicate.alwaysTrue(), JavaClass.Predicates.belongToAnyOf(ExpressionFunction.class))
                .check(PRODUCT);
    }

    /** By the sources, since a package's comment leaves nothing in its classes. */
    @Test
    void everyPackageSaysWhatItIsFor() throws IOException {
        List<Path> packages = new ArrayList<>();
        try (Stream<Path> modules = Files.list(Path.of(".."))) {
            for (Path sources : modules.map(module -> module.resolve("src/main/java"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(sources)) {
                    files.filter(file -> file.toString().endsWith(".java"))
                            .map(Path::getParent)
                            .distinct()
                            .forEach(packages::add);
                }
            }
        }

        assertThat(packages).isNotEmpty();
        assertThat(packages.stream().filter(folder -> !Files.exists(folder.resolve("package-info.java"))))
                .as("packages without a package-info.java")
                .isEmpty();
    }

    private static void allowOnly(String module, String... used) {
        forbid(used, modules().stream().filter(other -> !other.equals(module)).toArray(String[]::new));
    }

    private static void forbid(String[] used, String... modules) {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(List.of(modules)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(PRODUCT);
    }

    private static String[] packagesOf(Collection<String> modules) {
        return modules.stream().map(module -> "dev.xshred." + module + "..").toArray(String[]::new);
    }
}
