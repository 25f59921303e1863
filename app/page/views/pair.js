import { get, post } from "../api.js";
import { card, cards } from "../cards.js";
import { cutTable } from "../cut_lists.js";
import { figure, folded, formula, h, hint, link, note, notice, sideBySide, titled } from "../dom.js";
import { viewForm, wordField } from "../forms.js";
import { current, varied } from "../location.js";
import { context, matchCount, matches, score, table, text, together } from "../tables.js";
import { ABOUT_G2, counted, decimal, graded, listed, percent } from "../wording.js";

const MEASURES = {
  combined: "Weighs phrases like “animals such as cats” with the other evidence.",
  patterns: "Which word such phrases more often name as the class.",
  kl: "The general word’s contexts are closer to the corpus average.",
  self_information: "The general word is the more frequent one.",
  weeds_precision: "The general word has more of the other’s contexts.",
  clarke_de: "The general word matches more of the other’s context weights.",
  inv_cl: "The general word includes the other’s contexts, and has more besides.",
  slqs: "The general word’s typical contexts are less choosy themselves.",
};
const VERDICTS = [[0.9, " is a kind of "], [0.7, " is probably a kind of "], [0.3, " may be a kind of "], [0, null]];
const UNCALIBRATED_VERDICTS = [[0.7, " seems to be a kind of "], [0.3, " may be a kind of "], [0, null]];
const BASES = {
  patterns: "It rests on patterns: phrases in the corpus that say so.",
  "head word": "It rests on the term’s head word, as “tea” is the head of “iced tea”.",
  "similar words": "It rests on similar words: the corpus says so of them, and not of this one.",
};
const SHARED = 10;

export const search = ({ word1, word2 }) =>
  viewForm("pair", "Compare", wordField("First word", "word1", word1), wordField("Second word", "word2", word2));

export const corrected = (word, error) => h("a", { href: varied({ [error.word === current().word1 ? "word1" : "word2"]: word }) }, word);

export async function content(typed) {
  if (!typed.word1?.trim() || !typed.word2?.trim()) return [h("h1", {}, "Two words"), h("p", {}, "How alike are they, and which is the more general?")];
  const asked = { word1: typed.word1, word2: typed.word2 };
  const [order, likeness] = await Promise.allSettled([post("order-pair", asked), get("similarity", { ...asked, top: SHARED })]);
  if (order.value) return twoWords(asked, order.value, likeness);
  const failure = order.reason;
  if (!failure.word) throw failure;
  return withUncountedTerm(asked, likeness);
}

const heading = (word1, word2) => h("h1", {}, link(word1), " and ", link(word2));

async function twoWords(asked, order, likeness) {
  const contrast = await get("contrast", asked);
  const opened = (key) => asked[key].trim() !== contrast[key] && `“${asked[key].trim()}” opened “${contrast[key]}”. `;
  return [
    heading(contrast.word1, contrast.word2),
    hint(opened("word1"), opened("word2")),
    await cards(
      verdictCard(() => [verdict(order), note(order), measures(order)]),
      evidenceCard(order),
      similarityCard(asked, likeness),
      card("Distinguishing contexts", "The stronger, the surer it is that a context prefers one of the two words.", () =>
        [sideBySide(telling(asked, contrast, 1), telling(asked, contrast, 2)), formula(ABOUT_G2)], ".wide"),
    ),
  ];
}

// A phrase or compound with no counts of its own is placed as a hierarchy would place it, so that the two views agree.
async function withUncountedTerm(asked, likeness) {
  const { edges, suggestions = [], calibrated } = await post("taxonomy", { terms: Object.values(asked) });
  const [edge = { evidence: [] }] = [...edges, ...suggestions];
  if (likeness.reason && !edge.hypernym) throw likeness.reason;
  const parts = likeness.value?.composed_of ?? [];
  return [
    heading(asked.word1.trim(), asked.word2.trim()),
    notice("A term that has no counts of its own is judged by its parts", parts.length > 0 && [": ", listed(parts.map((part) => link(part)))], "."),
    await cards(verdictCard(() => verdict({ ...edge, calibrated })), likeness.value && similarityCard(asked, likeness, ".half")),
  ];
}

const verdictCard = (content) =>
  card("Which is more general?", "Whether one is a kind of the other, as a cat is a kind of animal.", content, ".half");

function verdict({ hyponym, hypernym, score, confidence, basis, calibrated }) {
  const verb = hypernym && graded(score, calibrated ? VERDICTS : UNCALIBRATED_VERDICTS);
  const headline = verb ? [link(hyponym), verb, link(hypernym)] : "No good sign that either is a kind of the other";
  if (!hypernym) return figure(headline);
  const claim = `“${hyponym}” is a kind of “${hypernym}”`;
  return figure(headline,
    calibrated ? `The chance that ${claim} is ${percent(score)}. ` : `That ${claim} scores ${decimal(score)}, from 0 to 1. `,
    verb && BASES[basis],
    calibrated && confidence && ` If you know that one is a kind of the other, the chance that it is this way round is ${percent(confidence)}.`);
}

function measures(order) {
  const rows = Object.entries(order.measures).map(([measure, { hypernym }]) => ({ measure, idea: MEASURES[measure], general: hypernym }));
  const general = (word) => (word ? [link(word), word !== order.hypernym && h("span.warning", {}, " (disagrees)")] : "tie");
  const columns = [text("Measure", "measure"), text("More general", "general", general), text("Idea", "idea", (idea) => h("span.hint", {}, idea))];
  return folded("Each measure’s verdict", table("measures", rows, columns));
}

const evidenceCard = (order) =>
  card("Evidence", "Phrases in the corpus that name X as a kind of Y.", () => {
    const rows = [...Map.groupBy(order.evidence, ({ x }) => x)].map(([x, evidence]) => {
      const phrases = evidence.map((match) => `${match.pattern} (${match.count})`).join("; ");
      return { x, y: evidence[0].y, evidence, phrases, matches: matches(evidence) };
    });
    return table("evidence", rows, [text("X", "x", (x) => link(x)), text("Y", "y", (y) => link(y)), matchCount(), text("Phrases", "phrases")]);
  }, ".half");

const similarityCard = (asked, { value: answer, reason: failure }, size) =>
  card("Similarity", "How much the two words keep the same company.", () => {
    if (failure) throw failure;
    const { word1, word2, shared_context_count: total } = answer;
    const counts = [together({ word: word1 }, word1, "count1"), together({ word: word2 }, word2, "count2")];
    const columns = [context(), score("Adds", "contribution", 4), ...(answer.composed_of ? [] : counts)];
    const load = async (top) => (await get("similarity", { ...asked, top })).shared_contexts.slice(0, top); // a last entry sums the rest
    return [
      figure(decimal(answer.score), `0 is unrelated, and 1 is identical use. They share ${counted(total, "context")}, and these count most:`),
      cutTable("shared", { rows: answer.shared_contexts.slice(0, SHARED), total, load }, columns),
      formula(`The score is the cosine in the ${answer.space} space. All the shared contexts add up to the cosine in the sparse space, ${decimal(answer.sparse_score)}.`),
    ];
  }, size);

// `side` is 1 for the first word, and 2 for the second.
function telling(asked, contrast, side) {
  const word = contrast[`word${side}`];
  const load = async (top) => (await get("contrast", { ...asked, top }))[`contexts${side}`];
  const list = { rows: contrast[`contexts${side}`], total: contrast[`total${side}`], load };
  return titled(["More with ", link(word)], cutTable(["more-with", word], list, [context(), score("Strength", "weight", 0), together({ word })]));
}
