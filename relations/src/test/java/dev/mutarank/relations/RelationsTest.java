package dev.mutarank.relations;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelationsTest {
  @TempDir static Path classes;

  private record Run(int code, String out, String err) {}

  @BeforeAll
  static void compile() throws IOException {
    Path source =
        Files.writeString(
            classes.resolve("Features.java"),
            """
        public class Features {
          public static double total(double[] x) { double s = 0; for (int i = 0; i < x.length; i++) s += x[i]; return s; }
          public static double faulty(double[] x) { double s = 0; for (int i = 1; i < x.length; i++) s += x[i]; return s; }
          public double passing(double[] x) { return total(x); }
          public static int failing(int[] x) { return x[99]; }
          static double hidden(double[] x) { return 0; }
        }
        """);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "--release", "17", source.toString()))
        .isZero();
  }

  private static Run run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    return new Run(
        Relations.execute(new PrintWriter(out, true), new PrintWriter(err, true), arguments),
        out.toString(),
        err.toString());
  }

  @Test
  void aGraphHasTheLoopAndItsDataAndFollowsACall() {
    Jar jar = new Jar(classes);
    assertThat(jar.functions())
        .map(NumericFunction::name)
        .containsExactly(
            "Features.failing(int[])",
            "Features.faulty(double[])",
            "Features.passing(double[])",
            "Features.total(double[])");
    CodeGraph graph = GraphBuilder.of(jar.functions().get(3), jar);
    Function<List<Integer>, String> words =
        edge -> graph.labels().get(edge.get(0)) + " " + graph.labels().get(edge.get(1));
    assertThat(graph.flow())
        .map(words)
        .contains(
            "start assign", "step length", "if.less return", "if.less element", "return exit");
    assertThat(graph.data())
        .map(words)
        .contains("element add", "step element", "assign add", "assign return")
        .doesNotContain("step add");
    assertThat(GraphBuilder.of(jar.functions().get(2), jar).labels())
        .containsAll(graph.labels())
        .doesNotContain("call");
  }

  @Test
  void anOffByOneBreaksTheRelationThatItsCodeSuggests() {
    Run check = run("check", classes.toString());
    assertThat(check.code()).isEqualTo(1);
    assertThat(check.out())
        .containsPattern(
            "faulty\\S*\\s+permutative: BROKEN. f\\(\\[\\d+, \\d+]\\) = \\d+, but shuffled")
        .containsPattern("total\\S*\\s+permutative: held in 300 trials");
  }

  @Test
  void aSumKeepsAllSixAndAFunctionThatThrowsIsNotTested() throws Exception {
    List<NumericFunction> functions = new Jar(classes).functions();
    try (Checker checker = new Checker(List.of(classes), 0)) {
      assertThat(checker.check(functions.get(2), EnumSet.allOf(Relation.class)).values())
          .hasSize(6)
          .containsOnly(new Checker.Finding.Held(Checker.TRIALS));
      assertThat(checker.check(functions.get(0), Set.of(Relation.ADDITIVE)))
          .containsEntry(
              Relation.ADDITIVE,
              new Checker.Finding.Untested("it throws ArrayIndexOutOfBoundsException"));
    }
  }

  @Test
  void aFileThatIsNoJarGetsOneLine() {
    Run predict = run("predict", classes.resolve("Features.java").toString());
    assertThat(predict.code()).isEqualTo(2);
    assertThat(predict.err().lines())
        .singleElement()
        .asString()
        .contains("Features.java is no jar");
  }
}
