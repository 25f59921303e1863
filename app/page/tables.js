// Tables that can be saved as CSV. A column has a title, the key of its value in a row, and a way to show it.

import { alsoCalled, contextLink, h, hint, linesLink, link, thinMark } from "./dom.js";
import { csvDownload } from "./downloads.js";
import { decimal, percent, whole } from "./wording.js";

export const text = (title, key, show = (value) => value) => ({ title, key, show });
export const word = (view) => text("Word", "word", (value, row) => [link(value, view), thinMark(row.frequency)]);
export const keyTerm = (view) =>
  text("Term", "term", (term, { word, aliases }) => [link(word, view, term), alsoCalled(aliases)]);
export const context = (view) => text("Context", "context", (value) => contextLink(value, view));
export const score = (title, key, digits = 2) => ({ title, key, show: (value) => decimal(value, digits), kind: ".number.bar" });
export const number = (title, key, show = whole) => ({ title, key, show, kind: ".number" });
export const chance = (calibrated) => (calibrated ? { ...score("Chance", "score"), show: percent } : score("Score", "score"));
export const basis = () => text("Basis", "basis", (value) => h("span.hint", {}, value));

// A count opens to its sentences, if the model has any. `query` says which those are, for a row.
export const count = (title, key, query) =>
  ({ title, key, kind: ".number", show: (value, row) => (value ? linesLink(whole(value), query(row)) : "0") });
export const seen = (title = "Seen", key = "frequency", view = {}) => count(title, key, ({ word }) => ({ ...view, word }));
export const together = (query, title = "Times", key = "count") => count(title, key, ({ context }) => ({ ...query, context }));

export const matches = (evidence) => evidence.reduce((sum, match) => sum + match.count, 0);
export const matchCount = () => count("Matches", "matches", ({ evidence: [{ x, y }] }) => ({ word: x, hypernym: y }));

export function table(name, rows, columns, footing) {
  if (!rows.length) return hint("None found.");
  const highest = Object.fromEntries(columns.map(({ key }) => [key, Math.max(...rows.map((row) => row[key]), 1e-9)]));
  const cell = (row, { key, show, kind = "" }) => {
    const share = kind.includes("bar") && (100 * row[key]) / highest[key];
    return h(`td${kind}`, { style: share && `--share: ${Math.max(share, 0)}%` }, show(row[key], row));
  };
  const head = h("tr", {}, columns.map(({ title, kind }) => h(kind ? "th.number" : "th", { scope: "col" }, title)));
  const body = rows.map((row) => h("tr", {}, columns.map((column) => cell(row, column))));
  const saved = columns.filter(({ key }) => key); // a column with no key only draws what the others say
  return [
    h("div.scroll", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, body))),
    footing,
    csvDownload([name].flat(), [saved.map(({ title }) => title), ...rows.map((row) => saved.map(({ key }) => row[key]))]),
  ];
}
