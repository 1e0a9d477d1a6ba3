package dev.xshred.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Which module may use which. */
class LayoutTest {
    private static final String[] KAFKA = {"org.apache.kafka..", "kafka.."};
    private static final String[] DRIVERS = {"org.postgresql..", "com.microsoft.sqlserver.."};
    private static final String[] JDBC = {"java.sql..", "javax.sql.."};

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.xshred");

    @Test
    void modulesUseOnlyThoseBelowThem() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("engine")
                .definedBy("dev.xshred.engine..")
                .layer("database")
                .definedBy("dev.xshred.database..")
                .layer("transform")
                .definedBy("dev.xshred.transform..")
                .layer("source")
                .definedBy("dev.xshred.source..")
                .layer("sink")
                .definedBy("dev.xshred.sink..")
                .layer("authoring")
                .definedBy("dev.xshred.authoring..")
                .layer("pipeline")
                .definedBy("dev.xshred.pipeline..")
                .layer("cli")
                .definedBy("dev.xshred.cli..")
                .whereLayer("engine")
                .mayNotAccessAnyLayer()
                .whereLayer("database")
                .mayOnlyAccessLayers("engine")
                .whereLayer("transform")
                .mayOnlyAccessLayers("engine")
                .whereLayer("source")
                .mayOnlyAccessLayers("engine", "database", "transform")
                .whereLayer("sink")
                .mayOnlyAccessLayers("engine", "database", "transform")
                .ensureAllClassesAreContainedInArchitecture()
                .check(PRODUCT);
    }

    @Test
    void theEngineAndTheDatabaseKnowNoKafka() {
        forbid(KAFKA, "dev.xshred.engine..", "dev.xshred.database..");
    }

    @Test
    void theEngineAndTheTransformKnowNoJdbc() {
        forbid(JDBC, "dev.xshred.engine..", "dev.xshred.transform..");
    }

    @Test
    void onlyTheDatabaseModuleKnowsADriver() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.xshred.database..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(DRIVERS)
                .check(PRODUCT);
    }

    private static void forbid(String[] used, String... users) {
        noClasses()
                .that()
                .resideInAnyPackage(users)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(PRODUCT);
    }
}
