import { declined, get } from "../api.js";
import { card, cards, ofWholeCorpus } from "../cards.js";
import { wordMap } from "../charts.js";
import { MOST_RESULTS, cutTable, foldedTable } from "../cut_lists.js";
import { THIN, chips, contextLink, figure, formula, gauge, h, hint, linesLink, link, note, notice, sideBySide, titled } from "../dom.js";
import { viewForm, wordField } from "../forms.js";
import { current } from "../location.js";
import { selector } from "../selection.js";
import { basis, chance, context, matchCount, matches, score, seen, together, word as wordColumn } from "../tables.js";
import { counted, decimal, graded, listed, percent, scoreName, whole } from "../wording.js";

const STARTERS = 14;
const FEW = 5;
const COMMON = 60e-6; // of the words of the text
const PRUNED = "(rarer contexts, pruned)";
const SPECIFICITY = [[0.9, "Very specific"], [0.65, "Specific"], [0.4, "Middling"], [0.15, "General"], [0, "Very general"]];

// The selection, for the queries that take one.
const within = (parameters) => ({ ...parameters, where: current().where });

export const selectors = () => selector();
export const search = ({ word }) => viewForm(undefined, "Look up", wordField("Word", "word", word));

export async function content({ word: typed, where }, model) {
  if (!typed?.trim()) return welcome(model);
  const answer = await get("content", { word: typed, top: 7, where });
  const { word, frequency, composed_of: parts } = answer;
  const title = h("h1", { dir: "auto" }, word);
  if (parts) {
    return [
      title,
      notice("This phrase was not counted as a term of its own, so these answers are put together from its words: ", listed(parts.map((part) => link(part))), "."),
      await cards(
        neighboursCard(typed),
        contentCard(answer),
        ofWholeCorpus(card("Broader", "What it is a kind of.", () => relatives(typed, { Broader: "hypernyms" }).catch(unknownHead))),
      ),
    ];
  }
  return [
    title,
    reading(typed.trim(), answer),
    hint("Seen ", linesLink(counted(frequency, "time"), { word }), where.length ? " in the selected documents." : ` in ${whole(model.corpus.tokens)} words.`, model.settings.examples !== 0 && " An underlined count opens to its sentences."),
    mergedForms(answer),
    frequency < THIN && notice("Thin evidence: this word is rare here, so read its scores with care."),
    await cards(
      neighboursCard(word),
      ofWholeCorpus(card("Map", "The neighbours, placed so that similar words lie close together.", async () => wordMap((await get("map", { word, k: 24 })).points), ".wide")),
      card("Top contexts", "The company it keeps. The stronger, the more that word is drawn to this one.", () => topContexts(answer, model)),
      contentCard(answer),
      ofWholeCorpus(card("Opposites", "Words that may mean the reverse, the likeliest first.", () => opposites(word))),
      ofWholeCorpus(card("Broader and narrower", "What it is a kind of, and what kinds of it there are.", () => relatives(word, { Broader: "hypernyms", Narrower: "hyponyms" }), ".half")),
      ofWholeCorpus(card("Senses", "The different ways in which it seems to be used, each named after the words that it then resembles.", () => senses(word), ".half")),
      ofWholeCorpus(card("Sketch", "Its typical partners, by their place in the sentence. The higher the score, the more typical.", () => sketch(word, model.settings), ".full")),
    ),
  ];
}

async function welcome(model) {
  return [
    h("h1", {}, "You shall know a word by the company it keeps"),
    h("p", {}, `${whole(model.words)} words, learned from ${whole(model.corpus.tokens)} words of text. Every score comes with the counts behind it.`),
    hint("Look up a word, or start with one of these:"),
    h("p.chips", {}, await starters(model)),
  ];
}

// A corpus with a subject starts from its key terms, and any other from common words with much content.
async function starters({ corpus }) {
  const keyTerms = await get("terms", within({ k: 100 }));
  const common = { sort: "kl_excess", min_frequency: Math.ceil(corpus.tokens * COMMON), limit: 100 };
  const entries = keyTerms.ranked_by === "form" ? (await get("words", common)).words : keyTerms.results;
  const isPlain = (text) => /^[^\p{Lu}\d]{4,}$/u.test(text); // not a name, a number or a unit
  const merit = ({ word, term = word, frequency }) => isPlain(term) + (frequency >= THIN);
  return entries.sort((a, b) => merit(b) - merit(a)).slice(0, STARTERS).map(({ word, term }) => link(word, {}, term));
}

function reading(typed, { word, other_readings: others }) {
  if (typed === word && !others.length) return null;
  return h("p", {}, typed !== word && `“${typed}” opened “${word}”. `, others.length > 0 && ["Other readings: ", listed(others.map((other) => link(other))), "."]);
}

function mergedForms({ word, forms }) {
  const entries = Object.entries(forms ?? {});
  return entries.some(([form]) => form !== word) && hint("Counts ", listed(entries.map(([form, count]) => [h("bdi", {}, form), ` (${whole(count)})`])), ".");
}

const neighboursCard = (word) =>
  card("Neighbours", "Words used in much the same way. A likeness of 0 is unrelated, and 1 is identical use.", async () => {
    const load = async (k) => (await get("similar", within({ word, k }))).neighbours;
    return [
      cutTable("neighbours", { rows: await load(14), load }, [wordColumn(), score("Likeness", "score"), seen()]),
      formula("Likeness is the cosine of the two words’ vectors, which are made from the counts of their contexts."),
    ];
  });

