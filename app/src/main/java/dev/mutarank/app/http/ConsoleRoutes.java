package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.ConsoleSettings;
import dev.mutarank.app.http.internal.Routes;
import dev.mutarank.engine.task.internal.Classification;
import dev.mutarank.engine.task.internal.Task;
import dev.mutarank.streams.Pipeline;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Serves the console's files, and tells it who is asking and how the team has set it up. */
record ConsoleRoutes(Pipeline pipeline, Items items) {
  private static final String RESOURCES = "/dev/mutarank/app/";
  private static final Pattern PAGE_FILE = Pattern.compile("[a-z]+\\.(js|css)");
  private static final String API_ROUTES =
      "/queue?top=N\n/audits\n/duplicates?id=ID\n/quality\n/comparisons\n/slices\n/suspect-labels\n/labels\n/agreement\n/confusions\n/rankers\n/openapi.json\n";

  /**
   * What a console needs to start.
   *
   * @param name the token's; empty where there are no tokens
   * @param classes or tags; none for numbers
   * @param addedClasses labels that are no class of the model
   * @param task "classification", or the value of --task
   */
  private record Setup(
      String name,
      boolean lead,
      List<String> classes,
      List<String> addedClasses,
      String guidelines,
      double secondShare,
      String task) {}

  void addTo(Routes routes) {
    routes.get("/console", context -> context.json(setup(context)));
  }

  /** The files need no running model. {@code root} is empty, or a slash and a model's name. */
  static void addFiles(JavalinConfig config, String root) {
    config.routes.get(root + "/openapi.json", ConsoleRoutes::serveOpenApi);
    config.routes.get(root + "/page/{name}", ConsoleRoutes::servePageFile);
  }

  static void serveOpenApi(Context context) {
    serve(context, "openapi.json", "application/json");
  }

  static boolean isBrowser(Context context) {
    return String.valueOf(context.header("Accept")).contains("text/html");
  }

  /** A browser gets the console, and anything else a list of routes. */
  static void home(Context context, boolean hasApi, String root) {
    if (hasApi && isBrowser(context)) {
      serve(context, "page/index.html", "text/html");
    } else {
      String routes = (hasApi ? API_ROUTES : "") + "/metrics\n/health\n/ready\n";
      context.result(
          routes
              .lines()
              .map(route -> root + route + "\n")
              .collect(Collectors.joining("", "mutarank\n\n", "")));
    }
  }

  private Setup setup(Context context) {
    ConsoleSettings settings = items.settings();
    Task task = items.bundle().task();
    List<String> classes = task.choices();
    Set<String> known = Set.copyOf(classes);
    return new Setup(
        Access.nameOf(context).orElse(""),
        Access.mayLead(context),
        classes,
        pipeline.histories().classes().stream()
            .filter(name -> task instanceof Classification && !known.contains(name))
            .sorted()
            .toList(),
        settings.guidelines(),
        settings.secondShare(),
        task.flag());
  }

  private static void servePageFile(Context context) {
    Matcher name = PAGE_FILE.matcher(context.pathParam("name"));
    if (!name.matches()) {
      throw missing();
    }
    serve(
        context,
        "page/" + name.group(),
        name.group(1).equals("js") ? "text/javascript" : "text/css");
  }

  private static void serve(Context context, String name, String type) {
    InputStream file = ConsoleRoutes.class.getResourceAsStream(RESOURCES + name);
    if (file == null) {
      throw missing();
    }
    context.contentType(type + "; charset=utf-8").result(file);
  }

  private static Refusal missing() {
    return new Refusal(HttpStatus.NOT_FOUND, "the console has no such file");
  }
}
