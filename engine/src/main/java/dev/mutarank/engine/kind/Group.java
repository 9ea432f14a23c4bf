package dev.mutarank.engine.kind;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/**
 * Things that run together on an input: the model, a stack of mutants, or signals from labels.
 *
 * @param family the mutant family that it counts toward, such as "structure"
 * @param size how many mutants or signals it has
 * @param subjects the parts of an input that its mutants or values are about, if they have names
 */
public record Group(
    String name,
    Role role,
    String family,
    int size,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> subjects) {
  /** The family of every mutant that is another model, not another input. */
  public static final String MODEL_FAMILY = "model";

  /** How far an input is from the labeled ones, over the limit of the familiar. */
  public static final Group STRANGENESS = measures("strangeness", List.of("strangeness"));

  public static Group measures(String name, List<String> features) {
    return new Group(name, Role.MEASURES, "", features.size(), features);
  }

  public Group(String name, Role role, String family, int size) {
    this(name, role, family, size, List.of());
  }

  /** What a group's {@link Outcome} holds. */
  public enum Role {
    /**
     * The model itself: its log-probabilities, and as a vote its answer, unless that is the top
     * class.
     */
    MODEL,
    /** Mutants: the class that each predicts. */
    MUTANTS,
    /** Mutants of which number k never saw fold k of the labels: classes and log-probabilities. */
    CROSS_FITTED,
    /** Per signal, the support for each class from labels other than the input's own. */
    CONTEXT,
    /** One number per subject, which rankers get as it is. */
    ATTRIBUTES,
    /**
     * One number: n where subject n, counted from 1, has a value never seen; -n where it has none;
     * else 0.
     */
    FLAG,
    /** One number per subject, which becomes the feature of that name. */
    MEASURES,
    /** Per declared relation, how badly it is broken; and as a vote, 1 if it is and else 0. */
    RELATIONS
  }

  public boolean hasMutants() {
    return role == Role.MUTANTS || role == Role.CROSS_FITTED || role == Role.RELATIONS;
  }

  /**
   * Whether one of its mutants is killed by giving that vote, where the model gave {@code answer}.
   */
  public boolean kills(int vote, int answer) {
    return role == Role.RELATIONS ? vote == 1 : vote != answer;
  }

  /** How many values its outcome holds. */
  int valueCount(int classes) {
    return switch (role) {
      case MUTANTS -> 0;
      case ATTRIBUTES, FLAG, MEASURES, RELATIONS -> size;
      case MODEL, CROSS_FITTED, CONTEXT -> size * classes;
    };
  }
}
