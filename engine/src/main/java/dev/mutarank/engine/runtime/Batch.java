package dev.mutarank.engine.runtime;

import dev.mutarank.engine.tensor.Tensor;

/** One batch for a user's network. */
public sealed interface Batch {
  int size();

  /** Numbers whose first axis counts inputs. */
  record Numbers(Tensor values) implements Batch {
    @Override
    public int size() {
      return values.shape()[0];
    }
  }

  /** One text as word pieces. */
  record Tokens(long[] ids) implements Batch {
    @Override
    public int size() {
      return 1;
    }
  }

  /** One text as it is. */
  record Text(String text) implements Batch {
    @Override
    public int size() {
      return 1;
    }
  }
}
