package dev.mutarank.app.http;

import dev.mutarank.app.http.internal.ConsoleSettings;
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

/** Serves the console's files, and tells it who is asking and how the team has set it up. */
record ConsoleRoutes(Pipeline pipeline, Items items) {
  private static final String RESOURCES = "/dev/mutarank/app/";
  private static final Pattern PAGE_FILE = Pattern.compile("[a-z]+\\.(js|css)");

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

  void addTo(JavalinConfig config) {
    config.routes.get("/console", context -> context.json(setup(context)));
    config.routes.get(
        "/openapi.json", context -> serve(context, "openapi.json", "application/json"));
    config.routes.get("/page/{name}", ConsoleRoutes::servePageFile);
  }

  static void servePage(Context context) {
    serve(context, "page/index.html", "text/html");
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
