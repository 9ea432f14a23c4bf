// Writes the dashboards with Grafana's Foundation SDK. Run it as: npm run dashboards

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const sdk = (name) => createRequire(import.meta.url)(`@grafana/grafana-foundation-sdk/${name}`);
const { DashboardBuilder, QueryVariableBuilder } = sdk("dashboard");
const { DataqueryBuilder } = sdk("prometheus");
const stat = sdk("stat");
const timeseries = sdk("timeseries");

const SOURCE = { type: "prometheus", uid: "prometheus" };

/** @typedef {[expression: string, legend: string]} Query */

/** Narrows each metric of a query to the chosen models. @param {string} expression */
const ofChosenModels = (expression) =>
  expression.replace(
    /(mutarank_\w+)(?:\{(.*?)\})?/g,
    (_, metric, labels) => `${metric}{${labels ? `${labels},` : ""}model=~"$model"}`,
  );

/** "All" matches the empty label too, which is what a lone bundle's series have. */
const modelVariable = () =>
  new QueryVariableBuilder("model")
    .label("Model")
    .datasource(SOURCE)
    .query("label_values(mutarank_ready, model)")
    .refresh(2)
    .sort(1)
    .multi(true)
    .includeAll(true)
    .allValue(".*")
    .current({ text: "All", value: "$__all" });

/** @param {any} builder @param {string} title @param {string} unit @param {string} description @param {Query[]} queries */
function panel(builder, title, unit, description, queries) {
  builder.title(title).unit(unit).description(description).datasource(SOURCE);
  queries.forEach(([expression, legend], i) =>
    builder.withTarget(
      new DataqueryBuilder()
        .expr(ofChosenModels(expression))
        .legendFormat(`{{model}} ${legend}`.trim())
        .refId("ABCD"[i]),
    ),
  );
  return builder;
}

/** @param {string} title @param {string} unit @param {string} description @param {string} expression */
const figure = (title, unit, description, expression) =>
  panel(new stat.PanelBuilder(), title, unit, description, [[expression, ""]])
    .colorMode("none")
    .span(6)
    .height(4);

/** @param {string} title @param {string} unit @param {string} description @param {...Query} queries */
const chart = (title, unit, description, ...queries) =>
  panel(new timeseries.PanelBuilder(), title, unit, description, queries)
    .legend(
      new (sdk("common").VizLegendOptionsBuilder)()
        .showLegend(true)
        .placement("bottom")
        .displayMode("list"),
    )
    .span(12)
    .height(8);

/** @param {string} metric */
const rate = (metric) => `rate(mutarank_${metric}[$__rate_interval])`;

/** @param {number} share */
const latency = (share) =>
  `histogram_quantile(${share}, sum by (model, stage, le) (${rate("stage_seconds_bucket")}))`;

/** @param {string} uid @param {string} title @param {any[]} panels */
function write(uid, title, panels) {
  const dashboard = new DashboardBuilder(title)
    .uid(uid)
    .tags(["mutarank"])
    .withVariable(modelVariable())
    .refresh("30s")
    .time({ from: "now-6h", to: "now" });
  panels.forEach((one, i) => dashboard.withPanel(one.id(i + 1)));
  writeFileSync(
    new URL(`dashboards/${uid}.json`, import.meta.url),
    `${JSON.stringify(dashboard.build(), null, 2)}\n`,
  );
}

