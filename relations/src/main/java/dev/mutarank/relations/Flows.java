package dev.mutarank.relations;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** ASM's analysis of one method: per instruction, which may run next and whose values it reads. */
final class Flows {
  private final InsnList instructions;
  private final Map<Integer, Set<Integer>> next = new HashMap<>();
  private final Map<Integer, Set<Integer>> reads = new HashMap<>();

  Flows(Jar.Code code) {
    instructions = code.method().instructions;
    try {
      new Analyzer<>(new Reader()) {
        @Override
        protected void newControlFlowEdge(int from, int to) {
          next.computeIfAbsent(from, key -> new TreeSet<>()).add(to);
        }
      }.analyze(code.owner().name, code.method());
    } catch (AnalyzerException e) {
      String name = code.owner().name + "." + code.method().name;
      throw new UsageException("the bytecode of " + name + " is damaged; build the jar again", e);
    }
  }

  /** The first {@code kept} instructions from the method's start. */
  Set<Integer> first(IntPredicate kept) {
    return reach(Set.of(0), next, kept);
  }

  Set<Integer> after(int instruction, IntPredicate kept) {
    return reach(next.getOrDefault(instruction, Set.of()), next, kept);
  }

  Set<Integer> sources(int instruction, IntPredicate kept) {
    return reach(reads.getOrDefault(instruction, Set.of()), reads, kept);
  }

  /** Looks through the instructions that are not kept. */
  private static Set<Integer> reach(
      Set<Integer> starts, Map<Integer, Set<Integer>> steps, IntPredicate kept) {
    Set<Integer> seen = new TreeSet<>();
    for (Deque<Integer> open = new ArrayDeque<>(starts); !open.isEmpty(); ) {
      int instruction = open.pop();
      if (seen.add(instruction) && !kept.test(instruction)) {
        open.addAll(steps.getOrDefault(instruction, Set.of()));
      }
    }
    seen.removeIf(instruction -> !kept.test(instruction));
    return seen;
  }

  private final class Reader extends SourceInterpreter {
    Reader() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      note(instruction, List.of(value));
      return super.copyOperation(instruction, value);
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      note(instruction, List.of(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(
        AbstractInsnNode instruction, SourceValue first, SourceValue second) {
      note(instruction, List.of(first, second));
      return super.binaryOperation(instruction, first, second);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue first, SourceValue second, SourceValue third) {
      note(instruction, List.of(first, second, third));
      return super.ternaryOperation(instruction, first, second, third);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      note(instruction, values);
      return super.naryOperation(instruction, values);
    }

    private void note(AbstractInsnNode instruction, List<? extends SourceValue> values) {
      int place = instructions.indexOf(instruction);
      for (SourceValue value : values) {
        for (AbstractInsnNode source : value.insns) {
          reads.computeIfAbsent(place, key -> new TreeSet<>()).add(instructions.indexOf(source));
        }
      }
    }
  }
}
