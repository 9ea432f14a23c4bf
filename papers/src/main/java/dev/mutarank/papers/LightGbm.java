package dev.mutarank.papers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_float;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_int;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_long_long;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_p_void;
import com.microsoft.ml.lightgbm.SWIGTYPE_p_void;
import com.microsoft.ml.lightgbm.lightgbmlib;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.engine.rank.Rows;
import dev.mutarank.engine.rank.Trees;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;

/**
 * Fits LightGBM's binary classifier through its C API, and hands its trees over as plain arrays.
 */
public final class LightGbm implements AutoCloseable {
  private static final String SETTINGS =
      "objective=binary verbosity=-1 num_threads=1 deterministic=true force_col_wise=true";
  private static final int FLOAT32 = 0;
  private static final long FIRST_BUFFER = 1 << 20;

  private static boolean loaded;

  /** Frees native memory, last in, first out. */
  private final Deque<Runnable> cleanups = new ArrayDeque<>();

  private LightGbm() {}

  /** Unpacks and loads the native libraries, which the jar does not do by itself. */
  public static synchronized void load() {
    if (loaded) {
      return;
    }
    String os = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String folder = os.contains("mac") ? "osx" : os.contains("windows") ? "windows" : "linux";
    String ending = os.contains("mac") ? ".dylib" : os.contains("windows") ? ".dll" : ".so";
    try {
      Path unpacked = Files.createTempDirectory("lightgbm");
      unpacked.toFile().deleteOnExit();
      for (String name : List.of("lib_lightgbm" + ending, "lib_lightgbm_swig" + ending)) {
        try (InputStream in =
            requireNonNull(lightgbmlib.class.getResourceAsStream(folder + "/x86_64/" + name))) {
          unpacked.resolve(name).toFile().deleteOnExit();
          Files.copy(in, unpacked.resolve(name));
        }
        System.load(unpacked.resolve(name).toString());
      }
      loaded = true;
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new BadInputException(
          "LightGBM did not load; it needs an x86-64 processor and the OpenMP library, so install that or use another method",
          e);
    }
  }

  /** Trees whose sum is the log-odds of a row's target. */
  static Trees fit(Rows rows, int rounds) {
    load();
    try (LightGbm scope = new LightGbm()) {
      JsonNode model = Json.parse(scope.train(rows, rounds).getBytes(UTF_8), JsonNode.class);
      return new Trees(
          model
              .path("tree_info")
              .valueStream()
              .map(tree -> export(tree.path("tree_structure")))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String train(Rows rows, int rounds) {
    SWIGTYPE_p_void cells = floats(rows.cells());
    SWIGTYPE_p_void data =
        create(
            handle ->
                lightgbmlib.LGBM_DatasetCreateFromMat(
                    cells, FLOAT32, rows.size(), rows.width(), 1, SETTINGS, null, handle),
            lightgbmlib::LGBM_DatasetFree);
    check(
        lightgbmlib.LGBM_DatasetSetField(
            data, "label", floats(rows.labels()), rows.size(), FLOAT32));
    SWIGTYPE_p_void booster =
        create(
            handle -> lightgbmlib.LGBM_BoosterCreate(data, SETTINGS, handle),
            lightgbmlib::LGBM_BoosterFree);
    SWIGTYPE_p_int finished = lightgbmlib.new_intp();
    cleanups.push(() -> lightgbmlib.delete_intp(finished));
    for (int round = 0; round < rounds; round++) {
      check(lightgbmlib.LGBM_BoosterUpdateOneIter(booster, finished));
    }
    SWIGTYPE_p_long_long length = lightgbmlib.new_int64_tp();
    cleanups.push(() -> lightgbmlib.delete_int64_tp(length));
    return lightgbmlib.LGBM_BoosterDumpModelSWIG(booster, 0, -1, 0, FIRST_BUFFER, length);
  }

  private SWIGTYPE_p_void create(
      ToIntFunction<SWIGTYPE_p_p_void> constructor, ToIntFunction<SWIGTYPE_p_void> destructor) {
    SWIGTYPE_p_p_void handle = lightgbmlib.voidpp_handle();
    cleanups.push(() -> lightgbmlib.delete_voidpp(handle));
    check(constructor.applyAsInt(handle));
    SWIGTYPE_p_void created = lightgbmlib.voidpp_value(handle);
    cleanups.push(() -> check(destructor.applyAsInt(created)));
    return created;
  }

  private SWIGTYPE_p_void floats(float[] values) {
    SWIGTYPE_p_float array = lightgbmlib.new_floatArray(values.length);
    cleanups.push(() -> lightgbmlib.delete_floatArray(array));
    for (int i = 0; i < values.length; i++) {
      lightgbmlib.floatArray_setitem(array, i, values[i]);
    }
    return lightgbmlib.float_to_voidp_ptr(array);
  }

  private static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("LightGBM failed: " + lightgbmlib.LGBM_GetLastError());
    }
  }

  /**
   * Numbers the nodes level by level. LightGBM goes left at or under its threshold, and we go under
   * ours.
   */
  private static Trees.Tree export(JsonNode root) {
    List<JsonNode> nodes = new ArrayList<>(List.of(root));
    IntArrayList feature = new IntArrayList();
    FloatArrayList value = new FloatArrayList();
    IntArrayList below = new IntArrayList();
    for (int i = 0; i < nodes.size(); i++) {
      JsonNode node = nodes.get(i);
      boolean leaf = node.has("leaf_value");
      feature.add(leaf ? -1 : node.path("split_feature").asInt());
      value.add(
          leaf
              ? node.path("leaf_value").floatValue()
              : Math.nextUp(node.path("threshold").floatValue()));
      below.add(nodes.size());
      if (!leaf) {
        nodes.addAll(List.of(node.path("left_child"), node.path("right_child")));
      }
    }
    return new Trees.Tree(
        feature.toIntArray(),
        value.toFloatArray(),
        below.toIntArray(),
        below.intStream().map(left -> left + 1).toArray());
  }

  @Override
  public void close() {
    cleanups.forEach(Runnable::run);
  }
}
