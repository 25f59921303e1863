import { post } from "../api.js";
import { card, cards, download, h, link, percent, problem } from "../dom.js";
import { form } from "../forms.js";
import { href } from "../location.js";

export async function termsView() {
  // The list lives in the URL's fragment, which has no length limit at the server.
  const typed = decodeURIComponent(location.hash.slice(1));
  const box = h("textarea", { name: "terms", rows: 5, required: true, placeholder: "animal, bird, eagle, cat, beverage, beer" }, typed);
  const entry = form("Arrange", h("label", {}, "Terms, one a line or separated by commas", box), ({ terms }) => href({ view: "terms" }, terms));
  const terms = typed.split(/[\n,;\t]/).map((term) => term.trim()).filter(Boolean);
  const top = [h("h1", {}, "From terms to a hierarchy"), entry];
  if (!terms.length) return top;
  let taxonomy;
  try {
    taxonomy = await post("taxonomy", { terms });
  } catch (error) {
    return [top, problem(error)];
  }
  const saved = (label, format, name) => download(label, name, () => post("taxonomy", { terms }, { format }));
  return [
    top,
    taxonomy.note && h("p.notice", {}, taxonomy.note),
    taxonomy.unknown.map((error) => problem(error)),
    await cards(
      card("Hierarchy", "Each term stands under its likeliest broader term, with the chance of that link. Unrelated terms stand alone.", () =>
        [tree(taxonomy), saved("CSV", "csv", "taxonomy.csv"), saved("SKOS", "turtle", "taxonomy.ttl"), saved("JSON", "json", "taxonomy.json")], ".full"),
    ),
  ];
}

function tree({ nodes, edges }) {
  const links = new Map(edges.map((edge) => [edge.hyponym, edge]));
  const below = (parent) => nodes.filter((node) => node.parent === parent).map(({ word }) => {
    const edge = links.get(word);
    const matches = edge?.evidence.reduce((sum, match) => sum + match.count, 0);
    const why = edge && h("a.hint", { href: href({ view: "pair", word1: word, word2: parent }) }, ` ${percent(edge.score)}, ${matches} ${matches === 1 ? "match" : "matches"}`);
    const children = below(word);
    return h("li", {}, link(word), why, children.length > 0 && h("ul", {}, children));
  });
  return h("ul.tree", {}, below(null));
}
