// Lines of text, as /examples and /search give them: their pages, their sources and their downloads.

import { MOST_RESULTS } from "./cut_lists.js";
import { h, hint } from "./dom.js";
import { csvLines, serviceDownload } from "./downloads.js";
import { varied } from "./location.js";
import { whole } from "./wording.js";

export const PAGE = 50;

export const offsetOf = ({ offset }) => Math.max(Number.parseInt(offset, 10) || 0, 0);

// `draw` lays out the lines of one page.
export function paged({ total, offset, examples }, draw) {
  const page = (label, start) => h("a", { href: varied({ offset: start }) }, label);
  if (!examples.length) return h("p.chips", {}, page("Back to the first", 0));
  const end = offset + examples.length;
  return [
    hint(`${whole(offset + 1)} to ${whole(end)} of ${whole(total)}`),
    draw(examples),
    h("p.chips", {}, offset > 0 && page("← Previous", Math.max(offset - PAGE, 0)), end < total && page("Next →", end)),
  ];
}

export const quoted = (examples) => h("ol.lines", {}, examples.map(line));

// One line to a row, with the hits under each other. A row names its source by the field `shown`, if it has that.
export const aligned = (examples, shown) => h("table.aligned", { dir: "auto" }, h("tbody", {}, examples.map((each) => alignedRows(each, shown))));

function alignedRows(example, shown) {
  const { keyword, source } = example;
  const sentence = h("tr", { hidden: true }, h("td", { colspan: 4 }, quoted([example])));
  const click = () => {
    sentence.hidden = !sentence.hidden;
    opener.ariaExpanded = String(!sentence.hidden);
  };
  const values = source?.fields[shown] ?? (shown === "file" ? "" : Object.values(source?.fields ?? {}).filter(Boolean).join(", "));
  const opener = h("button.source", { type: "button", click, "aria-expanded": "false" }, h("bdi", {}, values || source?.file || "Sentence"));
  const cells = [h("td.before", {}, h("div", {}, side(example, "left"))), h("td.hit", {}, h("div", {}, keyword)), h("td.after", {}, side(example, "right"))];
  return [h("tr", {}, cells, h("td", {}, opener)), sentence];
}

// `ask` gives the answer for a `k` and an `offset`.
export function lineDownloads(ask, total) {
  const written = (label, extension, write) => serviceDownload(label, ["lines"], extension, async () => write(await allLines(ask, total)));
  return [
    hint(`A download holds ${total > 1 ? `all ${whole(total)}` : "it"}. JSON quotes exactly. CSV puts an apostrophe before a cell that a spreadsheet would run, such as one that starts with a dash.`),
    written("CSV", "csv", asCsv),
    written("JSON", "json", asJson),
  ];
}

async function allLines(ask, total) {
  const all = [];
  for (let offset = 0; offset < total; offset += MOST_RESULTS) {
    const { examples } = await ask({ k: MOST_RESULTS, offset });
    all.push(...examples);
  }
  return all;
}

function asCsv(examples) {
  const fields = [...new Set(examples.flatMap(({ source }) => Object.keys(source?.fields ?? {})))];
  const rows = examples.map(({ left, keyword, right, source }) =>
    [left, keyword, right, source?.file, source?.record, ...fields.map((name) => source.fields[name])]);
  return csvLines([["Before", "Word", "After", "File", "Record", ...fields], ...rows]);
}

// It is written in pieces, since a common word's lines may be more than one string can hold.
const asJson = (examples) => ["[", ...examples.map((each, place) => `${place ? "," : ""}\n${JSON.stringify(each)}`), "\n]\n"];

// The text on the left or the right of a line's hit.
function side({ partner, ...sides }, name) {
  if (partner?.side !== name) return h("span", {}, sides[name]);
  const part = (start, end) => Array.from(sides[name]).slice(start, end).join(""); // the places count code points
  return h("span", {}, part(0, partner.start), h("mark", {}, part(partner.start, partner.end)), part(partner.end));
}

const line = (example) =>
  h("li", {}, h("p", { dir: "auto" }, side(example, "left"), h("b", {}, example.keyword), side(example, "right")), h("cite", {}, citation(example.source)));

function citation(source) {
  if (!source) return "";
  const fields = Object.entries(source.fields).map(([name, value]) => `${name}: ${value}`);
  return [source.file, ...(source.record === null ? [] : [`record ${source.record}`]), ...fields].join(", ");
}
