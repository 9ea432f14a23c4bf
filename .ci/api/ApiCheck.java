import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiMethod;
import japicmp.model.JApiParameter;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.Modifier;
import javassist.NotFoundException;

/**
 * Compares each module's jar with the release's, and exits with 1 if it breaks the public API.
 *
 * <p>The arguments are the release's folder and then the modules. This checkout and the release are
 * both built already. japicmp's command line would count public types that are nested in hidden
 * ones, so this uses its library.
 */
final class ApiCheck {
  private static final String PROOF_MODULE = "engine";
  private static final String PROOF_CLASS = "dev.mutarank.engine.bundle.Bundle";
  private static final String PROOF_METHOD = "featurizer";

  /** A built checkout, with every jar that its modules need. */
  private record Build(Path root, List<String> classPath) {
    static Build at(Path root) throws IOException {
      List<String> jars = new ArrayList<>();
      for (String module : List.of("benchmarks", "relations")) {
        String listed = Files.readString(root.resolve(module + "/target/classpath"));
        jars.addAll(Arrays.asList(listed.strip().split(File.pathSeparator)));
      }
      return new Build(root, jars);
    }

    Path jar(String module) throws IOException {
      try (Stream<Path> files = Files.list(root.resolve(module + "/target"))) {
        List<Path> jars =
            files.filter(file -> file.toString().matches(".*(?<!-tests)\\.jar")).toList();
        if (jars.size() != 1) {
          throw new IOException(module + " has the jars " + jars + "; run ./mvnw clean verify");
        }
        return jars.get(0);
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    Build release = Build.at(Path.of(arguments[0]));
    Build current = Build.at(Path.of(""));
    proveThatItCanFail(release);

    List<String> faults = new ArrayList<>();
    for (String module : Arrays.asList(arguments).subList(1, arguments.length)) {
      faults.addAll(faults(release, release.jar(module), current, current.jar(module)));
    }
    if (!faults.isEmpty()) {
      faults.forEach(System.err::println);
      System.err.println("error: see \"What is promised\" in docs/contributing.md");
      System.exit(1);
    }
    System.out.printf("All %d modules keep the release's public API%n", arguments.length - 1);
  }

  /** Removes a public method from a copy of a released jar, and requires just that finding. */
  private static void proveThatItCanFail(Build release)
      throws IOException, NotFoundException, CannotCompileException {
    Path jar = release.jar(PROOF_MODULE);
    ClassPool pool = new ClassPool(true);
    pool.insertClassPath(jar.toString());
    CtClass type = pool.get(PROOF_CLASS);
    type.removeMethod(type.getDeclaredMethod(PROOF_METHOD));
    Path copy =
        Files.copy(jar, release.root().resolve("broken.jar"), StandardCopyOption.REPLACE_EXISTING);
    try (FileSystem entries = FileSystems.newFileSystem(copy)) {
      Files.write(entries.getPath(PROOF_CLASS.replace('.', '/') + ".class"), type.toBytecode());
    }

    String expected = PROOF_CLASS + "." + PROOF_METHOD + "(): METHOD_REMOVED";
    List<String> found = faults(release, jar, release, copy);
    if (!found.equals(List.of(expected))) {
      throw new IllegalStateException("the check should find " + expected + ", but finds " + found);
    }
    System.out.println("A method that was removed on purpose is found: " + expected);
  }

  private static List<String> faults(Build before, Path oldJar, Build after, Path newJar)
      throws NotFoundException {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(withFirst(oldJar, before.classPath()));
    options.setNewClassPath(withFirst(newJar, after.classPath()));
    List<String> faults = new ArrayList<>();
    for (JApiClass type :
        new JarArchiveComparator(options)
            .compare(
                new JApiCmpArchive(oldJar.toFile(), "release"),
                new JApiCmpArchive(newJar.toFile(), "current"))) {
      String name = type.getFullyQualifiedName();
      if (isPromised(type.getOldClass().orElse(null))) {
        faults.addAll(breaksOf(type));
      } else if (isPromised(type.getNewClass().orElse(null)) && !name.contains("$")) {
        faults.add(name + ": a new public type; make it package-private or move it to internal");
      }
    }
    return faults;
  }

  private static List<String> withFirst(Path jar, List<String> others) {
    return Stream.concat(Stream.of(jar.toString()), others.stream()).toList();
  }

  /** Whether the type exists, lies outside internal packages, and can be named by a program. */
  private static boolean isPromised(CtClass type) throws NotFoundException {
    return type != null
        && !type.getName().contains(".internal.")
        && (Modifier.isPublic(type.getModifiers()) || Modifier.isProtected(type.getModifiers()))
        && (type.getDeclaringClass() == null || isPromised(type.getDeclaringClass()));
  }

  private static List<String> breaksOf(JApiClass type) {
    String name = type.getFullyQualifiedName();
    List<Map.Entry<String, JApiCompatibility>> parts = new ArrayList<>();
    parts.add(Map.entry(name, type));
    parts.add(Map.entry(name, type.getSuperclass()));
    type.getInterfaces()
        .forEach(one -> parts.add(Map.entry(name + " as " + one.getFullyQualifiedName(), one)));
    type.getFields().forEach(one -> parts.add(Map.entry(name + "." + one.getName(), one)));
    for (JApiBehavior one :
        Stream.concat(type.getConstructors().stream(), type.getMethods().stream()).toList()) {
      String place = name + "." + one.getName() + parameters(one);
      parts.add(Map.entry(place, one));
      one.getParameters().forEach(parameter -> parts.add(Map.entry(place, parameter)));
      if (one instanceof JApiMethod method) {
        parts.add(Map.entry(place, method.getReturnType()));
      }
    }

    CtClass released = type.getOldClass().orElseThrow();
    List<String> breaks = new ArrayList<>();
    for (Map.Entry<String, JApiCompatibility> part : parts) {
      part.getValue().getCompatibilityChanges().stream()
          .filter(change -> isBreak(change, released))
          .forEach(change -> breaks.add(part.getKey() + ": " + change.getType()));
    }
    // japicmp does not look at sealing.
    if (!isSealed(released) && type.getNewClass().filter(ApiCheck::isSealed).isPresent()) {
      breaks.add(name + ": CLASS_NOW_SEALED");
    }
    return breaks;
  }

  /** Follows japicmp, except for two changes that can harm no program. */
  private static boolean isBreak(JApiCompatibilityChange change, CtClass released) {
    return switch (change.getType()) {
      // Nothing overrides a method of a final class.
      case METHOD_NOW_FINAL -> !Modifier.isFinal(released.getModifiers());
      // Only a lambda needs its interface's one method to stay abstract.
      case METHOD_ABSTRACT_NOW_DEFAULT ->
          Arrays.stream(released.getMethods())
                  .filter(method -> Modifier.isAbstract(method.getModifiers()))
                  .count()
              == 1;
      default -> !change.isBinaryCompatible() || !change.isSourceCompatible();
    };
  }

  private static boolean isSealed(CtClass type) {
    return !type.isEnum() && type.getAttribute("PermittedSubclasses") != null;
  }

  private static String parameters(JApiBehavior behavior) {
    return behavior.getParameters().stream()
        .map(JApiParameter::getType)
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
