package dev.mutarank.benchmarks;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
        .mayNotAccessAnyLayer()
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
  void topologiesAndRankersNeverAskWhichKindTheyServe() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.mutarank.streams..", "dev.mutarank.engine.rank..", "dev.mutarank.engine.kind..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..engine.node..", "..engine.graph..", "..engine.gnn..", "ai.djl..")
        .check(CLASSES);
  }

  @Test
  void theEnginesPackagesHaveNoCycle() {
    slices().matching("dev.mutarank.engine.(*)..").should().beFreeOfCycles().check(CLASSES);
  }
}
