// Draws an answer of /taxonomy: its tree, and apart from that the parents that it only suggests.

import { alsoCalled, folded, h, hint, linesLink, link, titled } from "./dom.js";
import { href } from "./location.js";
import { counted, linkScore, listed, scoreName } from "./wording.js";

const DOUBTFUL = 0.5;

export function hierarchy({ nodes, edges, suggestions = [], threshold, calibrated }) {
  const byWord = new Map(nodes.map((node) => [node.word, node]));
  const links = new Map(edges.map((edge) => [edge.hyponym, edge]));
  const parents = new Set(edges.map(({ hypernym }) => hypernym));
  const isAlone = ({ word, parent }) => !parent && !parents.has(word);
  const named = (word, term) => (byWord.get(word)?.frequency ? link(word, {}, term) : term);
  const entry = ({ word, term, aliases }) => [named(word, term), alsoCalled(aliases)];
  const suggestion = (edge) =>
    h("li", {}, named(edge.hyponym, edge.hyponym_term), " under ", named(edge.hypernym, edge.hypernym_term), "?", grounds(edge, calibrated));

  const lists = [h("ul.tree")]; // by depth; each node is followed by those below it
  for (const node of nodes.filter((each) => !isAlone(each))) {
    lists[node.depth + 1] = h("ul");
    lists[node.depth].append(h("li", {}, entry(node), node.parent && grounds(links.get(node.word), calibrated), lists[node.depth + 1]));
  }
  const alone = nodes.filter(isAlone);
  return [
    hint(`${counted(edges.length, "link has", "links have")} a ${scoreName(calibrated)} of ${linkScore(threshold, calibrated)} or more. For more, lower that or add broader terms.`),
    lists[0],
    alone.length > 0 && titled("Standing alone", h("p", {}, listed(alone.map(entry)))),
    suggestions.length > 0 && folded(`${counted(suggestions.length, "suggestion")}, too weak for the tree`, h("ul.suggestions", {}, suggestions.map(suggestion))),
  ];
}

function grounds({ hyponym: word, hypernym, score, basis, matches }, calibrated) {
  const reasons = [
    h("a", { href: href({ view: "pair", word1: word, word2: hypernym }) }, linkScore(score, calibrated)),
    score < DOUBTFUL && h("span.warning", {}, "doubtful"),
    `by ${basis}`,
    matches > 0 && linesLink(counted(matches, "match", "matches"), { word, hypernym }),
  ];
  return h("span.hint", {}, " ", listed(reasons.filter(Boolean)));
}