async function topContexts({ word, frequency }, { settings }) {
  const ask = (top) => get("vector", within({ word, top, min_count: frequency < THIN ? 1 : 3 }));
  const { contexts, total } = await ask(14);
  const load = async (size) => (await ask(size)).contexts;
  const reach = settings.context_type === "window" ? `within ${counted(settings.window, "word")} of it` : "that grammar links to it";
  const isPmi = settings.weighting.endsWith("pmi");
  return [
    cutTable("contexts", { rows: contexts, total, load }, [context(), score("Strength", "weight"), together({ word })]),
    formula(`A context is a word ${reach}. Strength is its ${settings.weighting.toUpperCase()} weight`,
      isPmi ? ", from the logarithm of how much more often the two meet than chance would have them." : "."),
  ];
}

function contentCard({ word, frequency, contexts, total, specificity, kl_divergence: divergence, kl_excess: excess, self_information: rarity }) {
  const columns = [context(), score("Adds", "contribution", 3), ...(frequency ? [together({ word })] : [])];
  const unpruned = (rows) => rows.filter((each) => each.context !== PRUNED);
  const load = async (top) => unpruned((await get("content", within({ word, top }))).contexts);
  return card("Semantic content", "A specific word keeps particular company. A general one goes with almost anything.", () => [
    frequency && figure(graded(specificity, SPECIFICITY), `More specific than ${percent(specificity)} of words, allowing for chance. These contexts add the most:`),
    frequency && gauge(specificity),
    cutTable("content", { rows: unpruned(contexts), total, load }, columns),
    formula(`The KL divergence of its contexts from the whole corpus’s is ${decimal(divergence)} nats, where 0 is no different.`,
      frequency && ` Chance alone gives a word this frequent about ${decimal(divergence - excess)}. Its specificity is the rank of what is left, among all single words.`,
      frequency && ` Its self-information, or rarity, is ${decimal(rarity)}.`),
  ]);
}

// `paths` gives the route of each list, by its title.
async function relatives(word, paths) {
  const withMatches = ({ results }) => results.map((row) => ({ ...row, matches: matches(row.evidence) }));
  const list = async ([title, path]) => {
    // A short answer is not the start of the long one: it leaves less room for terms such as "small animal".
    const [few, all] = await Promise.all([FEW, MOST_RESULTS].map((k) => get(path, { word, k })));
    const columns = [wordColumn(), chance(few.calibrated), basis(), matchCount()];
    return { answer: few, table: titled(title, foldedTable(title.toLowerCase(), withMatches(few), withMatches(all), columns)) };
  };
  const lists = await Promise.all(Object.entries(paths).map(list));
  const [{ answer }] = lists;
  return [
    note(answer),
    lists.map(({ table }) => table),
    formula(`A link rests on patterns such as “animals such as cats”, on a term’s head word, or on similar words. Its ${scoreName(answer.calibrated)} weighs all three. A match is one use of a pattern.`),
  ];
}

// A phrase whose head is no noun of the model has no broader terms, and so no card.
function unknownHead(error) {
  if (!error.reason) throw error;
  return null;
}

async function opposites(word) {
  const answer = await get("antonyms", { word, k: MOST_RESULTS, min_score: 0.1 }).catch(declined);
  if (!answer) return hint("This model was built without the patterns that find them.");
  return [
    note(answer),
    foldedTable("opposites", answer.results.slice(0, FEW), answer.results, [wordColumn(), chance(!answer.note)]),
    formula("Opposites are used alike, and stand together in phrases such as “from hot to cold”."),
  ];
}

async function senses(word) {
  const usages = (await get("senses", { word, top: 6 })).senses;
  const found = usages.map(({ label, share, neighbours, contexts }) =>
    titled(`Like ${label}`,
      hint(usages.length > 1 ? `Its share is ${percent(share)}. Often near ` : "Only this one usage stands out. Often near ", listed(contexts.map((each) => contextLink(each.context))), "."),
      chips(neighbours)));
  return [sideBySide(found), formula("Its neighbours and contexts are clustered, and its counts are divided among the clusters. A usage may be a topic or a name.")];
}

// Where a partner stands, for a reader who does not know the grammar's terms.
function frame(relation, word) {
  if (["modifiers", "object of", "subjects", "after a preposition", "word before"].includes(relation)) return `… ${word}`;
  return ["modifies", "subject of", "objects", "with a preposition", "word after"].includes(relation) && `${word} …`;
}

async function sketch(word, { language }) {
  const answer = await get("sketch", { word, top: 6 }).catch(declined);
  if (!answer?.relations.length) return null;
  const list = (relation, rows) => {
    const load = async (top) => (await get("sketch", { word, top })).relations.find((each) => each.relation === relation).contexts;
    const columns = [context(), score("Score", "weight", 1), together({ word, relation })];
    return cutTable(["sketch", relation], { rows, total: answer.totals[relation], load }, columns);
  };
  const group = ({ relation, contexts }) =>
    titled([relation, " ", language === "en" && h("span.hint", {}, frame(relation, word))], list(relation, contexts));
  return [note(answer), sideBySide(answer.relations.map(group)), formula("The score is logDice: at most 14, and one point more means twice as typical.")];
}
