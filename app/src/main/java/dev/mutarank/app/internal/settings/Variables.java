package dev.mutarank.app.internal.settings;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings in the environment. */
final class Variables {
  private static final Pattern NAME = Pattern.compile(Setting.VARIABLES + "[A-Z0-9_]+");

  /** Those that mutarank and its launchers read for other ends. */
  private static final Pattern OWN =
      Pattern.compile("MUTARANK_(BUILD|CONFIG|DEBUG|MODEL_TOKEN|TEST_.*)");

  /** What Kubernetes and Docker links inject for a service whose name starts with mutarank. */
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\w*_SERVICE_(HOST|PORT)\\w*=.*|\\w*_PORT_\\d+_(TCP|UDP|SCTP)\\w*=.*|\\w*_PORT=(tcp|udp|sctp)://.*");

  private Variables() {}

  /** By name. An empty variable counts as unset. */
  static List<Setting> read(Map<String, String> environment) {
    return new TreeMap<>(environment)
        .entrySet().stream()
            .filter(one -> NAME.matcher(one.getKey()).matches() && !one.getValue().isBlank())
            .filter(one -> !OWN.matcher(one.getKey()).matches())
            .filter(one -> !INJECTED.matcher(one.getKey() + "=" + one.getValue()).matches())
            .map(
                one ->
                    new Setting(Setting.flagOf(one.getKey()), one.getValue().strip(), one.getKey()))
            .toList();
  }

  /**
   * The values of a flag that may repeat. Each line is one, and a comma ends one only before the
   * next model's {@code NAME=} in {@code --bundle}, or its {@code NAME:OPTION} in {@code --for},
   * with one of {@code flags}. The name of a file that exists keeps all its commas.
   */
  static Stream<Setting> split(Setting setting, Set<String> flags) {
    List<String> options = flags.stream().map(flag -> flag.substring(2)).toList();
    String between =
        switch (setting.flag()) {
          case "--bundle" -> "\\R|,(?=\\s*[\\w.-]+=)";
          case "--for" ->
              "\\R|,(?=\\s*[\\w.-]+:(--)?(" + String.join("|", options) + ")(?![\\w-]))";
          default -> "\\R";
        };
    return new File(setting.value()).exists()
        ? Stream.of(setting)
        : Stream.of(setting.value().split(between))
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .map(setting::with);
  }
}
