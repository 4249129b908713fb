package dev.sinkwell;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.LoadingCache;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sinkwell.format.Decoder;
import dev.sinkwell.maintain.session.TableSession;
import dev.sinkwell.warehouse.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sinkwell");

    /** What every stage may use, each only those before it. */
    private static final List<String> FOUNDATIONS = List.of("limit", "value", "change", "config", "telemetry");

    /** Each other package, with those that it may use besides. */
    private static final Map<String, String> STAGES = Map.ofEntries(
            entry("message", ""),
            entry("remote", "message"),
            entry("warehouse", "remote"),
            entry("table", "remote warehouse"),
            entry("deadletter", "message remote"),
            entry("format", "message table"),
            entry("transform", "message remote"),
            entry("ingest", "message format transform deadletter table warehouse remote"),
            entry("maintain", "table warehouse remote"),
            entry("operate", "message format transform ingest maintain deadletter table warehouse remote"),
            entry("entry", "message format transform ingest maintain operate deadletter table warehouse remote"));

    @Test
    void eachPackageUsesOnlyThoseThatAreListedForIt() {
        List<String> all =
                Stream.concat(FOUNDATIONS.stream(), STAGES.keySet().stream()).toList();
        classes().should().resideInAnyPackage(patterns(all)).check(PRODUCT);
        for (String name : all) {
            List<String> forbidden = new ArrayList<>(all);
            forbidden.remove(name);
            forbidden.removeAll(
                    STAGES.containsKey(name) ? FOUNDATIONS : FOUNDATIONS.subList(0, FOUNDATIONS.indexOf(name)));
            forbidden.removeAll(List.of(STAGES.getOrDefault(name, "").split(" ", -1)));
            forbid(resideInAnyPackage(patterns(List.of(name))), resideInAnyPackage(patterns(forbidden)));
        }
    }

    @Test
    void noPackagesAtAnyDepthUseEachOther() {
        slices().matching("dev.sinkwell.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"message", "format", "ingest", "maintain"})
    void aSubPackageDoesNotUseTheClassesThatDirectIt(String stage) {
        forbid(resideInAPackage("dev.sinkwell." + stage + ".*.."), resideInAPackage("dev.sinkwell." + stage));
    }

    @Test
    void aFormatKnowsNoTransport() {
        forbid(
                resideInAPackage("dev.sinkwell.format.."),
                resideInAnyPackage(patterns(List.of(
                        "message.pubsub",
                        "message.kafka",
                        "message.content",
                        "message.avro",
                        "message.protobuf",
                        "message.jsonschema",
                        "message.registry"))));
    }

    @Test
    void theFormatsAreReachedOnlyThroughTheDecoder() {
        forbid(
                resideOutsideOfPackage("dev.sinkwell.format.."),
                resideInAPackage("dev.sinkwell.format..").and(not(belongToAnyOf(Decoder.class))));
    }

    @Test
    void theScheduleIsDecidedWithoutACall() {
        forbid(resideInAPackage("dev.sinkwell.maintain.schedule"), belongToAnyOf(Warehouse.class, TableSession.class));
    }

    @Test
    void eachPackageSaysWhatBelongsInIt() {
        assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
                .allMatch(name -> Files.exists(Path.of("src/main/java", name.replace('.', '/'), "package-info.java")));
    }

    @Test
    void onlyTheEntriesKnowTheFramework() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sinkwell.entry..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "io.vertx..", "jakarta..", "picocli..")
                .check(PRODUCT);
    }

    /** Caffeine inspects a loader by reflection, and in the native executable prints a warning when that fails. */
    @Test
    void noCacheHasALoader() {
        forbid(resideInAPackage("dev.sinkwell.."), belongToAnyOf(LoadingCache.class));
    }

    @Test
    void nothingNamesDuckDbSoThatCloudBuildsCanLeaveItOut() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..duckdb..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..duckdb..")
                .check(PRODUCT);
    }

    private static void forbid(
            DescribedPredicate<? super JavaClass> users, DescribedPredicate<? super JavaClass> used) {
        noClasses().that(users).should().dependOnClassesThat(used).check(PRODUCT);
    }

    private static String[] patterns(List<String> names) {
        return names.stream().map(name -> "dev.sinkwell." + name + "..").toArray(String[]::new);
    }
}
