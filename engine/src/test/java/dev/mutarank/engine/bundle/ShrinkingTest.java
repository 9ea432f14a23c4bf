package dev.mutarank.engine.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.engine.EngineException;
import ai.djl.ndarray.types.Shape;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.ArchiveWriter;
import dev.mutarank.engine.kind.Group;
import dev.mutarank.engine.kind.Input;
import dev.mutarank.engine.kind.Kind;
import dev.mutarank.engine.kind.Layout;
import dev.mutarank.engine.kind.ModelUnavailableException;
import dev.mutarank.engine.kind.Outcome;
import dev.mutarank.engine.tensor.Compute;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ShrinkingTest {
  private static final Group MODEL = new Group("model", Group.Role.MODEL, "", 1);

  /** Asks PyTorch for more memory than any machine has, when a batch is too large. */
  private static final class Hungry implements Kind<Integer> {
    final List<Integer> tried = new ArrayList<>();
    int most;
    RuntimeException failure;

    Hungry(int most) {
      this.most = most;
    }

    @Override
    public String name() {
      return "hungry";
    }

    @Override
    public Layout layout() {
      return new Layout(List.of("a", "b"), List.of(MODEL));
    }

    @Override
    public Integer decode(Input input) {
      return Integer.valueOf(input.id());
    }

    @Override
    public List<Outcome> run(Group group, List<Integer> inputs) {
      tried.add(inputs.size());
      if (failure != null) {
        throw failure;
      }
      if (inputs.size() > most) {
        try (Compute compute = new Compute("cpu")) {
          compute.manager().zeros(new Shape(1L << 30, 1L << 30));
        }
      }
      return inputs.stream().map(input -> Outcome.of(group, new float[] {input, 0})).toList();
    }

    @Override
    public List<Input> unlabeled() {
      return List.of();
    }

    @Override
    public Set<String> labeledIds() {
      return Set.of();
    }

    @Override
    public void save(ArchiveWriter archive) {}
  }

  @Property(tries = 20, seed = "1")
  void everyInputIsAnsweredInOrderAndTheSizeThatFittedIsKept(
      @ForAll @IntRange(min = 1, max = 200) int count,
      @ForAll @IntRange(min = 1, max = 100) int most) {
    Hungry device = new Hungry(most);
    Kind<Integer> kind = new Shrinking<>(device);
    List<Integer> inputs = IntStream.range(0, count).boxed().toList();
    assertThat(kind.run(MODEL, inputs)).map(outcome -> (int) outcome.values()[0]).isEqualTo(inputs);
    device.tried.clear();
    kind.run(MODEL, inputs);
    assertThat(device.tried).allMatch(size -> size <= most);
  }

  @Test
  void aDeviceWithoutRoomForOneInputIsNamedAndMayRecover() {
    Hungry device = new Hungry(0);
    Kind<Integer> kind = new Shrinking<>(device);
    assertThatThrownBy(() -> kind.run(MODEL, List.of(1, 2, 3)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("cpu has too little free memory");
    device.most = 3;
    kind.run(MODEL, List.of(1, 2, 3));
    assertThat(device.tried).containsExactly(3, 1, 3);
  }

  @Test
  void cudaSaysItDifferentlyAndAUsersTextDoesNotCount() {
    RuntimeException cuda = new EngineException("CUDA out of memory. Tried to allocate 2.00 GiB");
    assertThat(Compute.isOutOfMemory(new BadInputException("the model fails", cuda))).isTrue();
    assertThat(Compute.isOutOfMemory(new BadInputException("'out of memory' is no number")))
        .isFalse();
  }

  @Test
  void aServerThatIsOutOfMemoryIsWaitedFor() {
    Hungry server = new Hungry(10);
    server.failure = new ModelUnavailableException("it answers 500 'CUDA out of memory'");
    assertThatThrownBy(() -> new Shrinking<>(server).run(MODEL, List.of(1, 2)))
        .isSameAs(server.failure);
  }
}
