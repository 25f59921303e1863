import { get } from "../api.js";
import { card, cards } from "../cards.js";
import { scatter } from "../charts.js";
import { cutTable } from "../cut_lists.js";
import { folded, formula, h, hint } from "../dom.js";
import { score, seen, table, text, word } from "../tables.js";
import { whole } from "../wording.js";

const MAIN_SETTINGS = ["language", "context_type", "window", "boundary", "lemmas", "stopwords", "min_count", "weighting", "reduce", "dimensions", "patterns", "phrases", "examples"];
const FREQUENCY = { title: "Times seen", value: (entry) => entry.frequency };
const RANK = { title: "Rank, from the commonest", value: (entry) => entry.rank };
const CONTENT = { title: "Content", value: (entry) => entry.kl_divergence, linear: true };
const CURVE_POINTS = 40;

export async function content(_, model) {
  const { words } = await get("words/sample", { size: 1200 });
  const settings = Object.entries(model.settings).filter(([, value]) => value !== null).map(([name, value]) => ({ name, value: String(value) }));
  const settingsTable = (name, rows) => table(name, rows, [text("Setting", "name"), text("Value", "value")]);
  return [
    h("h1", {}, model.name),
    hint(`${whole(model.corpus.tokens)} words of text. The model knows ${whole(model.words)} different words, by their company with ${whole(model.contexts)} contexts.`),
    await cards(
      card("Zipf plot", "A few words are very frequent and most are rare. Real text gives a nearly straight line. Each dot is a word.", () =>
        scatter(words, RANK, FREQUENCY), ".half"),
      card("Content against frequency", "Rare words score high by chance alone. In shuffled text, words scatter on both sides of the curve, so only those well above it mean much.", () => [
        scatter(words, FREQUENCY, CONTENT, { name: "What chance gives", points: chanceCurve(words) }),
        formula("Content is the KL divergence of a word’s contexts from the whole corpus’s, in nats. The curve is its mean for as many contexts drawn at random."),
      ], ".half"),
      card("Most specific", "Words that keep the most particular company.", () => ranking("most-specific", "desc")),
      card("Most general", "Words that go with almost anything.", () => ranking("most-general", "asc")),
      card("Settings", `Built by ${model.built_by} on ${model.built_at.slice(0, 10)}.`, () => [
        settingsTable("settings", settings.filter(({ name }) => MAIN_SETTINGS.includes(name))),
        folded("All settings", settingsTable("all-settings", settings)),
      ]),
    ),
  ];
}

// Words are ranked by what their specificity rests on, so that this view agrees with each word's own.
async function ranking(name, order) {
  const ask = (limit) => get("words", { sort: "kl_excess", order, limit });
  const { words, total, min_frequency: floor } = await ask(15);
  const load = async (size) => (await ask(size)).words;
  return [
    cutTable(name, { rows: words, total, load }, [word(), score("Content", "kl_excess"), seen()]),
    hint(`Content beyond what chance gives, among words seen at least ${floor} times.`),
  ];
}

// Chance follows a word's number of contexts, which frequency gives only roughly, so runs of words are averaged.
function chanceCurve(words) {
  const size = Math.ceil(words.length / CURVE_POINTS);
  const runs = Array.from({ length: Math.ceil(words.length / size) }, (_, run) => words.slice(run * size, (run + 1) * size));
  const mean = (run, value) => run.reduce((sum, entry) => sum + value(entry), 0) / run.length;
  return runs.map((run) => [mean(run, FREQUENCY.value), mean(run, (entry) => entry.kl_divergence - entry.kl_excess)]);
}
