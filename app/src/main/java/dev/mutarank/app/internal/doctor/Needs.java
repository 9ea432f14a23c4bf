package dev.mutarank.app.internal.doctor;

import dev.mutarank.engine.picture.Picture;
import dev.mutarank.engine.picture.PictureCodec;
import dev.mutarank.engine.rank.Xgboost;
import dev.mutarank.engine.runtime.Ort;
import dev.mutarank.engine.tensor.Compute;
import dev.mutarank.engine.tensor.Tensor;
import dev.mutarank.engine.text.Encoder;
import dev.mutarank.papers.LightGbm;
import dev.mutarank.streams.kafka.Deployment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.apache.kafka.clients.admin.Admin;

/** What {@code doctor} tries. Each library is loaded and used as the commands would. */
final class Needs {
  private static final long UNPACKED_BYTES = 300L << 20;
  private static final String TEMPORARY =
      "give it a temporary folder that is not mounted noexec, with JAVA_OPTS=-Djava.io.tmpdir=DIR";
  private static final String SYSTEM =
      "it needs glibc and libstdc++ on Linux, so not Alpine, or the Visual C++ Redistributable on Windows; and "
          + TEMPORARY;

  private Needs() {}

  static List<Need> ofMachine() {
    return List.of(
        new Need(
            "Temporary",
            "unpacking native libraries",
            false,
            "free some space there, or " + TEMPORARY,
            Needs::temporaryFolder),
        new Need(
            "PyTorch",
            "graphs, images, texts and sequences",
            false,
            "use this platform's archive, and leave 430 MB free in ~/.djl.ai or DJL_CACHE_DIR; Intel Macs and Alpine have no build",
            Needs::multiply),
        new Need(
            "XGBoost",
            "tables, and rankers that learn",
            false,
            Xgboost.HOW_TO_INSTALL + "; and " + TEMPORARY,
            Needs::xgboost),
        new Need(
            "ONNX Runtime",
            "ONNX models and texts",
            false,
            SYSTEM,
            () -> Ort.environment().getVersion()),
        new Need("Tokenizers", "texts", false, SYSTEM, Needs::encoder),
        new Need(
            "Image readers",
            "images",
            false,
            "use a JDK that has the module java.desktop, and on Debian install liblcms2-2 and libjpeg62-turbo",
            Needs::images),
        new Need(
            "RocksDB",
            "the topology role",
            false,
            SYSTEM,
            () -> {
              org.rocksdb.RocksDB.loadLibrary();
              return String.valueOf(org.rocksdb.RocksDB.rocksdbVersion());
            }),
        new Need(
            "LightGBM",
            "the noderank methods",
            true,
            "use an x86-64 processor with the OpenMP library, or another method",
            Needs::lightGbm));
  }

  static Need ofKafka(Deployment deployment) {
    return new Need(
        "Kafka",
        "the live queue",
        false,
        "check --bootstrap-servers and --kafka-config",
        () -> {
          try (Admin admin = deployment.admin()) {
            return "%s, a cluster of %d"
                .formatted(
                    deployment.servers(), deployment.await(admin.describeCluster().nodes()).size());
          }
        });
  }

  private static String temporaryFolder() throws IOException {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    if (!Files.isWritable(folder) || Files.getFileStore(folder).getUsableSpace() < UNPACKED_BYTES) {
      throw new IOException(folder + " cannot be written, or has less than 300 MB free");
    }
    return folder.toString();
  }

  private static String multiply() {
    try (Compute compute = new Compute("cpu")) {
      Tensor.of(compute.scalar(2).mul(compute.scalar(3)));
      return compute.manager().getEngine().getVersion() + " on " + compute.deviceName();
    }
  }

  private static String xgboost() throws XGBoostError {
    new DMatrix(new float[1], 1, 1, Float.NaN).dispose();
    return "loads";
  }

  private static String encoder() {
    try (Compute compute = new Compute("cpu")) {
      return "the encoder gives "
          + new Encoder(compute).embedStart("doctor", 1).length
          + " numbers";
    }
  }

  private static String images() {
    Picture dot = new Picture(1, 1, 1, new float[1]);
    Stream.of("png", "jpeg")
        .forEach(format -> PictureCodec.decode(PictureCodec.encode(dot, format)));
    return "PNG and JPEG";
  }

  private static String lightGbm() {
    LightGbm.load();
    return "loads";
  }
}
