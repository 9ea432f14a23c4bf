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
  private static final List<String> COMPARISONS =
      List.of("equal", "equal", "less", "less", "greater", "greater");
  private static final Set<String> MATH =
      Set.of("abs", "min", "max", "sqrt", "pow", "exp", "log", "isNaN");

  private Operations() {}

  static Optional<String> label(AbstractInsnNode instruction) {
    int code = instruction.getOpcode();
    return Optional.ofNullable(
        instruction instanceof MethodInsnNode call
            ? (MATH.contains(call.name) ? "math." + call.name : "call")
            : code >= Opcodes.IADD && code <= Opcodes.DNEG
                ? ARITHMETIC.get((code - Opcodes.IADD) / 4)
                : code >= Opcodes.ISHL && code <= Opcodes.LXOR
                    ? "bits"
                    : code >= Opcodes.IFEQ && code <= Opcodes.IFLE
                        ? "if." + COMPARISONS.get(code - Opcodes.IFEQ)
                        : code >= Opcodes.IF_ICMPEQ && code <= Opcodes.IF_ICMPLE
                            ? "if." + COMPARISONS.get(code - Opcodes.IF_ICMPEQ)
                            : code >= Opcodes.IALOAD && code <= Opcodes.SALOAD
                                ? "element"
                                : code >= Opcodes.IASTORE && code <= Opcodes.SASTORE
                                    ? "store"
                                    : code >= Opcodes.ISTORE && code <= Opcodes.ASTORE
                                        ? "assign"
                                        : code >= Opcodes.IRETURN && code <= Opcodes.RETURN
                                            ? RETURN
                                            : other(code));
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
