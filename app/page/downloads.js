// Saving what the page shows, under a name that says what it is of.

import { h } from "./dom.js";
import { current, refresh } from "./location.js";
import { problem } from "./problems.js";
import { chosenModel, modelsChanged } from "./served.js";

const LONGEST_PART = 40;

function fileName(name, extension) {
  const { view, model1, model2, word, word1, word2, relation, context, hypernym, q, where, against } = current();
  const corpora = view === "compare" ? [model1, model2] : [chosenModel().name];
  const parts = [...corpora, word, word1, word2, relation, context, hypernym, q, ...where, ...against, ...name].filter(Boolean);
  return `${parts.map((part) => part.slice(0, LONGEST_PART).replace(/[^\p{L}\p{M}\p{N}_.+#]+/gu, "-")).join("-")}.${extension}`;
}

// `name` is a list of parts, and `content` gives text, a Blob, a list of those, or null to save nothing.
export function download(label, name, extension, content) {
  const file = fileName(name, extension);
  const failure = h("div.failure");
  const save = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    failure.replaceChildren();
    try {
      const data = await content();
      if (data === null) return;
      const url = URL.createObjectURL(new Blob([data].flat()));
      h("a", { href: url, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    } catch (error) {
      failure.append(h("div", {}, problem(error, { retry: save })));
    } finally {
      button.ariaBusy = null;
    }
  };
  const button = h("button.quiet", { type: "button", click: save, "aria-label": `Download ${file}` }, label);
  return [button, failure];
}

// A file that is fetched from the service. If its model has been replaced, that file would not be what the page shows.
export const serviceDownload = (label, name, extension, ask) =>
  download(label, name, extension, async () => {
    const file = await ask();
    if (!(await modelsChanged())) return file;
    refresh("The service has loaded a new model, so nothing was saved. This view is now up to date: download it again.");
    return null;
  });

function csvCell(value) {
  if (typeof value === "number") return value;
  const cell = String(value ?? "");
  const isFormula = /^\s*[=+\-@]/.test(cell); // a spreadsheet would run it, unless an apostrophe comes first
  return `"${isFormula ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

// Excel reads UTF-8 only after a byte order mark.
export const csvLines = (rows) => ["\ufeff", ...rows.map((row) => `${row.map(csvCell).join(",")}\r\n`)];

export const csvDownload = (name, rows) => download("CSV", name, "csv", () => csvLines(rows));
