package dev.mutarank.benchmarks;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.NDArray;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.bundle.Selection;
import dev.mutarank.engine.bundle.internal.KindProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/fixtures/"))
          .importPackages("dev.mutarank");

  @Test
  void modulesUseOnlyWhatTheyMay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("schemas")
        .definedBy("dev.mutarank.schemas..")
        .layer("engine")
        .definedBy("dev.mutarank.engine..")
        .layer("papers")
        .definedBy("dev.mutarank.papers..")
        .layer("streams")
        .definedBy("dev.mutarank.streams..")
        .layer("connectors")
        .definedBy("dev.mutarank.connectors..")
        .layer("app")
        .definedBy("dev.mutarank.app..")
        .layer("benchmarks")
        .definedBy("dev.mutarank.benchmarks..")
        .whereLayer("schemas")
        .mayNotAccessAnyLayer()
        .whereLayer("engine")
        .mayOnlyAccessLayers("schemas")
        .whereLayer("papers")
        .mayOnlyAccessLayers("engine")
        .whereLayer("streams")
        .mayOnlyAccessLayers("engine", "schemas")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("streams", "engine", "schemas")
        .whereLayer("benchmarks")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void theEngineKnowsNothingOfKafka() {
    noClasses()
        .that()
        .resideInAPackage("dev.mutarank.engine..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "org.apache.avro..")
        .check(CLASSES);
  }

  @Test
  void bundlesTopologiesAndRankersNeverAskWhichKindTheyServe() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.mutarank.streams..", "..engine.bundle..", "..engine.rank..", "..engine.kind..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..engine.node..",
            "..engine.gnn..",
            "..engine.table..",
            "..engine.deep..",
            "..engine.image..",
            "..engine.text..",
            "..engine.sequence..",
            "ai.djl..")
        .check(CLASSES);
  }

  /** {@code Bundle.graph} and {@code Selection} were released with a graph in their signatures. */
  @Test
  void onlyReleasedSignaturesNameTheGraph() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.mutarank.streams..", "..engine.bundle..", "..engine.rank..", "..engine.kind..")
        .and()
        .doNotBelongToAnyOf(Bundle.class, Selection.class, KindProvider.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..engine.graph..")
        .check(CLASSES);
  }

  /** DJL's own reads leak on a GPU; {@code HostCopy} says how. */
  @Test
  void arraysAreReadOnlyThroughHostCopy() {
    noClasses()
        .should()
        .callMethodWhere(
            target(owner(assignableTo(NDArray.class)))
                .and(
                    target(
                        nameMatching(
                            "to\\w*Array|toByteBuffer|get(Float|Double|Long|Int|Boolean)"))))
        .check(CLASSES);
  }

  @Test
  void theCommandsPackagesHaveNoCycle() {
    slices().matching("dev.mutarank.app.internal.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void everyPackageSaysItsJob() throws IOException {
    Path root = Path.of(System.getProperty("mutarank.root"));
    for (String module :
        List.of(
            "schemas",
            "engine",
            "papers",
            "streams",
            "connectors",
            "app",
            "relations",
            "benchmarks")) {
      try (Stream<Path> files = Files.walk(root.resolve(module).resolve("src/main/java"))) {
        assertThat(files.filter(Files::isRegularFile))
            .isNotEmpty()
            .allSatisfy(file -> assertThat(file.resolveSibling("package-info.java")).exists());
      }
    }
  }

  @Test
  void theEnginesPackagesHaveNoCycle() {
    slices().matching("dev.mutarank.engine.(*)..").should().beFreeOfCycles().check(CLASSES);
  }
}
