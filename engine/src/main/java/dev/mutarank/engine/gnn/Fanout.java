package dev.mutarank.engine.gnn;

import java.util.Arrays;

/**
 * How many of a node's neighbours a pass reads. Those of a hub are taken at even steps through its
 * list, and stand in for the rest.
 *
 * @param phase from 0 to below 1, where in the first step the sample starts
 */
record Fanout(int most, double phase) {
  static final Fanout ALL = new Fanout(Integer.MAX_VALUE, 0);

  /** The same neighbours every time; all of them for a cap of 0. */
  static Fanout cappedAt(int cap) {
    return cap == 0 ? ALL : new Fanout(cap, 0.5);
  }

  int[] of(int[] neighbours) {
    if (neighbours.length <= most) {
      return neighbours;
    }
    int[] sample = new int[most];
    int start = (int) (phase * neighbours.length);
    Arrays.setAll(sample, i -> neighbours[(int) ((start + (long) i * neighbours.length) / most)]);
    return sample;
  }
}
