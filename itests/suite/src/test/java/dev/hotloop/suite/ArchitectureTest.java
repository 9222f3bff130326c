package dev.hotloop.suite;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.hotloop.testkit.Hotloop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Who may know whom. */
class ArchitectureTest {
    static final List<String> CONTROLLERS =
            List.of("compose", "marketintents", "guestcontrolplane", "cluster", "simulator", "example");

    private static final String INTERNAL = "dev.hotloop.runtime.internal.";
    private static final List<String> LAYERS = List.of(
            "support",
            "conversion",
            "transport",
            "cache",
            "queue",
            "topology",
            "cluster",
            "merge",
            "client",
            "routing",
            "dispatch",
            "lifecycle",
            "webhook",
            "children",
            "hosts",
            "report",
            "plan",
            "osgi");

    private static JavaClasses classes;

    @BeforeAll
    static void read() throws IOException {
        try (Stream<Path> bundles = Files.list(Path.of("../../bundles"))) {
            classes = new ClassFileImporter()
                    .importPaths(bundles.map(bundle -> bundle.resolve("target/classes"))
                            .filter(Files::isDirectory)
                            .toList());
        }
    }

    @Test
    void theRuntimeKnowsNoOtherBundle() {
        knowsOnly("runtime", "connection");
        knowsOnly("connection");
    }

    @Test
    void theContractsKnowOnlyTheRuntime() {
        knowsOnly("contracts", "runtime", "withers");
    }

    @ParameterizedTest
    @FieldSource("CONTROLLERS")
    void aControllerKnowsNoOtherAndExportsNothing(String bundle) throws IOException {
        knowsOnly(bundle, "runtime", "contracts");
        try (JarFile jar = new JarFile(Hotloop.jar(bundle).toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Export-Package"))
                    .isNull();
        }
    }

    @Test
    void theOperatorsBundlesKnowNoController() {
        knowsOnly("deployer", "runtime", "host");
        knowsOnly("observability", "runtime", "host", "deployer");
        knowsOnly("webhooks", "runtime", "connection");
        knowsOnly("shell", "runtime", "host", "deployer", "console");
    }

    @Test
    void onlyTheRuntimeKnowsItsInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.hotloop.runtime.internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.hotloop.runtime.internal..")
                .check(classes);
    }

    @Test
    void eachInternalPackageOfTheRuntimeKnowsOnlyThoseBeforeIt() {
        assertThat(classes.stream()
                        .map(JavaClass::getPackageName)
                        .filter(name -> name.startsWith(INTERNAL))
                        .distinct())
                .as("every internal package has a place in LAYERS")
                .isSubsetOf(packages(LAYERS.stream()));
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(INTERNAL + LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(LAYERS.stream().skip(i + 1L)))
                    .check(classes);
        }
    }

    @Test
    void theRuntimeLoadsFabric8sClientOnlyForControllersThatAskForIt() {
        noClasses()
                .that()
                .resideInAPackage("dev.hotloop.runtime..")
                .and()
                .resideOutsideOfPackage("dev.hotloop.runtime.fabric8")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.hotloop.runtime.fabric8", "io.fabric8.kubernetes.client..")
                .check(classes);
    }

    @Test
    void routingIsPure() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + "routing")
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(INTERNAL + ".", "java.util.concurrent..")
                        .and(JavaClass.Predicates.resideOutsideOfPackage(INTERNAL + "routing")))
                .check(classes);
    }

    @Test
    void fromClusterUpwardsNoClassesFormACycle() {
        Stream<String> fromRoutingOn = LAYERS.stream().dropWhile(layer -> !layer.equals("routing"));
        List<String> checked = List.of(packages(Stream.concat(Stream.of("cluster"), fromRoutingOn)));
        SliceAssignment byTopLevelClass = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return checked.contains(type.getPackageName())
                        ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "top-level classes";
            }
        };
        slices().assignedFrom(byTopLevelClass).should().beFreeOfCycles().check(classes);
    }

    @Test
    void onlyOneInternalPackageOfTheRuntimeKnowsTheFramework() {
        noClasses()
                .that()
                .resideInAPackage("dev.hotloop.runtime.internal..")
                .and()
                .resideOutsideOfPackage("..internal.osgi")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.osgi.framework..")
                .check(classes);
    }

    private static String[] packages(Stream<String> names) {
        return names.map(name -> INTERNAL + name).toArray(String[]::new);
    }

    private static void knowsOnly(String bundle, String... others) {
        String[] allowed = Stream.concat(Stream.of(bundle), Stream.of(others))
                .map(name -> "dev.hotloop." + name + "..")
                .toArray(String[]::new);
        DescribedPredicate<JavaClass> strangers = JavaClass.Predicates.resideInAPackage("dev.hotloop..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(allowed));
        noClasses()
                .that()
                .resideInAPackage(allowed[0])
                .should()
                .dependOnClassesThat(strangers)
                .check(classes);
    }
}
