package dev.mutarank.relations;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The six relations of Kanewala, Bieman and Ben-Hur (2016), for elements of at least one. */
enum Relation {
  PERMUTATIVE("shuffled", 0),
  ADDITIVE("plus a constant", 1),
  MULTIPLICATIVE("times a constant", 1),
  INVERTIVE("inverted", -1),
  INCLUSIVE("with one more element", 1),
  EXCLUSIVE("with one element less", -1);

  final String change;

  /** 1 where the output may only rise, -1 where it may only fall, and 0 where it must stay. */
  private final int direction;

  Relation(String change, int direction) {
    this.change = change;
    this.direction = direction;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  String demand() {
    return direction == 0 ? "must not change" : direction > 0 ? "must not fall" : "must not rise";
  }

  /** Changes each of a function's arrays alike; {@code element} draws a new one. */
  List<double[]> followUp(List<double[]> arrays, Random random, DoubleSupplier element) {
    int length = arrays.get(0).length;
    List<Integer> order = new ArrayList<>(IntStream.range(0, length).boxed().toList());
    Collections.shuffle(order, random);
    double constant = 2 + random.nextInt(4);
    return arrays.stream()
        .map(Arrays::stream)
        .map(
            values ->
                switch (this) {
                  case PERMUTATIVE -> {
                    double[] all = values.toArray();
                    yield order.stream().mapToDouble(place -> all[place]);
                  }
                  case ADDITIVE -> values.map(value -> value + constant);
                  case MULTIPLICATIVE -> values.map(value -> value * constant);
                  case INVERTIVE -> values.map(value -> 1 / value);
                  case INCLUSIVE ->
                      DoubleStream.concat(values, DoubleStream.of(element.getAsDouble()));
                  case EXCLUSIVE -> values.limit(length - 1);
                })
        .map(DoubleStream::toArray)
        .toList();
  }

  /**
   * {@code tolerance} is relative, and allows for rounding. A result near zero is taken to be as
   * large as {@code floor}.
   */
  boolean holds(double before, double after, double tolerance, double floor) {
    double slack = tolerance * Math.max(floor, Math.max(Math.abs(before), Math.abs(after)));
    return (direction < 0 || after >= before - slack) && (direction > 0 || after <= before + slack);
  }
}
