package dev.mutarank.streams.topology;

import dev.mutarank.engine.bundle.Bundle;
import dev.mutarank.engine.fixtures.SampleGraph;
import dev.mutarank.streams.AuditSettings;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class the sample graph's bundle, and each test a rig to start. */
abstract class SampleBundle {
  static final String A = SampleGraph.id(300);
  static final String B = SampleGraph.id(301);
  static final AuditSettings NO_AUDITS = new AuditSettings(0, 0, Rig.DAY);

  @TempDir static Path files;
  static Bundle bundle;
  @TempDir Path state;
  Rig rig;

  @BeforeAll
  static void prepare() {
    bundle = Bundle.open(SampleGraph.write(files).prepare(0));
  }

  @AfterAll
  static void closeBundle() {
    bundle.close();
  }

  @AfterEach
  void closeRig() {
    if (rig != null) {
      rig.close();
    }
  }

  void sendUnlabeled() {
    IntStream.range(SampleGraph.LABELED, SampleGraph.NODES)
        .mapToObj(SampleGraph::id)
        .forEach(rig::send);
    rig.work();
  }
}
