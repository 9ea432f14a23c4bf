package dev.mutarank.streams.topology;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleTable;
import dev.mutarank.engine.rank.Methods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class the sample table's bundle and rows, and each test a rig to start. */
abstract class SampleRows {
  @TempDir static Path files;
  static Bundle bundle;
  private static List<String> lines;
  @TempDir Path state;
  Rig rig;

  @BeforeAll
  static void prepare() throws IOException {
    bundle =
        SampleTable.prepare(
            "logistic.onnx", "label", Methods.DEFAULT, files.resolve("rows.bundle"));
    lines = Files.readAllLines(SampleTable.ROWS);
  }

  @AfterAll
  static void closeBundle() {
    if (bundle != null) {
      bundle.close();
    }
  }

  @AfterEach
  void closeRig() {
    if (rig != null) {
      rig.close();
    }
  }

  void start(int shards) {
    rig = new Rig(bundle, state, shards, 1000);
  }

  void send(int id, ObjectNode fields) {
    rig.send(String.valueOf(id), fields);
  }

  /** The features of one row of the sample table, with its numbers as JSON numbers. */
  static ObjectNode row(int id) {
    String[] cells = lines.get(id + 1).split(",", -1);
    return Json.object(
        "{\"age\":%s,\"job\":\"%s\",\"balance\":%s,\"loan rate\":%s,\"town\":\"%s\"}"
            .formatted(cells[1], cells[2], cells[3], cells[4], cells[5]),
        "the row");
  }
}
