import { get, post } from "../api.js";
import { card, cards, decimal, figure, h, hint, link, percent, problem, whole } from "../dom.js";
import { viewForm, wordField } from "../forms.js";
import { href } from "../location.js";
import { context, count, score, sideBySide, table, text, titled } from "../tables.js";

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

export async function pairView({ word1, word2 }) {
  const search = viewForm("pair", "Compare", wordField("First word", "word1", word1), wordField("Second word", "word2", word2));
  if (!word1 || !word2) return [h("h1", {}, "Two words"), h("p", {}, "How alike are they, and which is the more general?"), search];
  let order, contrast;
  try {
    [order, contrast] = await Promise.all([post("order-pair", { word1, word2 }), get("contrast", { word1, word2 })]);
  } catch (error) {
    const instead = (word) => h("a", { href: href({ view: "pair", word1, word2, [error.word === word1 ? "word1" : "word2"]: word }) }, word);
    return [search, problem(error, instead)];
  }
  ({ word1, word2 } = contrast);
  const telling = (word, contexts) => titled(["More with ", link(word)], table("distinguishing", contexts, [context(), score("G²", "weight", 0), count("Count")]));
  return [
    search,
    h("h1", {}, link(word1), " and ", link(word2)),
    await cards(
      card("Similarity", "How much the two words keep the same company.", () => similarity(word1, word2)),
      card("Which is more general?", "Each measure gives its own verdict, so you can see where they disagree.", () => ordering(order), ".wide"),
      card("Distinguishing contexts", "G² grows with the evidence that a context prefers one of the two words.", () =>
        sideBySide(telling(word1, contrast.contexts1), telling(word2, contrast.contexts2)), ".half"),
      card("Evidence", "Phrases in the corpus that name X as a kind of Y.", () =>
        table("evidence", order.evidence, [text("Pattern", "pattern"), text("X", "x", (x) => link(x)), text("Y", "y", (y) => link(y)), count("Count")]), ".half"),
    ),
  ];
}

async function similarity(word1, word2) {
  const answer = await get("similarity", { word1, word2, top: 10 });
  return [
    figure(decimal(answer.score), `Cosine in the ${answer.space} space: 0 is unrelated, 1 is identical use.`),
    hint(`${whole(answer.shared_context_count)} shared contexts add up to a sparse cosine of ${decimal(answer.sparse_score)}. The largest:`),
    table("shared", answer.shared_contexts.slice(0, 10), [context(), score("Adds", "contribution", 4), count(word1, "count1"), count(word2, "count2")]),
  ];
}

function ordering(order) {
  const rows = Object.entries(MEASURES).map(([measure, idea]) => ({ measure, idea, general: order.measures[measure].hypernym }));
  const verdict = (word) => (word ? [link(word), word !== order.hypernym && h("span.disagrees", {}, " (disagrees)")] : "tie");
  const related = order.is_a_probability > 0.5;
  const headline = !order.hypernym ? "A tie" : related ? [link(order.hyponym), " is a kind of ", link(order.hypernym)] : "Probably neither is a kind of the other";
  const chances = `The chance of an is-a relation is ${percent(order.is_a_probability)}.`;
  return [
    figure(headline, order.hypernym ? `${chances} If there is one, “${order.hypernym}” is the broader word with ${percent(order.confidence)} confidence.` : chances),
    order.note && h("p.notice", {}, order.note),
    table("measures", rows, [text("Measure", "measure"), text("More general", "general", verdict), text("Idea", "idea", (idea) => h("span.hint", {}, idea))]),
  ];
}
