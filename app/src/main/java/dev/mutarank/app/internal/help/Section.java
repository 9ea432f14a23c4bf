package dev.mutarank.app.internal.help;

import java.util.List;
import java.util.Map;

/** Commands or flags that the help lists together, in this order. */
record Section(String heading, List<String> names) {
  static final List<Section> COMMANDS =
      List.of(
          new Section("Start here", "demo scan doctor"),
          new Section("Rank files", "prepare rank evaluate select"),
          new Section("Get answers from labels", "quality compare slices check-labels"),
          new Section("Keep a live queue on Kafka", "run send queue status"),
          new Section("Look after a pipeline", "ranker export forget dead-letters topics bridge"));

  /** The few flags that most uses of a command need. A command with few flags has no entry. */
  static final Map<String, Section> EVERYDAY =
      Map.ofEntries(
          everyday("scan", "--data --inputs --predictions --model --labels --out --report"),
          everyday("prepare", "--data --predictions --model --labels --check --out --dry-run"),
          everyday("rank", "--bundle --inputs --predictions --labels --out --report"),
          everyday("evaluate", "--bundle --inputs --predictions --labels --report"),
          everyday("select", "--bundle --inputs --predictions --goal --budget --out"),
          everyday("quality", "--predictions --labels --draw --out --audits --report"),
          everyday("compare", "--predictions --challenger --labels --budget --out --report"),
          everyday("slices", "--bundle --inputs --predictions --labels --out --report"),
          everyday("check-labels", "--data --labels --out --report"),
          everyday("run", "--bundle --bootstrap-servers --state-dir --port --config"),
          everyday("send", "--inputs --predictions --labels --model-version"),
          everyday("queue", "--top --out --lane --audits"));

  /** Where a command's other flags go. Those that are named nowhere come before these. */
  static final List<Section> TOPICS =
      List.of(
          new Section(
              "The model and its answers",
              "--classes --threshold --costs --positive-class --task --tolerance --trust-answers --model-output --held-out --reference --check"),
          new Section(
              "Tables",
              "--id-column --label-column --ignore-columns --carry-columns --column --time-field --skip-bad-rows --missing --relations"),
          new Section(
              "Kafka",
              "--bootstrap-servers --prefix --kafka-config --config --wait --broker-port --partitions --shards --no-create-topics"),
          new Section(
              "The console",
              "--host --tokens --display-columns --display-file --pictures --guidelines --second-opinions"),
          new Section(
              "Queue limits and audits",
              "--max-pending --max-age --replay-horizon --label-horizon --audit-share --label-share --quality-window"),
          new Section(
              "KServe and Label Studio",
              "--kserve --kserve-output --kserve-columns --label-studio --label-studio-project --label-studio-backlog"),
          new Section("Graphs", "--edges --undirected --graph --activation --layers --set"),
          new Section(
              "Texts and sequences", "--text-column --tokenizer --readout --coverage-threshold"),
          new Section(
              "Images",
              "--file-ids --image-size --channels --crop --white --mean --std --detector"),
          new Section(
              "The papers' methods", "--recipe --kill --kill-runs --kill-effect --kill-epochs"));

  private Section(String heading, String names) {
    this(heading, List.of(names.split(" ", -1)));
  }

  private static Map.Entry<String, Section> everyday(String command, String flags) {
    return Map.entry(command, new Section("Everyday options", flags));
  }
}
