// The corpus's key terms, or the reader's own, as a hierarchy. A list lives in the URL's fragment, which has no
// length limit at the server.

import { get, post } from "../api.js";
import { card, cards, ofWholeCorpus } from "../cards.js";
import { extent } from "../cut_lists.js";
import { folded, formula, h, hint, note, notice } from "../dom.js";
import { download, serviceDownload } from "../downloads.js";
import { draft, keepDraft } from "../drafts.js";
import { choice, form } from "../forms.js";
import { hierarchy } from "../hierarchy.js";
import { current, fragment, go, href, varied } from "../location.js";
import { didYouMean, whyMissing } from "../problems.js";
import { selector } from "../selection.js";
import { keyTerm, score, seen, table } from "../tables.js";
import { readTerms, writeTerms } from "../term_list.js";
import { counted } from "../wording.js";

const LONGEST_TERM = 256;
const FOR_DEMO = ["animal", "bird", "eagle", "sparrow", "mammal", "cat", "whale", "blue whale", "beverage", "beer", "tea", "green tea"];
const FEW = 3;
const SIZES = ["50", "100", "200", "500", "1000", "2000"];
const USUAL_SIZE = "100";
const THRESHOLDS = ["0.9", "0.7", "0.5", "0.3", "0.1"];

const thresholdOf = ({ threshold }) => (threshold > 0 && threshold <= 1 ? Number(threshold) : undefined);

export const selectors = () => selector();

export function search(parameters) {
  const threshold = thresholdOf(parameters)?.toString();
  const offered = [...new Set([...THRESHOLDS, threshold].filter(Boolean))].sort((a, b) => b - a);
  const box = h("textarea", { name: "terms", rows: 3, dir: "auto", placeholder: "Leave this empty for the corpus’s key terms" }, fragment());
  const fields = [
    h("label", {}, "Your own terms: one a line, or all on one line with commas", box),
    !fragment() && choice("Or this many key terms", "k", SIZES, parameters.k ?? USUAL_SIZE),
    choice("Score that a link needs", "threshold", [["", "The usual"], ...offered.map((least) => [least, `${least} or more`])], threshold),
  ];
  const send = ({ terms, ...chosen }) => go(href({ view: "terms", ...chosen }, terms.trim() && terms.trimStart()));
  return [h("h1", {}, "From terms to a hierarchy"), form("Arrange", fields, send)];
}

export async function content(parameters, model) {
  const threshold = thresholdOf(parameters);
  const given = readTerms(fragment());
  if (given.length) return [otherReading(given), await cards(hierarchyCard({ terms: given.filter(fits), threshold }, given, ".full"))];
  const k = Number(SIZES.includes(parameters.k) ? parameters.k : USUAL_SIZE);
  return [
    model.name === "demo" && h("p", {}, "The demo’s text has no one subject, so it does better with a list: try ", listLink("some animals and drinks", FOR_DEMO), "."),
    await cards(hierarchyCard({ k, threshold }, [], ".half"), keyTermsCard(k, parameters.where)),
  ];
}

const fits = (term) => term.length <= LONGEST_TERM;

// A link to another list. What the reader has typed and not sent goes along, as `revise` changes it.
function listLink(label, terms, { revise = (unsent) => [...terms, ...unsent], ...changes } = {}) {
  const target = href({ ...current(), ...changes }, writeTerms(terms));
  const click = () => draft("terms") && keepDraft("terms", writeTerms(revise(readTerms(draft("terms")))), target);
  return h("a", { href: target, click }, label);
}

// A comma may part two terms, or belong to one. The reader is told which it was taken to do.
function otherReading(given) {
  const [cut, uncut] = [true, false].map((atCommas) => readTerms(fragment(), atCommas));
  if (cut.length === uncut.length) return null;
  if (given.length === uncut.length) return hint("Each line or cell is one term, commas and all. ", listLink("Cut them at their commas", cut), ".");
  return hint(`This line was read as ${counted(cut.length, "term")}. `, listLink("Read it as one", uncut), ".");
}

function keyTermsCard(k, where) {
  return card("Key terms", "The words and terms that most belong to this corpus. The nearer to 1, the surer.", async () => {
    const answer = await get("terms", { k, where });
    const name = ["key-terms", `${k}`];
    const written = (label, extension, format) => serviceDownload(label, name, extension, () => get("terms", { k, where, format }));
    const longer = SIZES.find((size) => size > k);
    const rest = k < answer.total && hint(extent(k, answer.total), " ", longer && h("a", { href: varied({ k: longer }) }, "Show more"));
    return [
      note(answer),
      table(name, answer.results, [keyTerm(), score("Score", "score"), seen()], rest),
      written("SKOS", "ttl", "turtle"),
      written("Solr synonyms", "txt", "solr"),
      formula("A term scores by how much commoner it is here than in general use, by how often it occurs, and by its form."),
    ];
  }, ".half");
}

function hierarchyCard(asked, given, size) {
  return ofWholeCorpus(card("Hierarchy", "Each term stands under its likeliest broader term, with what that link rests on.", async () => {
    if (asked.terms?.length === 0) return leftOut([], given);
    const taxonomy = await post("taxonomy", asked);
    const name = ["taxonomy", given[0] ?? "key", counted(given.length || asked.k, "term"), asked.threshold?.toString()];
    const written = (label, extension, format) => serviceDownload(label, name, extension, () => post("taxonomy", asked, { format }));
    return [
      note(taxonomy),
      leftOut(taxonomy.unknown, given),
      !asked.terms && editLink(taxonomy),
      hierarchy(taxonomy),
      written("CSV", "csv", "csv"),
      written("SKOS", "ttl", "turtle"),
      download("JSON", name, "json", () => JSON.stringify(taxonomy, null, 2)),
    ];
  }, size));
}

// The tree stays as it is only with its own terms, which are not all the key terms, and its own threshold.
const editLink = ({ nodes, threshold }) =>
  nodes.length > 0 && h("p", {}, listLink("Edit this list", nodes.map(({ term }) => term), { threshold, k: null }));

function leftOut(unknown, given) {
  const corrected = (wrong) => (right) => {
    const revise = (terms) => terms.map((term) => (term === wrong ? right : term));
    return listLink(right, revise(given), { revise });
  };
  const entries = [
    ...unknown.map((error) => [`“${error.word}” ${whyMissing(error.reason).why}.`, didYouMean(error, corrected(error.word))]),
    ...given.filter((term) => !fits(term)).map((term) => `“${term.slice(0, 40)}…” is too long to be a term.`),
  ];
  if (!entries.length) return null;
  const list = folded(`${counted(entries.length, "term")} could not be placed`, h("ul", {}, entries.map((entry) => h("li", {}, entry))));
  list.open = entries.length <= FEW;
  return notice(list);
}
