package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.fixtures.SampleGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole pipeline against a real broker whose only listener for clients needs TLS and SASL. */
@Tag("slow")
class SecureBrokerTest {
  private static final String SECRET = "open-sesame";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static SampleGraph graph;

  @BeforeAll
  static void start() throws Exception {
    graph = SampleGraph.write(folder.resolve("graph"));
    certify("broker");
    certify("stranger");
    broker =
        EmbeddedBroker.start(
            folder.resolve("data"),
            0,
            Map.of(
                "listener.security.protocol.map",
                "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "sasl.mechanism.inter.broker.protocol",
                "PLAIN",
                "listener.name.clients.plain.sasl.jaas.config",
                LOGIN + "username=\"team\" password=\"%s\" user_team=\"%1$s\";".formatted(SECRET),
                "ssl.keystore.location",
                store("broker"),
                "ssl.keystore.password",
                SECRET,
                "ssl.truststore.location",
                store("broker"),
                "ssl.truststore.password",
                SECRET));
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void inputsAndLabelsPassAndNoSecretIsLogged() throws IOException {
    Path settings = settings("broker", SECRET);
    Path state = folder.resolve("state");
    try (Server server =
        Server.start(
            graph.prepare(0),
            state,
            "--bootstrap-servers",
            broker.address(),
            "--kafka-config",
            settings)) {
      server.client("send", "--inputs", graph.folder(), "--kafka-config", settings);
      server.client(
          "send",
          "--labels",
          SampleGraph.writeLabels(folder.resolve("one.csv"), IntStream.of(SampleGraph.LABELED)),
          "--kafka-config",
          settings);
      server.client(
          "queue",
          "--wait",
          "2m",
          "--out",
          folder.resolve("queue.csv"),
          "--kafka-config",
          settings);
      assertThat(Cli.ranked(folder.resolve("queue.csv")))
          .hasSize(SampleGraph.NODES - SampleGraph.LABELED - 1);
      assertThat(
              server
                  .client("ranker", "list", "--kafka-config", settings, "--bundle", bundle())
                  .out())
          .contains("default");
    }
    assertThat(Files.readString(state.resolve("mutarank-0.log"))).doesNotContain(SECRET);
  }

  @Test
  void aWrongPasswordOrCertificateIsNamed() throws IOException {
    Cli wrong =
        Cli.run(
            "queue",
            "--bootstrap-servers",
            broker.address(),
            "--kafka-config",
            settings("broker", "a-guess"));
    wrong.assertFailed(3, "Invalid username or password", "--kafka-config");
    assertThat(wrong.err()).doesNotContain("a-guess");
    Cli.run(
            "queue",
            "--bootstrap-servers",
            broker.address(),
            "--kafka-config",
            settings("stranger", SECRET))
        .assertFailed(3, "SSL handshake failed", "--kafka-config");
  }

  private static Path bundle() throws IOException {
    try (Stream<Path> files = Files.list(graph.folder())) {
      return files.filter(file -> file.toString().endsWith(".bundle")).findFirst().orElseThrow();
    }
  }

  private static Path settings(String trusted, String password) throws IOException {
    return Files.write(
        Files.createTempFile(folder, "client", ".properties"),
        List.of(
            "security.protocol=SASL_SSL",
            "sasl.mechanism=PLAIN",
            "sasl.jaas.config=" + LOGIN + "username=\"team\" password=\"" + password + "\";",
            "ssl.truststore.location=" + store(trusted),
            "ssl.truststore.password=" + SECRET));
  }

  private static String store(String name) {
    return folder.resolve(name + ".p12").toString().replace('\\', '/');
  }

  private static void certify(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-dname",
                    "CN=" + name,
                    "-ext",
                    "SAN=ip:127.0.0.1",
                    "-keystore",
                    store(name),
                    "-storepass",
                    SECRET)
                .start()
                .waitFor())
        .isZero();
  }
}