write("mutarank-quality", "mutarank: model quality", [
  figure(
    "Hit rate",
    "percentunit",
    "The share of the newest 200 labels that found a mistake.",
    "max by (model) (mutarank_hit_rate)",
  ),
  figure(
    "Drift alarm",
    "bool_on_off",
    "Whether kill rates have moved in the newest window.",
    'max by (model) (mutarank_drift_alarm{span="window"})',
  ),
  figure(
    "Ranker version",
    "none",
    "It rises when the trainer promotes a better one.",
    "max by (model) (mutarank_ranker_version)",
  ),
  figure(
    "Audits without a label",
    "none",
    "An accuracy needs four fifths of them labeled.",
    'sum by (model) (max by (model, model_version) (mutarank_audits_drawn{span="total"} - mutarank_audits_labeled{span="total"}))',
  ),
  figure(
    "Labels needed",
    "none",
    "More labeled audit items before there is an interval.",
    'max by (model) (mutarank_labels_needed{span="total"})',
  ),
  figure(
    "Accuracy fell",
    "bool_on_off",
    "Whether the newest window with enough labels is clearly worse than those before.",
    'max by (model) (mutarank_accuracy_fell{span="total"})',
  ),
  figure(
    "New or growing slices",
    "none",
    "Those with clearly more mistakes in the newest window.",
    "sum by (model) (max by (model, slice) (mutarank_slice_growing))",
  ),
  figure(
    "Labels that look wrong",
    "short",
    "'mutarank check-labels' lists them.",
    "max by (model) (mutarank_suspect_labels)",
  ),
  chart(
    "Accuracy, all windows",
    "percentunit",
    "From audit items or complete labels, with the ends of its 95% interval.",
    [
      'max by (model, model_version, bound) (mutarank_accuracy{span="total"})',
      "{{model_version}} {{bound}}",
    ],
  ),
  chart("Label-free accuracy", "percentunit", "One minus the mean score in the newest window.", [
    'max by (model, model_version) (mutarank_label_free_accuracy{span="window"})',
    "{{model_version}}",
  ]),
  chart("Precision by class", "percentunit", "A class with too few audit labels is absent.", [
    'max by (model, model_version, class) (mutarank_precision{span="total",bound="estimate"})',
    "{{model_version}} {{class}}",
  ]),
  chart("Recall by class", "percentunit", "A class with too few audit labels is absent.", [
    'max by (model, model_version, class) (mutarank_recall{span="total",bound="estimate"})',
    "{{model_version}} {{class}}",
  ]),
  chart(
    "Label-free precision and recall",
    "percentunit",
    "By the scores of the newest window.",
    [
      'max by (model, model_version, class) (mutarank_label_free_precision{span="window"})',
      "{{model_version}} {{class}} precision",
    ],
    [
      'max by (model, model_version, class) (mutarank_label_free_recall{span="window"})',
      "{{model_version}} {{class}} recall",
    ],
  ),
  chart("F1, ranking and calibration", "none", "From complete labels, or 200 audit items.", [
    'max by (model, model_version, measure) (mutarank_measure{span="total"})',
    "{{model_version}} {{measure}}",
  ]),
  chart("F1 by tag", "none", "For a model that gives tags.", [
    'max by (model, model_version, tag) (mutarank_tag_f1{span="total"})',
    "{{model_version}} {{tag}}",
  ]),
  chart(
    "A challenger's gain",
    "none",
    "Accuracy won or cost saved per input. It is decided once both bounds are on one side of zero.",
    [
      "max by (model, champion, challenger, bound) (mutarank_comparison_difference)",
      "{{challenger}} against {{champion}} {{bound}}",
    ],
  ),
  chart(
    "Error rate by slice",
    "percentunit",
    "By the scores. 'mutarank slices' puts each number in words.",
    ["max by (model, slice) (mutarank_slice_error_rate)", "slice {{slice}}"],
  ),
  chart("Mistakes by slice", "short", "By the scores, in the last eight windows.", [
    "max by (model, slice) (mutarank_slice_mistakes)",
    "slice {{slice}}",
  ]),
  chart("Columns that moved", "none", "During a drift alarm.", [
    'max by (model, column) (mutarank_drift_column{span="window"})',
    "{{column}}",
  ]),
  chart(
    "Kill rates",
    "percentunit",
    "The share of mutants that disagree with the model, in the newest window.",
    [
      'max by (model, model_version, family) (mutarank_kill_rate{span="window"})',
      "{{model_version}} {{family}}",
    ],
  ),
  chart("Labels", "ops", "New, corrected and other labels.", [
    `sum by (model, event) (${rate("labels_total")})`,
    "{{event}}",
  ]),
]);

write("mutarank-health", "mutarank: pipeline health", [
  figure(
    "Processes ready",
    "none",
    "Those that work and reach the brokers.",
    "sum by (model) (mutarank_ready)",
  ),
  figure(
    "Processes stalled",
    "none",
    "Those that see inputs wait without being scored.",
    "sum by (model) (mutarank_scoring_stalled)",
  ),
  figure("Pending inputs", "short", "The queue's depth.", "max by (model) (mutarank_queue_depth)"),
  figure(
    "Age of the head",
    "s",
    "The longest wait among the first 1,000.",
    "max by (model) (mutarank_queue_age_seconds)",
  ),
  figure(
    "Awaiting workers",
    "short",
    "The join's backlog, as of each partition's last sweep.",
    "sum by (model) (mutarank_join_backlog)",
  ),
  chart("Inputs by stage", "ops", "What happens to inputs.", [
    `sum by (model, event) (${rate("inputs_total")})`,
    "{{event}}",
  ]),
  chart(
    "Latency",
    "s",
    "Mutants: from task to verdict. Queued: from admission to the first score.",
    [latency(0.5), "{{stage}} p50"],
    [latency(0.99), "{{stage}} p99"],
  ),
  chart("Consumer lag", "short", "Records not yet read. If tasks lag, add workers.", [
    "max by (model, topic) (mutarank_consumer_lag)",
    "{{topic}}",
  ]),
  chart("Dead letters", "ops", "Records that could not be used.", [
    `sum by (model, cause) (${rate("dead_letters_total")})`,
    "{{cause}}",
  ]),
  chart("Batch size", "short", "Tasks per batch of a worker.", [
    `${rate("worker_batch_size_sum")} / ${rate("worker_batch_size_count")}`,
    "{{instance}}",
  ]),
  chart(
    "Workers' load",
    "percentunit",
    "The share of time spent on batches, with each one's device.",
    [
      `${rate("worker_batch_seconds_sum")} * on (instance, model) group_left (device) mutarank_worker_device`,
      "{{instance}} {{device}}",
    ],
  ),
]);
