// The sentences behind a count.

import { get } from "../api.js";
import { card, cards } from "../cards.js";
import { MOST_RESULTS } from "../cut_lists.js";
import { code, contextLink, h, hint, link, note, notice } from "../dom.js";
import { csvLines, serviceDownload } from "../downloads.js";
import { varied } from "../location.js";
import { counted, whole } from "../wording.js";
import { search as wordSearch } from "./word.js";

const PAGE = 50;

export const search = (parameters) => !parameters.corpus && wordSearch(parameters);

export async function content({ word, context, relation, hypernym, corpus, offset: from }) {
  if (!word?.trim()) return h("h1", {}, "Look up a word, and click a count for its sentences");
  const offset = Math.max(Number.parseInt(from, 10) || 0, 0);
  const asked = { word, context, relation, hypernym };
  const answer = await get("examples", { ...asked, k: PAGE, offset });
  const view = corpus && { model: corpus };
  const partner = [hypernym && [" as a kind of ", link(hypernym, view)], context && [" with ", contextLink(context, view)], relation && ` (${relation})`];
  return [
    h("h1", {}, link(answer.word, view), partner),
    hint(`Counted ${counted(answer.count, "time")} in ${corpus ? `“${corpus}”` : "the corpus"}.`),
    answer.holds === "all" ? note(answer) : howToKeepText(answer),
    answer.total > 0 && (await cards(card("Sentences", "", () => [lines(answer), downloads(asked, answer)], ".full"))),
  ];
}

function howToKeepText({ holds, total }) {
  const kept = holds === "none" ? "This model holds the counts, but none of its text." : `This model keeps a sample of its text, which has ${total ? whole(total) : "none"} of these.`;
  return notice(`${kept} To read them all, build a model that keeps the whole: `, code("wordcompany build FOLDER -o my.npz --examples all"));
}

function lines({ total, offset, examples }) {
  const page = (label, start) => h("a", { href: varied({ offset: start }) }, label);
  if (!examples.length) return h("p.chips", {}, page("Back to the first", 0));
  const end = offset + examples.length;
  return [
    hint(`${whole(offset + 1)} to ${whole(end)} of ${whole(total)}`),
    h("ol.lines", {}, examples.map(line)),
    h("p.chips", {}, offset > 0 && page("← Previous", Math.max(offset - PAGE, 0)), end < total && page("Next →", end)),
  ];
}

function downloads(asked, { total }) {
  const written = (label, extension, write) => serviceDownload(label, ["lines"], extension, async () => write(await allLines(asked, total)));
  return [
    hint(`A download holds ${total > 1 ? `all ${whole(total)}` : "it"}. JSON quotes exactly. CSV puts an apostrophe before a cell that a spreadsheet would run, such as one that starts with a dash.`),
    written("CSV", "csv", asCsv),
    written("JSON", "json", asJson),
  ];
}

async function allLines(asked, total) {
  const all = [];
  for (let offset = 0; offset < total; offset += MOST_RESULTS) {
    const { examples } = await get("examples", { ...asked, k: MOST_RESULTS, offset });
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

function line({ keyword, partner, source, ...sides }) {
  const side = (name) => {
    if (partner?.side !== name) return h("span", {}, sides[name]);
    const part = (start, end) => Array.from(sides[name]).slice(start, end).join(""); // the places count code points
    return h("span", {}, part(0, partner.start), h("mark", {}, part(partner.start, partner.end)), part(partner.end));
  };
  return h("li", {}, h("p", { dir: "auto" }, side("left"), h("b", {}, keyword), side("right")), h("cite", {}, citation(source)));
}

function citation(source) {
  if (!source) return "";
  const fields = Object.entries(source.fields).map(([name, value]) => `${name}: ${value}`);
  return [source.file, ...(source.record === null ? [] : [`record ${source.record}`]), ...fields].join(", ");
}
