package dev.mutarank.app.internal.options;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a deployment is. */
public final class KafkaOptions {
  public static final String DEFAULT_PREFIX = "mutarank";
  public static final int DEFAULT_PORT = 9092;
  private static final String SERVERS = "bootstrap.servers";

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOSTS",
      description = "Kafka's brokers. Default: the embedded broker of 'run', at 127.0.0.1:9092.")
  private @Nullable String servers;

  @Option(
      names = "--prefix",
      paramLabel = "NAME",
      description = "Starts every topic and group name. Default: mutarank.")
  private @Nullable String prefix;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Kafka client settings, such as SASL and TLS, as a properties file.")
  private @Nullable Path config;

  /** It is read before the flags are parsed, since it gives their defaults. */
  @SuppressWarnings("unused")
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "Settings, as lines of flag = value. MUTARANK_<FLAG> variables beat them, and flags beat both.")
  private @Nullable Path settingsFile;

  public boolean namesPrefix() {
    return prefix != null;
  }

  public boolean namesServers() {
    return servers != null || settings().containsKey(SERVERS);
  }

  public Deployment deployment() {
    Map<String, String> settings = settings();
    return new Deployment(
        servers != null ? servers : settings.getOrDefault(SERVERS, "127.0.0.1:" + DEFAULT_PORT),
        prefix != null ? prefix : DEFAULT_PREFIX,
        settings);
  }

  private Map<String, String> settings() {
    if (config == null) {
      return Map.of();
    }
    try {
      Properties properties = new Properties();
      properties.load(new StringReader(Files.readString(config).replace("\uFEFF", "")));
      return properties.stringPropertyNames().stream()
          .collect(Collectors.toMap(name -> name, name -> properties.getProperty(name).strip()));
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new BadInputException(
          config
              + " is not a UTF-8 properties file; write one key=value a line, with backslashes doubled",
          e);
    } catch (IOException e) {
      throw BadInputException.cannot("read", config, e);
    }
  }
}
