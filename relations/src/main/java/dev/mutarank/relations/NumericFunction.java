package dev.mutarank.relations;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A public method from one array of numbers, or two of one type, to a number. It is static, or its
 * class has a public constructor without arguments.
 */
record NumericFunction(Jar.Code code) {
  private static final Pattern SHAPE = Pattern.compile("\\((\\[[DFIJ])\\1?\\)[DFIJ]");

  static Optional<NumericFunction> of(Jar.Code code) {
    boolean callable =
        has(code.method().access, Opcodes.ACC_STATIC)
            || (!has(code.owner().access, Opcodes.ACC_ABSTRACT)
                && code.owner().methods.stream()
                    .anyMatch(
                        one ->
                            one.name.equals("<init>")
                                && one.desc.equals("()V")
                                && has(one.access, Opcodes.ACC_PUBLIC)));
    boolean numeric =
        SHAPE.matcher(code.method().desc).matches()
            && code.method().instructions.size() > 0
            && has(code.owner().access & code.method().access, Opcodes.ACC_PUBLIC)
            && !has(code.method().access, Opcodes.ACC_SYNTHETIC);
    return callable && numeric ? Optional.of(new NumericFunction(code)) : Optional.empty();
  }

  String name() {
    return className()
        + "."
        + code.method().name
        + Stream.of(arguments())
            .map(Type::getClassName)
            .collect(Collectors.joining(", ", "(", ")"));
  }

  int arrays() {
    return arguments().length;
  }

  boolean takesWholeNumbers() {
    return List.of(Type.INT_TYPE, Type.LONG_TYPE).contains(arguments()[0].getElementType());
  }

  boolean usesFloats() {
    return code.method().desc.contains("F");
  }

  /** Runs the jar's own code. */
  double call(ClassLoader loader, List<double[]> values) throws ReflectiveOperationException {
    Class<?> owner = Class.forName(className(), true, loader);
    Class<?> array = Class.forName(arguments()[0].getDescriptor());
    Method method =
        owner.getMethod(
            code.method().name, Collections.nCopies(arrays(), array).toArray(Class<?>[]::new));
    Object receiver =
        has(code.method().access, Opcodes.ACC_STATIC) ? null : owner.getConstructor().newInstance();
    Object[] copies = values.stream().map(one -> copy(one, array.getComponentType())).toArray();
    return ((Number) method.invoke(receiver, copies)).doubleValue();
  }

  private String className() {
    return Type.getObjectType(code.owner().name).getClassName();
  }

  private Type[] arguments() {
    return Type.getArgumentTypes(code.method().desc);
  }

  private static Object copy(double[] values, Class<?> element) {
    Object array = Array.newInstance(element, values.length);
    for (int i = 0; i < values.length; i++) {
      if (element == double.class) {
        Array.setDouble(array, i, values[i]);
      } else if (element == float.class) {
        Array.setFloat(array, i, (float) values[i]);
      } else {
        Array.setInt(array, i, (int) values[i]);
      }
    }
    return array;
  }

  private static boolean has(int access, int flag) {
    return (access & flag) != 0;
  }
}
