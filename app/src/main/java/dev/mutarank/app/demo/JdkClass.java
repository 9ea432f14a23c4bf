package dev.mutarank.app.demo;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * What one class file says of itself.
 *
 * @param words the words in its members' names
 * @param references the top-level classes that it names
 */
record JdkClass(String name, Set<String> words, Set<String> references) {
  private static final Pattern WORD = Pattern.compile("[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])");
  private static final int CLASS_CONSTANT = 7;

  static JdkClass read(byte[] classFile) {
    // ASM refuses class files newer than itself, though the parts read here have never changed.
    ByteBuffer.wrap(classFile).putShort(6, (short) Opcodes.V17);
    ClassReader reader = new ClassReader(classFile);
    return new JdkClass(topLevel(reader.getClassName()), words(reader), references(reader));
  }

  private static Set<String> words(ClassReader reader) {
    Set<String> words = new TreeSet<>();
    Consumer<String> add =
        member ->
            WORD.matcher(member)
                .results()
                .forEach(word -> words.add(word.group().toLowerCase(Locale.ROOT)));
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable FieldVisitor visitField(
              int access, String name, String type, String signature, Object value) {
            add.accept(name);
            return null;
          }

          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            add.accept(name);
            return null;
          }
        },
        ClassReader.SKIP_CODE);
    return words;
  }

  private static Set<String> references(ClassReader reader) {
    Set<String> references = new TreeSet<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == CLASS_CONSTANT) {
        references.add(topLevel(reader.readUTF8(offset, buffer)));
      }
    }
    return references;
  }

  private static String topLevel(String internalName) {
    int nested = internalName.indexOf('$');
    return (nested < 0 ? internalName : internalName.substring(0, nested)).replace('/', '.');
  }
}
