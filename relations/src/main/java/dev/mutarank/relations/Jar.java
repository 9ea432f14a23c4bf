package dev.mutarank.relations;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A jar's classes, as bytecode. Reading it runs none of them. */
final class Jar {
  private static final int LARGEST_CLASS = 16 << 20;

  private final Map<String, ClassNode> classes = new TreeMap<>();

  /** A method with the class that declares it. */
  record Code(ClassNode owner, MethodNode method) {}

  /** Takes a jar, or a folder of class files. */
  Jar(Path path) {
    try (FileSystem zip = Files.isDirectory(path) ? null : FileSystems.newFileSystem(path);
        Stream<Path> files = Files.walk(zip == null ? path : zip.getPath("/"))) {
      for (Path file :
          files
              .filter(
                  one -> one.toString().endsWith(".class") && !one.toString().contains("META-INF"))
              .toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          ClassNode node = new ClassNode();
          new ClassReader(in.readNBytes(LARGEST_CLASS)).accept(node, ClassReader.SKIP_DEBUG);
          classes.put(node.name, node);
        }
      }
    } catch (NoSuchFileException e) {
      throw new UsageException("cannot read " + path + ": no such file; check the path", e);
    } catch (IOException
        | ProviderNotFoundException
        | IllegalArgumentException
        | IndexOutOfBoundsException e) {
      throw new UsageException(path + " is no jar, or has a damaged class; build it again", e);
    }
  }

  /** Its numeric functions, by name. */
  List<NumericFunction> functions() {
    return classes.values().stream()
        .flatMap(
            owner ->
                owner.methods.stream()
                    .flatMap(method -> NumericFunction.of(new Code(owner, method)).stream()))
        .sorted(Comparator.comparing(NumericFunction::name))
        .toList();
  }

  /** The body that a call reaches, if this jar has it. */
  Optional<Code> body(String owner, String name, String descriptor) {
    ClassNode node = classes.get(owner);
    for (int depth = 0; node != null && depth < classes.size(); depth++) {
      for (MethodNode method : node.methods) {
        if (method.name.equals(name) && method.desc.equals(descriptor)) {
          return method.instructions.size() > 0
              ? Optional.of(new Code(node, method))
              : Optional.empty();
        }
      }
      node = node.superName == null ? null : classes.get(node.superName);
    }
    return Optional.empty();
  }
}
