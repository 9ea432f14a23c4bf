package dev.mutarank.engine.novelty;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How oddly an input's hidden activations lie among those of the class that the model gives it. */
public final class Surprise {
  /** The gap between the two nearest classes' Mahalanobis distances; a small one is suspect. */
  public static final String MUS = "surprise.mus";

  /** Likelihood-based surprise adequacy: minus the logarithm of that class's density. */
  public static final String LSA = "surprise.lsa";

  /**
   * Distance-based surprise adequacy: the way to that class, over the way from there to another.
   */
  public static final String DSA = "surprise.dsa";

  public static final List<String> NAMES = List.of(MUS, LSA, DSA);

  /** Dead neurons would leave a covariance without an inverse. */
  private static final double RIDGE = 1e-3;

  /** Stands for a class without landmarks. */
  private static final double UTMOST = 1e6;

  private final Landmarks landmarks;
  private final Nearest nearest;
  private final Mahalanobis mahalanobis;
  private final Map<Integer, int[]> members = new HashMap<>();
  private final Map<Integer, Density> densities = new HashMap<>();

  public Surprise(Landmarks landmarks, Nearest nearest) {
    this.landmarks = landmarks;
    this.nearest = nearest;
    mahalanobis = Mahalanobis.fit(landmarks.vectors(), landmarks.labels(), RIDGE);
    Vectors.byClass(landmarks.vectors(), landmarks.labels())
        .forEach(
            (label, vectors) -> {
              members.put(
                  label,
                  IntStream.range(0, landmarks.labels().length)
                      .filter(i -> landmarks.labels()[i] == label)
                      .toArray());
              densities.put(label, new Density(vectors, mahalanobis.whitening(), RIDGE));
            });
  }

  /** Per vector, the scores in the order of {@link #NAMES}. */
  public List<float[]> of(List<float[]> vectors, int[] answers, int[] tags) {
    int[] labels = landmarks.labels();
    List<Integer> own =
        nearest.first(
            vectors,
            i -> other -> labels[other] == answers[i] && landmarks.tags()[other] != tags[i]);
    List<float[]> anchors =
        own.stream().map(anchor -> landmarks.vectors().get(Math.max(0, anchor))).toList();
    List<Integer> foreign =
        nearest.first(
            anchors,
            i -> other -> labels[other] != answers[i] && landmarks.tags()[other] != tags[i]);
    return IntStream.range(0, vectors.size())
        .mapToObj(
            i -> {
              double dsa =
                  own.get(i) < 0 || foreign.get(i) < 0
                      ? UTMOST
                      : Math.sqrt(
                          Vectors.squaredDistance(vectors.get(i), anchors.get(i))
                              / Math.max(
                                  Float.MIN_NORMAL,
                                  Vectors.squaredDistance(
                                      anchors.get(i), landmarks.vectors().get(foreign.get(i)))));
              return new float[] {
                (float) mus(vectors.get(i)),
                (float) lsa(vectors.get(i), answers[i], tags[i]),
                (float) Math.min(UTMOST, dsa)
              };
            })
        .toList();
  }

  private double mus(float[] vector) {
    double[] distances = mahalanobis.distances(vector);
    return distances[Math.min(1, distances.length - 1)] - distances[0];
  }

  private double lsa(float[] vector, int answer, int tag) {
    Density density = densities.get(answer);
    int[] places = members.getOrDefault(answer, new int[0]);
    return density == null
        ? UTMOST
        : Math.min(
            UTMOST, density.surprise(vector, point -> landmarks.tags()[places[point]] == tag));
  }
}
