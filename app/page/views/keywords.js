// Two selections of documents, side by side: the words typical of each, and those that they use differently.

import { get } from "../api.js";
import { card, cards, later } from "../cards.js";
import { quoted } from "../concordance.js";
import { cutTable } from "../cut_lists.js";
import { code, contextLink, formula, h, hint, link, note, notice } from "../dom.js";
import { form, wordField } from "../forms.js";
import { chosenGrouping, groupCondition, groupName } from "../groupings.js";
import { current, go, href, varied } from "../location.js";
import { described, fields, holdsText, needsText, otherSide, parts, selector } from "../selection.js";
import { number, score, table, text } from "../tables.js";
import { counted, decimal, listed, whole } from "../wording.js";

const LISTED = 15;
const QUOTED = 6;
const MOST_GROUPS = 12;
const ABOUT_CHANCE = "Chance is judged by how documents vary, since words come in bursts. Of all the words with a q-value up to 0.05, about one in twenty at most is expected to be chance.";

export const selectors = async () => holdsText() && [await selector(), await selector("against", "Against", "all the others")];

export const search = ({ word }) =>
  holdsText() && form("Look closer", wordField("Word (optional)", "word", word, { required: false }), (values) => go(varied(values)));

export const corrected = (word) => h("a", { href: varied({ word }), dir: "auto" }, word);

export async function content(parameters) {
  if (!holdsText()) return [h("h1", {}, "Keywords"), needsText()];
  const { where, against, word } = parameters;
  if (!(await fields()).length) return [h("h1", {}, "Keywords"), notice("No field tells these documents apart. Build from several files, or with ", code("--keep-fields all"), ".")];
  if (word?.trim()) return oneWord(parameters);
  if (!where.length) return [h("h1", {}, "Who says what, and is that chance?"), h("p", {}, "Add a condition to “Documents” above, to set some documents against the rest.")];
  return [
    h("h1", {}, "Keywords and shifts"),
    await cards(
      keywordsCard(`Typical where ${described(where)}`, { where, against }),
      keywordsCard(against.length ? `Typical where ${described(against)}` : "Typical of all the others", { where: against, against: where }),
      shiftsCard({ where, against }),
    ),
  ];
}

const opening = () => text("Word", "word", corrected);
const qValue = () => number("q-value", "q_value", (q) => (q === null ? "no test" : q < 0.001 ? "< 0.001" : decimal(q, 3)));

async function findings(path, sides, name, columns) {
  const ask = (k) => get(path, { ...sides, k, max_q: current().all ? 1 : null });
  const answer = await ask(LISTED);
  const { where, against, significant, tested, total, results: rows } = answer;
  const other = current().all ? ["List only the findings", null] : ["List those within chance too", true];
  return [
    hint(`${counted(where.documents, "document")} against ${whole(against.documents)}. `,
      significant !== null && [`Beyond chance, on the two sides together: ${whole(significant)} of ${counted(tested, "word")}. `, h("a", { href: varied({ all: other[1] }) }, other[0])]),
    (significant === null || total > 0) && note(answer), // otherwise it says what the link above does
    cutTable(name, { rows, total, load: async (k) => (await ask(k)).results }, columns),
  ];
}

function keywordsCard(title, sides) {
  const columns = [opening(), score("Doublings", "log_ratio", 1), number("Uses", "count"), number("Documents", "documents"), qValue()];
  return card(title, "The words that these documents use more. A word opens to its lines.", async () => [
    await findings("keywords", sides, ["keywords-of", ...(sides.where.length ? sides.where : ["the others"])], columns),
    formula(`Doublings are log₂ of the ratio of the two rates: 1 is twice as common, and 3 is eight times. A document that meets both selections counts for this card’s side. ${ABOUT_CHANCE}`),
  ], ".half");
}

const shiftsCard = (sides) =>
  card("Used differently", "The words that keep other company on the two sides, however often each uses them. A word opens to its lines.", () => [
    later(findings("shifts", sides, "shifts", [opening(), score("Difference", "difference"), number("Uses", "count"), number("Against", "against_count"), qValue()])),
    formula(`The difference is the distance between a word’s contexts on the two sides, less chance and the drift of all words. ${ABOUT_CHANCE}`),
  ], ".full");

async function oneWord(parameters) {
  const { where, word } = parameters;
  const sides = where.length ? [where, otherSide(parameters)] : [];
  const { word: name } = await get("examples", { word, k: 1 });
  return [
    h("h1", {}, link(name)),
    where.length > 0 && h("p", {}, h("a", { href: varied({ word: null, by: null }) }, "← All the words")),
    await cards(...sides.map((side) => linesCard(name, side)), shiftCard(name, parameters)),
  ];
}

function linesCard(word, where) {
  if (!where) return card("Lines of the others", "", () => hint("To read the other side’s lines, add a condition to “Against”."), ".half");
  return card(`Lines where ${described(where)}`, "", async () => {
    const { total, examples } = await get("examples", { word, where, k: QUOTED });
    if (!total) return hint("These documents never use it.");
    return [quoted(examples), h("p.chips", {}, h("a", { href: href({ view: "lines", word, where }) }, total > 1 ? `All ${whole(total)} lines` : "Its one line"))];
  }, ".half");
}

const shiftCard = (word, { by, where }) =>
  card("Group by group", "Its company in each group of the corpus’s documents. A count opens to its lines.", async () => {
    const grouping = await chosenGrouping(by, MOST_GROUPS, where[0] && parts(where[0]).field);
    return [
      grouping.form,
      later(groupUses(word, grouping)),
      formula("Content is the KL divergence of its contexts from the whole corpus’s, on samples of one size. Own contexts are those that it has more than in the other groups. With few uses, a group has no content or neighbours."),
    ];
  }, ".full");

async function groupUses(word, { by, label }) {
  const { groups } = await get("shift", { word, by, k: 6 });
  const rows = groups.map((group) => ({ ...group, contexts: group.contexts.map(({ context }) => context), neighbours: group.neighbours.map((each) => each.word) }));
  const lines = (count, { value }) => (count ? h("a.count", { href: href({ view: "lines", word, where: [groupCondition(by, value)] }) }, whole(count)) : "0");
  return table(["use-by", by], rows, [
    text(label, "value", groupName),
    number("Uses", "count", lines),
    number("In a million", "per_million", (rate) => decimal(rate, 1)),
    number("Content", "kl_equal_size", (divergence) => (divergence === null ? "" : decimal(divergence))),
    text("Own contexts", "contexts", (contexts) => listed(contexts.map((each) => contextLink(each)))),
    text("Neighbours", "neighbours", (words) => listed(words.map((each) => link(each)))),
  ]);
}
