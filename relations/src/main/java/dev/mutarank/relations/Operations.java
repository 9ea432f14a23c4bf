package dev.mutarank.relations;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Names the instructions that would be statements of three-address code. Loads, constants, casts
 * and stack moves are mere operands, and have no name.
 */
final class Operations {
  static final String RETURN = "return";

  private static final List<String> ARITHMETIC = List.of("add", "sub", "mul", "div", "rem", "neg");
  private static final List<String> COMPARISONS = List.of("if.equal", "if.less", "if.greater");
  private static final Set<String> MATH =
      Set.of("abs", "min", "max", "sqrt", "pow", "exp", "log", "isNaN");

  /** Consecutive opcodes, which their labels share out evenly and in order. */
  private record Range(int first, int last, List<String> labels) {
    String label(int code) {
      return labels.get((code - first) * labels.size() / (last - first + 1));
    }
  }

  private static final List<Range> RANGES =
      List.of(
          new Range(Opcodes.IADD, Opcodes.DNEG, ARITHMETIC),
          new Range(Opcodes.ISHL, Opcodes.LXOR, List.of("bits")),
          new Range(Opcodes.IFEQ, Opcodes.IFLE, COMPARISONS),
          new Range(Opcodes.IF_ICMPEQ, Opcodes.IF_ICMPLE, COMPARISONS),
          new Range(Opcodes.IALOAD, Opcodes.SALOAD, List.of("element")),
          new Range(Opcodes.IASTORE, Opcodes.SASTORE, List.of("store")),
          new Range(Opcodes.ISTORE, Opcodes.ASTORE, List.of("assign")),
          new Range(Opcodes.IRETURN, Opcodes.RETURN, List.of(RETURN)));

  private Operations() {}

  static Optional<String> label(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return Optional.of(MATH.contains(call.name) ? "math." + call.name : "call");
    }
    int code = instruction.getOpcode();
    for (Range range : RANGES) {
      if (code >= range.first() && code <= range.last()) {
        return Optional.of(range.label(code));
      }
    }
    return Optional.ofNullable(other(code));
  }

  private static @Nullable String other(int code) {
    return switch (code) {
      case Opcodes.IINC -> "step";
      case Opcodes.ARRAYLENGTH -> "length";
      case Opcodes.NEWARRAY -> "array";
      case Opcodes.ATHROW -> "throw";
      case Opcodes.PUTFIELD, Opcodes.PUTSTATIC -> "assign";
      case Opcodes.IFNULL,
          Opcodes.IFNONNULL,
          Opcodes.IF_ACMPEQ,
          Opcodes.IF_ACMPNE,
          Opcodes.TABLESWITCH,
          Opcodes.LOOKUPSWITCH ->
          "if.other";
      default -> null;
    };
  }
}
