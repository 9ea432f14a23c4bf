package dev.mutarank.app.demo;

import dev.mutarank.engine.graph.Edges;
import dev.mutarank.engine.graph.FeatureRow;
import dev.mutarank.engine.graph.Graph;
import dev.mutarank.engine.graph.Nodes;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The running JDK's classes as a graph: references are edges, and words in member names are
 * features.
 *
 * @param areas each class's area, such as networking
 */
record JdkGraph(Graph graph, Map<String, String> areas) {
  private static final int VOCABULARY = 1000;

  /** A class that more than this many others name, such as String, says nothing of their area. */
  private static final int MOST_REFERRERS = 60;

  /** The first area whose pattern is found in a class's package wins. */
  private static final List<Map.Entry<String, Pattern>> AREAS =
      List.of(
          area("xml", "xml|org\\.w3c|com\\.sun\\.org\\.apache"),
          area("security", "security|crypto|ssl|jgss"),
          area("management", "management|jmx"),
          area("naming", "naming|jndi"),
          area("networking", "\\.net|\\.rmi"),
          area("sound", "sound"),
          area("swing", "swing"),
          area("graphics", "awt|java2d|font|imageio|print"),
          area("sql", "sql|rowset"),
          area("time-and-text", "\\.time|\\.text|locale|calendar|regex"),
          area("io", "\\.io|\\.nio|\\.zip|\\.jar"),
          area("collections", "^java\\.util"),
          area("language", "^java\\.lang|reflect|invoke"));

  static JdkGraph read() throws IOException {
    List<JdkClass> classes = readClasses();
    List<String> vocabulary = commonWords(classes);
    Nodes nodes =
        new Nodes(
            classes.stream().map(JdkClass::name).toList(),
            vocabulary,
            classes.stream().map(type -> features(type, vocabulary)).toList());
    Map<String, String> areas = new LinkedHashMap<>();
    classes.forEach(type -> areas.put(type.name(), areaOf(type.name()).orElseThrow()));
    return new JdkGraph(new Graph(nodes, references(classes, nodes)), areas);
  }

  private static List<JdkClass> readClasses() throws IOException {
    Map<String, JdkClass> classes = new TreeMap<>();
    try (Stream<Path> files =
        Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
      for (Path file : files.filter(JdkGraph::isTopLevelPlatformClass).toList()) {
        JdkClass type = JdkClass.read(Files.readAllBytes(file));
        if (areaOf(type.name()).isPresent()) {
          classes.put(type.name(), type);
        }
      }
    }
    return List.copyOf(classes.values());
  }

  private static boolean isTopLevelPlatformClass(Path file) {
    String path = file.toString();
    return path.startsWith("/modules/java.")
        && path.endsWith(".class")
        && !path.contains("$")
        && !path.contains("-info");
  }

  private static Optional<String> areaOf(String className) {
    String inPackage = className.substring(0, className.lastIndexOf('.'));
    return AREAS.stream()
        .filter(area -> area.getValue().matcher(inPackage).find())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static List<String> commonWords(List<JdkClass> classes) {
    Map<String, Long> counts =
        classes.stream()
            .flatMap(type -> type.words().stream())
            .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(VOCABULARY)
        .map(word -> "has_" + word.getKey())
        .toList();
  }

  private static FeatureRow features(JdkClass type, List<String> vocabulary) {
    Set<String> present =
        type.words().stream().map(word -> "has_" + word).collect(Collectors.toSet());
    float[] row = new float[vocabulary.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = present.contains(vocabulary.get(i)) ? 1 : 0;
    }
    return FeatureRow.of(row);
  }

  private static Edges references(List<JdkClass> classes, Nodes nodes) {
    Edges all =
        Edges.collect(
            nodes.count(),
            visitor ->
                classes.forEach(
                    type ->
                        type.references().stream()
                            .mapToInt(nodes::number)
                            .filter(target -> target >= 0)
                            .forEach(target -> visitor.edge(nodes.number(type.name()), target))));
    return Edges.collect(
            nodes.count(),
            visitor ->
                all.forEach(
                    (from, to) -> {
                      if (from != to && all.sources(to).length <= MOST_REFERRERS) {
                        visitor.edge(from, to);
                      }
                    }))
        .undirected();
  }

  private static Map.Entry<String, Pattern> area(String name, String packages) {
    return Map.entry(name, Pattern.compile(packages));
  }
}
