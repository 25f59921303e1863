// The hits of a pattern: their lines, their frequency by group, and their company.

import { get } from "../api.js";
import { card, cards } from "../cards.js";
import { intervalBar, timeline } from "../charts.js";
import { PAGE, aligned, lineDownloads, offsetOf, paged } from "../concordance.js";
import { cutTable, foldedTable } from "../cut_lists.js";
import { code, figure, folded, formula, h, hint, link } from "../dom.js";
import { changeForm, choice, form } from "../forms.js";
import { chosenGrouping, groupCondition, groupName, placeOf } from "../groupings.js";
import { current, go, href, varied } from "../location.js";
import { problem } from "../problems.js";
import { fields, holdsText, needsText, selector } from "../selection.js";
import { number, score, text } from "../tables.js";
import { counted, decimal, sentence, whole } from "../wording.js";

const LISTED = 15;
const MOST_POINTS = 30;
const TALLEST_INTERVAL = 2; // times the highest rate, so that one tiny group cannot flatten the rest
const SAMPLES = ["20", "50", "100", "500"];
const SPANS = ["0", "1", "2", "3", "4", "5", "10"];
const MEASURES = [["logdice", "logDice: typical"], ["mi", "MI: exclusive"], ["t", "t: frequent"], ["g2", "G²: frequent"]];
const SYNTAX = [
  ["public debt", "these words in order, each in any of its forms"],
  ['"goods"', "this spelling alone"],
  ["war|peace", "either word"],
  ["nat*", "any spelling that starts so"],
  ['[tag="ADJ"] [lemma="war"]', "CQL, with word, lemma and tag"],
  ['[word="free.*"] []{0,3} [word="trade"]', "a regular expression, and a gap of up to three words"],
];

export const selectors = () => selector();

export function search({ q, by }) {
  if (!holdsText()) return null;
  const input = h("input", { name: "q", value: q, type: "search", required: true, autocapitalize: "none", spellcheck: "false", dir: "auto" });
  const help = folded("How to write a pattern", h("ul", {}, SYNTAX.map(([pattern, meaning]) => h("li", {}, code(pattern), ` ${meaning}`))));
  help.open = !q;
  return [form("Search", h("label.long", {}, "Words or pattern", input), (values) => go(href({ view: "search", by, ...values }))), help];
}

export async function content(parameters) {
  if (!holdsText()) return [h("h1", {}, "Search"), needsText()];
  const { q, where, sort, sample, seed, collocate, left, right } = parameters;
  if (!q?.trim()) return h("h1", {}, "Search the text");
  const near = collocate && { collocate, left, right };
  const ask = (page) => get("search", { q, where, sort, sample, seed, ...near, ...page });
  const answer = await ask({ k: PAGE, offset: offsetOf(parameters) }).catch((error) => ({ error }));
  if (answer.error) return badPattern(q, answer.error);
  return [
    h("h1", { dir: "auto" }, q),
    collocate && h("p", {}, `Only the lines with “${collocate}” nearby. `, h("a", { href: varied({ collocate: null, offset: null }) }, "Show all the lines")),
    answer.total === 0 ? h("p", {}, `Nothing matches${where.length ? " in the selected documents" : ""}.`) : await cards(
      card("Lines", "A line’s source opens to the whole sentence.", async () =>
        [await arrangement(parameters, answer), paged(answer, (lines) => aligned(lines, sort)), lineDownloads(ask, answer.total)], ".full"),
      card("Frequency", "Hits in a million words, with the range that chance leaves open.", () => frequency(parameters), ".wide"),
      card("Collocates", "The words that stand near the hits. A count opens to its lines.", () => collocates(parameters)),
    ),
  ];
}

// Marks the character that the service's message names. It counts code points, from 1.
function badPattern(q, error) {
  const [, position, cause] = error.detail?.match(/^q: at character (\d+), (.*)$/s) ?? [];
  if (!position) throw error;
  const letters = Array.from(q);
  const marked = h("code.pattern", {}, letters.slice(0, position - 1).join(""), h("mark", {}, letters[position - 1] ?? " "), letters.slice(position).join(""));
  return h("div.notice", { role: "alert" }, h("p", {}, marked), h("p", {}, sentence(`At character ${position}, ${cause}`)));
}

