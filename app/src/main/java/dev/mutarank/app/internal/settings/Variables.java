package dev.mutarank.app.internal.settings;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings in the environment. */
final class Variables {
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
            .filter(one -> one.getKey().startsWith(Setting.VARIABLES) && !one.getValue().isBlank())
            .filter(one -> !OWN.matcher(one.getKey()).matches())
            .filter(one -> !INJECTED.matcher(one.getKey() + "=" + one.getValue()).matches())
            .map(
                one ->
                    new Setting(Setting.flagOf(one.getKey()), one.getValue().strip(), one.getKey()))
            .toList();
  }

  /** The values of a flag that may repeat. The name of a file that exists keeps its commas. */
  static List<Setting> split(Setting setting) {
    return new File(setting.value()).exists()
        ? List.of(setting)
        : Stream.of(setting.value().split("[,\\n]"))
            .map(String::strip)
            .filter(value -> !value.isEmpty())
            .map(setting::with)
            .toList();
  }
}
