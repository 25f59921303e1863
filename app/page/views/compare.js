import { get } from "../api.js";
import { card, cards } from "../cards.js";
import { cutTable } from "../cut_lists.js";
import { chips, figure, formula, h, hint, link, note, sideBySide, titled } from "../dom.js";
import { choice, viewForm, wordField } from "../forms.js";
import { current, varied } from "../location.js";
import { whyMissing } from "../problems.js";
import { models } from "../served.js";
import { context, keyTerm, number, score, together, word as wordColumn } from "../tables.js";
import { ABOUT_G2, counted, decimal, whole } from "../wording.js";

const LISTED = 20;
const DIFFERENCE = "From 0, used alike, to 1, no context in common.";
const ALIKE = 1.05; // a smaller ratio would be printed as 1.0

function thisView() {
  const names = models.map(({ name }) => name);
  const model1 = current().model1 || names.find((name) => name !== current().model2) || names[0];
  const model2 = current().model2 || names.find((name) => name !== model1) || model1;
  return { view: "compare", model1, model2 };
}

export function search({ word }) {
  const { model1, model2 } = thisView();
  const names = models.map(({ name }) => name);
  const field = wordField("Word (optional)", "word", word, { required: false, model: model1 });
  return viewForm("compare", "Compare", field, choice("First corpus", "model1", names, model1), choice("Second corpus", "model2", names, model2));
}

export const corrected = (word) => link(word, thisView());

export function content({ word }) {
  const view = thisView();
  history.replaceState(history.state, "", varied(view)); // so that links and downloads name the pair
  return word?.trim() ? oneWord(word, view) : allWords(view);
}

// These counts are of forms, which may lie in several rows, so no one list of sentences stands behind them.
const uses = number;

async function allWords(view) {
  const { model1, model2 } = view;
  const ask = (k) => get("compare/words", { model1, model2, k });
  const answer = await ask(LISTED);
  const list = { rows: answer.words, load: async (k) => (await ask(k)).words };
  const columns = [wordColumn(view), score("Difference", "difference"), uses(model1, "frequency1"), uses(model2, "frequency2")];
  const typical = answer.compared ? `Among ${counted(answer.compared, "word")} seen ${answer.min_frequency} times in both, the median is ${decimal(answer.median_difference)}.` : "";
  return [
    h("h1", {}, `${model1} and ${model2}`),
    note(answer),
    await cards(
      card("Words used most differently", `${DIFFERENCE} ${typical}`, () => cutTable("differences", list, columns), ".full"),
      typicalOf(model1, model2, view),
      typicalOf(model2, model1, view),
    ),
  ];
}

const typicalOf = (model, reference, view) =>
  card(`Typical of ${model}`, `Its key terms, set against ${reference}. The nearer to 1, the more a term belongs to it.`, async () => {
    const ask = (k) => get("terms", { model, reference, k });
    const answer = await ask(LISTED);
    const list = { rows: answer.results, total: answer.total, load: async (k) => (await ask(k)).results };
    return [note(answer), cutTable(["typical-of", model], list, [keyTerm(view), score("Score", "score"), uses("Seen", "frequency")])];
  }, ".half");

async function oneWord(word, view) {
  const ask = (k) => get("compare", { word, model1: view.model1, model2: view.model2, k });
  const answer = await ask(12);
  const isInBoth = answer.usages.every(({ missing }) => !missing);
  return [
    h("h1", { dir: "auto" }, answer.word),
    note(answer),
    await cards(
      card("How often", "Whether one corpus uses it more, for its size.", () => howOften(answer, view), isInBoth ? ".half" : ".full"),
      isInBoth && card("How differently", "Whether it keeps other company in the two.", () => [
        figure(answer.difference === null ? "Cannot tell" : decimal(answer.difference), DIFFERENCE),
        answer.shared_neighbours.length > 0 && [hint("Neighbours in both corpora:"), chips(answer.shared_neighbours, view)],
      ], ".half"),
      ...answer.usages.map((shown, side) => usage(shown, async (k) => (await ask(k)).usages[side])),
    ),
  ];
}

function howOften(answer, view) {
  const { forms, keyness, is_bound: isBound, usages } = answer;
  return [
    figure(headline(answer, view), usages.map(frequencyIn).join(" ")),
    forms.length > 0 && hint(`Counted in both corpora: ${forms.join(", ")}.`),
    keyness !== null && formula(`Its keyness, the log-likelihood ratio G² of its two frequencies, is ${isBound ? "at least " : ""}${atLeast(Math.abs(keyness), isBound)}. That is a size, not a test. For a test, build one model of both corpora, and ask for its keywords.`),
  ];
}

// A lower bound is rounded down, so that it stays true.
const atLeast = (value, isBound) => decimal(isBound ? Math.floor(10 * value) / 10 : value, 1);

function headline({ log_ratio: doublings, is_bound: isBound, usages }, { model1, model2 }) {
  const isUsed = ({ frequency, frequency_at_least: least }) => frequency > 0 || least > 0;
  if (usages.some(({ frequency }) => frequency === 0) && usages.some(isUsed)) return `Only in ${usages.find(isUsed).model}`;
  if (doublings === null) return "Cannot tell";
  const [ratio, more] = [2 ** Math.abs(doublings), doublings > 0 ? model1 : model2];
  if (isBound) return `At least ${atLeast(ratio, true)} times as common in ${more}`;
  return ratio < ALIKE ? "About as common in both" : `${decimal(ratio, 1)} times as common in ${more}`;
}

function frequencyIn({ model, frequency, per_million: rate, frequency_at_least: least, frequency_at_most: most }) {
  if (frequency !== null) return `In ${model}: ${counted(frequency, "use")}, or ${decimal(rate, 1)} in a million words.`;
  if (least && most) return `In ${model}: ${whole(least)} to ${counted(most, "use")}.`;
  if (least || most) return `In ${model}: ${least ? "at least" : "at most"} ${counted(least || most, "use")}.`;
  return `In ${model}: not counted.`;
}

// `longer` gives the same usage with longer lists.
function usage(shown, longer) {
  const { model, word, missing } = shown;
  const list = (name) => ({ rows: shown[name], load: async (k) => (await longer(k))[name] });
  if (missing) return card(model, "", () => h("p", {}, `The word ${whyMissing(missing, models.find(({ name }) => name === model)).why}.`), ".half");
  const meaning = ["The company that ", link(word, { model }), " keeps here."];
  return card(model, meaning, () => [
    sideBySide(
      titled("Neighbours", cutTable(["neighbours-in", model], list("neighbours"), [wordColumn({ model }), score("Likeness", "score")])),
      titled("Contexts typical of this corpus", cutTable(["contexts-in", model], list("contexts"), [context({ model }), score("Strength", "weight", 0), together({ model, word })])),
    ),
    formula(`Likeness is a cosine, from 0 to 1. ${ABOUT_G2}`),
  ], ".half");
}
