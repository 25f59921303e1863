import { get } from "../api.js";
import { axis, chart, colour, points } from "../charts.js";
import { card, cards, h, hint, whole } from "../dom.js";
import { count, score, table, text, word } from "../tables.js";

export async function corpusView(_, model) {
  const { words } = await get("words/sample", { size: 1200 });
  const frequency = (entry) => entry.frequency;
  const noise = { mode: "lines", name: "Sampling noise", showlegend: true, hoverinfo: "skip", line: { color: colour("warm"), width: 2 } };
  const ranking = async (order) => {
    const answer = await get("words", { sort: "kl_divergence", order, limit: 15 });
    const columns = [word(), score("KL", "kl_divergence"), count("Seen", "frequency")];
    return [table("content", answer.words, columns), hint(`Among words seen at least ${answer.min_frequency} times.`)];
  };
  const shown = ["language", "context_type", "window", "boundary", "lemmas", "stopwords", "min_count", "weighting", "smoothing", "reduce", "dimensions", "patterns", "phrases"];
  const settings = Object.entries(model.settings).filter(([, value]) => value !== null).map(([name, value]) => ({ name, value: String(value) }));
  const settingsTable = (rows) => table("settings", rows, [text("Setting", "name"), text("Value", "value")]);
  return [
    h("h1", {}, model.name),
    hint(`${whole(model.corpus.tokens)} words of text, ${whole(model.words)} words in the model, ${whole(model.contexts)} contexts, ${whole(model.pairs)} pairs.`),
    await cards(
      card("Zipf plot", "A few words are very frequent and most are rare. Real text gives a nearly straight line.", () =>
        chart("Frequency against rank", [points(words, ({ rank }) => rank, frequency)], { xaxis: axis("Rank"), yaxis: axis("Frequency") }), ".half"),
      card("Content against frequency", "Rare words score high by chance alone. What lies above the curve is real.", () =>
        chart("KL divergence against frequency", [
          points(words, frequency, (entry) => entry.kl_divergence),
          { ...noise, ...smoothed(words) },
        ], { xaxis: axis("Frequency"), yaxis: axis("KL divergence (nats)", "linear") }), ".half"),
      card("Most contentful", "Words whose contexts differ most from the corpus average.", () => ranking("desc")),
      card("Least contentful", "Words that go with almost anything.", () => ranking("asc")),
      card("Settings", `Built by ${model.built_by} on ${model.built_at.slice(0, 10)}.`, () =>
        [settingsTable(settings.filter(({ name }) => shown.includes(name))), h("details", {}, h("summary.hint", {}, "All settings"), settingsTable(settings))]),
    ),
  ];
}

// Noise follows a word's number of contexts, which frequency gives only roughly, so runs of words are averaged.
function smoothed(words) {
  const size = Math.ceil(words.length / 40);
  const runs = Array.from({ length: Math.ceil(words.length / size) }, (_, run) => words.slice(run * size, (run + 1) * size));
  const mean = (value) => runs.map((run) => run.reduce((sum, entry) => sum + value(entry), 0) / run.length);
  return { x: mean((entry) => entry.frequency), y: mean((entry) => entry.kl_divergence - entry.kl_excess) };
}
