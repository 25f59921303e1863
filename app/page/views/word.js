import { get } from "../api.js";
import { chart, colour, points } from "../charts.js";
import { THIN, card, cards, chips, contextLink, decimal, figure, gauge, h, hint, link, percent, problem, whole } from "../dom.js";
import { viewForm, wordField } from "../forms.js";
import { context, count, score, sideBySide, table, text, titled, word as wordColumn } from "../tables.js";

export async function wordView({ word }, model) {
  const search = viewForm(undefined, "Look up", wordField("Word", "word", word));
  if (!word?.trim()) return [await welcome(model, search)];
  let content;
  try {
    content = await get("content", { word, top: 7 });
  } catch (error) {
    return [search, h("h1", {}, word), problem(error)];
  }
  if (content.composed_of) {
    const note = hint("This phrase was not counted as one word. Its content is composed from:");
    return [search, h("h1", {}, content.word), note, chips(content.composed_of), await cards(contentCard(content))];
  }
  word = content.word;
  const map = get("map", { word, k: innerWidth < 680 ? 14 : 24 });
  return [
    search,
    h("h1", { dir: "auto" }, word),
    hint(`Seen ${whole(content.frequency)} times in ${whole(model.corpus.tokens)} words.`, content.other_readings.map((other) => [" Also ", link(other), "."])),
    content.frequency < THIN && h("p.notice", {}, "Thin evidence: this word is rare here, so read its scores with care."),
    await cards(
      card("Neighbours", "Words used in similar contexts. A cosine of 1 would mean identical use.", async () =>
        table("neighbours", (await map).points.slice(1, 15), [wordColumn(), score("Cosine", "score"), count("Seen", "frequency")])),
      card("Map", "The neighbours, placed so that similar words lie close together.", async () => neighbourMap((await map).points), ".wide"),
      card("Top contexts", `The company it keeps, weighted by ${model.settings.weighting}.`, () => topContexts(word, content.frequency)),
      contentCard(content),
      card("Broader and narrower", "The chance of an is-a relation, from phrases like “animals such as cats”.", () => relatives(word)),
      card("Senses", "Groups of neighbours that suggest different usages, with each one’s share of the contexts.", () => senses(word), ".full"),
      (model.tables.includes("sketch") || model.tables.includes("near") || model.tables.includes("coordination")) &&
        card("Sketch", "Typical partners in each relation. One more point of logDice means twice as typical.", () => sketch(word), ".full"),
      model.settings.examples > 0 && card("Examples", "Sentences from the corpus.", () => examples(word), ".full"),
    ),
  ];
}

async function welcome(model, search) {
  const { words } = await get("words", { offset: Math.floor(Math.min(model.words / 10, 1500)), limit: 14 });
  return [
    h("h1", {}, "You shall know a word by the company it keeps"),
    h("p", {}, `${whole(model.words)} words, learned from ${whole(model.corpus.tokens)} words of text. Every score comes with the counts behind it.`),
    search,
    hint("Or start with one of these:"),
    chips(words.map(({ word }) => word)),
  ];
}

// Points whose labels would overlap are eased apart, up and down.
function spread(entries) {
  const span = (key) => Math.max(...entries.map((entry) => entry[key])) - Math.min(...entries.map((entry) => entry[key])) || 1;
  const [letter, line] = [span("x") / (innerWidth < 680 ? 30 : 75), span("y") / 13];
  const placed = entries.map((entry) => ({ ...entry }));
  for (let round = 0; round < 60; round++) {
    for (const [place, a] of placed.entries()) {
      for (const b of placed.slice(place + 1)) {
        if (Math.abs(a.x - b.x) > (letter * (a.word.length + b.word.length + 1)) / 2 || Math.abs(a.y - b.y) > line) continue;
        const step = ((Math.sign(a.y - b.y) || 1) * line) / 10;
        [a.y, b.y] = [a.y + step, b.y - step];
      }
    }
  }
  return placed;
}

function neighbourMap(entries) {
  const colours = (others) => entries.map((_, place) => colour(place ? others : "warm"));
  const marker = { color: colours("accent"), size: entries.map((_, place) => (place ? 7 : 13)) };
  const style = { mode: "markers+text", textposition: "top center", textfont: { color: colours("ink"), size: 13 }, marker, cliponaxis: false };
  const layout = { xaxis: { visible: false }, yaxis: { visible: false }, margin: { l: 25, r: 25, t: 10, b: 10 } };
  return chart("A map of the neighbours", [points(spread(entries), ({ x }) => x, ({ y }) => y, style)], layout);
}

async function topContexts(word, frequency) {
  const { contexts } = await get("vector", { word, top: 14, min_count: frequency < THIN ? 1 : 3 });
  return table("contexts", contexts, [context(), score("Weight", "weight"), count("Count")]);
}

function contentCard(content) {
  return card("Semantic content", "How far its contexts depart from those of the corpus as a whole.", () => [
    figure(`${decimal(content.kl_divergence)} nats`, `KL divergence: higher than for ${percent(content.percentile)} of the vocabulary.`),
    gauge(content.percentile),
    content.frequency && hint(`Chance alone would give a word this frequent ${decimal(content.kl_divergence - content.kl_excess)}. Its self-information, or rarity, is ${decimal(content.self_information)}.`),
    table("content", content.contexts, [context(), score("Contribution", "contribution", 3), count("Count")]),
  ]);
}

function relatives(word) {
  const list = async (title, path) => {
    const { results } = await get(path, { word, k: 5, threshold: 0.7 });
    const rows = results.map((row) => ({ ...row, count: row.evidence.reduce((sum, match) => sum + match.count, 0) }));
    return titled(title, table(path, rows, [wordColumn(), score("Chance", "score"), count("Matches")]));
  };
  return Promise.all([list("Broader", "hypernyms"), list("Narrower", "hyponyms")]);
}

async function senses(word) {
  const found = (await get("senses", { word, top: 6 })).senses.map((sense) =>
    titled(`${percent(sense.share)} · content ${decimal(sense.kl_divergence)}`, [
      chips(sense.neighbours),
      hint("Near ", sense.contexts.map((each, place) => [place > 0 && ", ", contextLink(each.context)])),
    ]));
  return sideBySide(found);
}

async function sketch(word) {
  const { relations } = await get("sketch", { word, top: 6 });
  const columns = [context(), score("logDice", "weight", 1), count("Count")];
  return sideBySide(relations.map(({ relation, contexts }) => titled(relation, table(relation.replace(/\W/g, "-"), contexts, columns))));
}

async function examples(word) {
  const lines = (await get("examples", { word })).examples;
  return h("div.concordance", {}, table("examples", lines, [text("Before", "left"), text("Word", "keyword"), text("After", "right")]));
}
