package dev.mutarank.engine.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Nodes and the edges between them. */
public record Graph(Nodes nodes, Edges edges) {

  /** Writes the form that bundles hold. */
  public void write(OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    writeTexts(nodes.ids(), out);
    writeTexts(nodes.featureNames(), out);
    for (FeatureRow row : nodes.features()) {
      writeInts(row.columns(), out);
      for (float value : row.values()) {
        out.writeFloat(value);
      }
    }
    for (int node = 0; node < nodes.count(); node++) {
      writeInts(edges.targets(node), out);
      out.writeInt(edges.loops(node));
    }
  }

  /** What a stored graph's nodes and features are called. */
  public record Names(List<String> ids, List<String> features) {}

  /** Reads no more than the start of what {@link #write} wrote. */
  public static Names readNames(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    return new Names(readTexts(in), readTexts(in));
  }

  public static Graph read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    List<String> ids = readTexts(in);
    List<String> featureNames = readTexts(in);
    List<FeatureRow> features = readFeatures(in, ids.size());
    int[][] targets = new int[ids.size()][];
    int[] loops = new int[ids.size()];
    for (int node = 0; node < ids.size(); node++) {
      targets[node] = readInts(in);
      loops[node] = in.readInt();
    }
    return new Graph(new Nodes(ids, featureNames, features), Edges.leaving(targets, loops));
  }

  /** Rows with the same columns as the one before share them, as all of a dense table's do. */
  private static List<FeatureRow> readFeatures(DataInputStream in, int nodes) throws IOException {
    List<FeatureRow> features = new ArrayList<>();
    int[] columns = {};
    for (int node = 0; node < nodes; node++) {
      int[] own = readInts(in);
      columns = Arrays.equals(own, columns) ? columns : own;
      float[] values = new float[columns.length];
      readWords(in, values.length).asFloatBuffer().get(values);
      features.add(new FeatureRow(columns, values));
    }
    return features;
  }

  private static void writeTexts(List<String> texts, DataOutputStream out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static List<String> readTexts(DataInputStream in) throws IOException {
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(new String(in.readNBytes(in.readInt()), UTF_8));
    }
    return texts;
  }

  private static void writeInts(int[] values, DataOutputStream out) throws IOException {
    out.writeInt(values.length);
    for (int value : values) {
      out.writeInt(value);
    }
  }

  private static int[] readInts(DataInputStream in) throws IOException {
    IntBuffer words = readWords(in, in.readInt()).asIntBuffer();
    int[] values = new int[words.remaining()];
    words.get(values);
    return values;
  }

  private static ByteBuffer readWords(DataInputStream in, int count) throws IOException {
    int length = Math.multiplyExact(count, Integer.BYTES);
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes);
  }
}
