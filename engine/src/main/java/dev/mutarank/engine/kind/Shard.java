package dev.mutarank.engine.kind;

import java.util.List;
import java.util.stream.IntStream;

/** Part {@code index} of {@code count} parts into which a layout's groups are dealt. */
public record Shard(int index, int count) {
  public static final Shard ALL = new Shard(0, 1);

  public List<Group> groups(Layout layout) {
    return IntStream.range(0, layout.groups().size())
        .filter(group -> group % count == index)
        .mapToObj(layout.groups()::get)
        .toList();
  }
}
