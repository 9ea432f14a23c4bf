package dev.mutarank.app.internal.doctor;

import dev.mutarank.app.internal.console.Terminal;
import dev.mutarank.app.internal.options.DeviceOption;
import dev.mutarank.app.internal.options.KafkaOptions;
import dev.mutarank.engine.internal.MissingLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description =
        "Check that this machine has what mutarank needs, and say how to add what it lacks.")
public final class DoctorCommand implements Callable<Integer> {
  private static final List<String> BEYOND_TABLES = List.of("PyTorch", "Tokenizers", "RocksDB");

  @Spec private CommandSpec spec;
  @Mixin private KafkaOptions kafka;
  @Mixin private DeviceOption device;

  @Override
  public Integer call() {
    Terminal terminal = new Terminal(spec);
    terminal.print(
        "Java %s on %s %s, with %d cores and a heap of up to %.1f GiB",
        System.getProperty("java.version"),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        Runtime.getRuntime().maxMemory() / (double) (1 << 30));
    List<Need> needs = new ArrayList<>(Needs.ofMachine());
    if (MissingLibrary.isTablesOnly()) {
      terminal.print("This tables-only build leaves out %s", String.join(", ", BEYOND_TABLES));
      needs.removeIf(need -> BEYOND_TABLES.contains(need.name()));
    } else {
      needs.addAll(GpuNeeds.of(device.name));
    }
    if (kafka.namesServers()) {
      needs.add(Needs.ofKafka(kafka.deployment()));
    }
    int missing = report(needs, terminal);
    terminal.print(
        missing == 0 ? "Nothing is missing." : "%d missing; what does not need them still works.",
        missing);
    return missing == 0 ? 0 : ExitCode.USAGE;
  }

  /** Returns how many are missing. */
  static int report(List<Need> needs, Terminal terminal) {
    int missing = 0;
    for (Need need : needs) {
      Need.Finding finding = need.examine();
      terminal.print(
          "%-8s %-14s %s",
          finding.met() ? "ok" : need.optional() ? "absent" : "MISSING",
          need.name(),
          finding.met() ? finding.detail() : "for " + need.use());
      if (finding.met()) {
        missing += report(need.next(), terminal);
      } else {
        terminal.print("%24scause: %s", "", finding.detail());
        terminal.print("%24sfix: %s", "", need.fix());
        missing += need.optional() ? 0 : 1;
      }
    }
    return missing;
  }
}
