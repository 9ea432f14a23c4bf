// The Team screen: who labeled how much, and how well people agree.

import { call } from "./api.js";
import { session } from "./session.js";
import { card, figure, figures, html, link, loaded, note, table } from "./dom.js";
import { percent, who, whole } from "./words.js";

const SHOWN_CLASSES = 100;

export const teamScreen = () =>
  loaded(
    async () => {
      const team = await call("agreement");
      return [
        card("Second opinions", ...summary(team)),
        card("Labelers", labelers(team.labelers)),
        session.task === "classification" && card("Agreement by class", ...classes(team.classes)),
      ];
    },
    html("div", { class: "cards" }),
  );

/** @param {any} team as /agreement gives it */
function summary(team) {
  return [
    figures(
      figure(link(whole(team.pairs), "review", { state: "paired" }), "second opinions"),
      figure(agreement(team, {}), "agree with the first label"),
      figure(link(whole(team.conflicts), "review", { state: "conflict" }), "conflicts to settle"),
      figure(whole(team.awaitingOpinion), "labels await a second person"),
    ),
    note(
      team.secondShare > 0
        ? `${percent(team.secondShare)} of the labels go to a second person, who cannot see the first.`
        : "No label goes to a second person. Start the server with --second-opinions 0.1 to send a tenth.",
    ),
  ];
}

/** It leads to the pairs that differ. @param {any} tally @param {object} filter */
const agreement = ({ agreed, pairs }, filter) =>
  pairs ? link(percent(agreed / pairs), "review", { ...filter, state: "disagreed" }) : "–";

/** @param {any[]} people */
function labelers(people) {
  const rows = people.map((one) => {
    const to = (count, filter) => (one.name ? link(whole(count), "review", filter) : whole(count));
    return [
      who(one.name),
      to(one.labels, { by: one.name, state: "with-label" }),
      to(one.skips, { by: one.name, state: "skipped" }),
      to(one.pairs, { author: one.name, state: "paired" }),
      agreement(one, { author: one.name }),
      to(one.overruled, { overruled: one.name }),
    ];
  });
  return rows.length
    ? table(["Name", "Labels", "Skips", "Judged twice", "Agreement", "Overruled"], rows)
    : note("Nobody has labeled yet.");
}

/** @param {any[]} all */
function classes(all) {
  const rows = all

    .slice(0, SHOWN_CLASSES)
    .map((one) => [
      one.name,
      link(whole(one.pairs), "review", { class: one.name, state: "paired" }),
      agreement(one, { class: one.name }),
    ]);
  return rows.length
    ? [
        note("A pair counts for each class that it names. The most disputed come first."),
        table(["Class", "Judged twice", "Agreement"], rows),
      ]
    : [note("No input has been judged twice yet.")];
}
