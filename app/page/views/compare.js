import { get } from "../api.js";
import { card, cards, chips, decimal, figure, h, hint, link, percent, problem } from "../dom.js";
import { choice, viewForm, wordField } from "../forms.js";
import { context, count, score, sideBySide, table, titled, word as wordColumn } from "../tables.js";

const DIFFERENCE = "From 0, no more difference than chance would give, to 1, no context in common.";

export async function compareView({ word, model1, model2 }, _, models) {
  const names = models.map(({ name }) => name);
  model1 ??= names[0];
  model2 ??= names[1] ?? names[0];
  const view = { view: "compare", model1, model2 };
  const field = wordField("Word (optional)", "word", word);
  field.querySelector("input").required = false;
  const search = viewForm("compare", "Compare", field, choice("First corpus", "model1", names, model1), choice("Second corpus", "model2", names, model2));
  try {
    return [search, await (word ? oneWord(word, view) : allWords(view))];
  } catch (error) {
    return [search, problem(error, (suggestion) => link(suggestion, view))];
  }
}

async function allWords({ model1, model2, view }) {
  const answer = await get("compare/words", { model1, model2, k: 40 });
  const columns = [wordColumn("Word", { view, model1, model2 }), score("Difference", "difference"), count(model1, "frequency1"), count(model2, "frequency2")];
  const typical = answer.compared ? `Among ${answer.compared} words seen ${answer.min_frequency} times in both, the median is ${decimal(answer.median_difference)}.` : "";
  return [
    h("h1", {}, `${model1} and ${model2}`),
    await cards(card("Words used most differently", `${DIFFERENCE} ${typical}`, () => table("differences", answer.words, columns), ".full")),
  ];
}

async function oneWord(word, view) {
  const answer = await get("compare", { word, model1: view.model1, model2: view.model2, k: 12 });
  const usage = ({ model, per_million, content, neighbours, contexts }) =>
    card(model, `${decimal(per_million, 1)} uses per million words. Content ${decimal(content.kl_divergence)}, higher than for ${percent(content.percentile)} of its vocabulary.`, () =>
      sideBySide(
        titled("Neighbours", table("neighbours", neighbours, [wordColumn("Word", view), score("Cosine", "score")])),
        titled("Contexts typical of this corpus", table("contexts", contexts, [context(), score("G²", "weight", 0), count("Count")])),
      ), ".half");
  return [
    h("h1", {}, link(answer.word)),
    await cards(
      card("Difference in usage", DIFFERENCE, () => [
        figure(answer.difference === null ? "Too rare to tell" : decimal(answer.difference), "Neighbours in both corpora:"),
        answer.shared_neighbours.length ? chips(answer.shared_neighbours, view) : hint("None."),
      ], ".full"),
      ...answer.usages.map(usage),
    ),
  ];
}
