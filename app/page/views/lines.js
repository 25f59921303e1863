// The sentences behind a count.

import { get } from "../api.js";
import { card, cards } from "../cards.js";
import { PAGE, lineDownloads, offsetOf, paged, quoted } from "../concordance.js";
import { code, contextLink, h, hint, link, note, notice } from "../dom.js";
import { selector } from "../selection.js";
import { counted, whole } from "../wording.js";
import { search as wordSearch } from "./word.js";

export const selectors = ({ corpus, everywhere }) => !corpus && !everywhere && selector();
export const search = (parameters) => !parameters.corpus && wordSearch(parameters);

export async function content({ word, context, relation, hypernym, corpus, where, everywhere, offset }) {
  if (!word?.trim()) return h("h1", {}, "Look up a word, and click a count for its sentences");
  const isSelected = where.length > 0 && !corpus && !everywhere;
  const ask = (page) => get("examples", { word, context, relation, hypernym, ...(isSelected && { where }), ...page });
  const answer = await ask({ k: PAGE, offset: offsetOf({ offset }) });
  const view = corpus && { model: corpus };
  const partner = [hypernym && [" as a kind of ", link(hypernym, view)], context && [" with ", contextLink(context, view)], relation && ` (${relation})`];
  return [
    h("h1", {}, link(answer.word, view), partner),
    hint(`Counted ${counted(answer.count, "time")} in ${corpus ? `“${corpus}”` : isSelected ? "the selected documents" : "the corpus"}.`),
    answer.holds === "all" ? note(answer) : howToKeepText(answer),
    answer.total > 0 && (await cards(card("Sentences", "", () => [paged(answer, quoted), lineDownloads(ask, answer.total)], ".full"))),
  ];
}

function howToKeepText({ holds, total }) {
  const kept = holds === "none" ? "This model holds the counts, but none of its text." : `This model keeps a sample of its text, which has ${total ? whole(total) : "none"} of these.`;
  return notice(`${kept} To read them all, build a model that keeps the whole: `, code("wordcompany build FOLDER -o my.npz --examples all"));
}
