package dev.mutarank.engine.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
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
    List<FeatureRow> features = new ArrayList<>();
    for (int node = 0; node < ids.size(); node++) {
      int[] columns = readInts(in);
      float[] values = new float[columns.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = in.readFloat();
      }
      features.add(new FeatureRow(columns, values));
    }
    IntArrayList from = new IntArrayList();
    IntArrayList to = new IntArrayList();
    for (int node = 0; node < ids.size(); node++) {
      to.addElements(to.size(), readInts(in));
      to.addAll(Collections.nCopies(in.readInt(), node));
      from.addAll(Collections.nCopies(to.size() - from.size(), node));
    }
    return new Graph(
        new Nodes(ids, featureNames, features),
        new Edges(ids.size(), from.toIntArray(), to.toIntArray()));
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
    int[] values = new int[in.readInt()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readInt();
    }
    return values;
  }
}