async function arrangement({ sort, sample, seed }, { count }) {
  const orders = [["", "Place in the text"], ["left", "Words before"], ["keyword", "The hit"], ["right", "Words after"], ...(await fields()).map(({ name }) => name)];
  const samples = [["", "All the lines"], ...SAMPLES.map((size) => [size, `${size} at random`])];
  return [
    changeForm("Arrange", choice("Sort by", "sort", orders, sort), choice("Show", "sample", samples, sample)),
    sample && hint(`Drawn from ${counted(count, "hit")}. `, h("a", { href: varied({ seed: (Number(seed) || 0) + 1, offset: null }) }, "Draw another sample")),
  ];
}

const rate = (value) => (value === null ? "" : value < 100 ? decimal(value, 1) : whole(Math.round(value)));
const range = ({ low, high }) => (low === null ? "" : ` (${rate(low)} to ${rate(high)})`);

async function frequency({ q, where, by: asked }) {
  const grouping = await chosenGrouping(asked, MOST_POINTS);
  const answer = await get("frequency", { q, where, by: grouping.by }).catch((error) => ({ error }));
  if (answer.error) return [grouping.form, problem(answer.error)];
  const { count, tokens, documents, all_documents: all, dispersion } = answer;
  return [
    figure(`${rate(answer.per_million)} in a million${range(answer)}`, `${counted(count, "hit")} in ${whole(tokens)} words, and in ${whole(documents)} of ${counted(all, "document")}.`),
    grouping.by && [grouping.form, byGroup(answer.groups, grouping)],
    hint(answer.note),
    formula("The ranges are 95% intervals, from how the rate varies between documents.",
      dispersion !== null && ` Its dispersion, Gries’s DP, is ${decimal(dispersion)}: 0 is an even spread, and near 1 is all in one place.`),
  ];
}

// Numbers and dates are charted along an axis. Other values are ranked, each with its interval beside it.
function byGroup(groups, { by, label, type }) {
  const { q, where } = current();
  const rows = groups.map((group) => {
    const url = href({ view: "search", q, by, where: [...new Set([...where, groupCondition(by, group.value)])] });
    return { ...group, url, rate: group.per_million, title: `${groupName(group.value)}: ${rate(group.per_million)}${range(group)}` };
  });
  const highest = (key) => Math.max(...rows.map((row) => row[key]));
  const top = Math.min(highest("high") || Infinity, TALLEST_INTERVAL * highest("rate")) || 1;
  const columns = [
    text(label, "value", groupName),
    number("Hits", "count", (count, { url }) => (count ? h("a.count", { href: url }, whole(count)) : "0")),
    number("In a million", "per_million", rate),
    number("From", "low", rate),
    number("To", "high", rate),
    { title: "Interval", show: (_, row) => intervalBar(row, top) },
  ];
  const list = (all) => foldedTable(["frequency-by", by], all.slice(0, MOST_POINTS), all, columns);
  const points = type === "text" ? [] : rows.filter(({ value }) => value !== null).map((row) => ({ ...row, place: placeOf(row.value) }));
  if (points.length < 2) return list(rows.toSorted((a, b) => b.rate - a.rate));
  const axes = { across: label, up: "Hits in a million words", top };
  return [timeline(points, axes), folded("As a table", list(rows))];
}

async function collocates({ q, where, left, right, measure }) {
  const ask = (k) => get("collocates", { q, where, left, right, measure, k });
  const answer = await ask(LISTED);
  const span = { left: String(answer.left), right: String(answer.right) };
  const spans = (side) => [...new Set([...SPANS, span[side]])];
  const lines = (count, { word }) => h("a.count", { href: varied({ collocate: word, ...span, sample: null, offset: null }) }, whole(count));
  const columns = [text("Word", "word", (word) => link(word)), score("Score", "score", 1), number("Times", "count", lines)];
  return [
    changeForm("Count", choice("Before", "left", spans("left"), span.left), choice("After", "right", spans("right"), span.right), choice("Measure", "measure", MEASURES, answer.measure)),
    cutTable(["collocates", answer.measure], { rows: answer.results, total: answer.total, load: async (k) => (await ask(k)).results }, columns),
  ];
}
