package dev.mutarank.engine.kind;

import java.util.BitSet;
import java.util.List;

/**
 * What a kind gives for each input.
 *
 * @param classes the model's classes, in the order of its outputs
 * @param groups the model first, then the rest
 */
public record Layout(List<String> classes, List<Group> groups) {

  /** The mutant families, in order of first appearance. */
  public List<String> families() {
    return groups.stream().filter(Group::hasMutants).map(Group::family).distinct().toList();
  }

  /** Whether it has the cross-fitted mutants that a pool needs. */
  public boolean isPooled() {
    return groups.stream().anyMatch(group -> group.role() == Group.Role.CROSS_FITTED);
  }

  /** Whether one of its groups gives the feature of that name. */
  public boolean measures(String feature) {
    return groups.stream()
        .anyMatch(
            group -> group.role() == Group.Role.MEASURES && group.subjects().contains(feature));
  }

  public int mutants() {
    return groups.stream().filter(Group::hasMutants).mapToInt(Group::size).sum();
  }

  /** The kill bits that belong to a family. */
  public BitSet bitsOf(String family) {
    BitSet bits = new BitSet();
    int start = 0;
    for (Group group : groups) {
      if (group.hasMutants()) {
        bits.set(start, start + group.size(), group.family().equals(family));
        start += group.size();
      }
    }
    return bits;
  }

  /** Whether {@code outcome} is of this layout, has the right sizes and holds only numbers. */
  public boolean fits(Outcome outcome) {
    for (Group group : groups) {
      if (group.name().equals(outcome.group())) {
        return hasSizes(outcome, group) && holdsNumbers(outcome);
      }
    }
    return false;
  }

  private boolean hasSizes(Outcome outcome, Group group) {
    int votes = outcome.votes().length;
    return outcome.values().length == group.valueCount(classes.size())
        && (group.role() == Group.Role.MODEL
            ? votes <= 1
            : votes == (group.hasMutants() ? group.size() : 0));
  }

  private boolean holdsNumbers(Outcome outcome) {
    boolean sound = true;
    for (int vote : outcome.votes()) {
      sound &= vote >= 0 && vote < classes.size();
    }
    for (float value : outcome.values()) {
      sound &= Float.isFinite(value);
    }
    return sound;
  }
}
