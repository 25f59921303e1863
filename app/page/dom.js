// Building blocks. Text only ever enters the page as a text node, so no word can be markup.

import { href } from "./location.js";
import { counted, sentence } from "./wording.js";

export const THIN = 50;

function filled(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

const maker = (create) => (name, attributes, ...children) => {
  const [tag, ...classes] = name.split(".");
  return filled(create(tag), classes, attributes, children);
};

export const h = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export const hint = (...text) => h("p.hint", {}, text);
export const notice = (...text) => h("div.notice", {}, text);
export const note = (answer) => answer.note && notice(sentence(answer.note));
export const code = (text) => h("code", {}, text);
export const figure = (value, ...explanation) => [h("p.figure", {}, value), hint(explanation)];
export const gauge = (share) => h("div.gauge", { style: `--share: ${100 * share}%` });
export const folded = (summary, ...content) => h("details", {}, h("summary", {}, summary), content);
export const formula = (...text) => folded("How it is worked out", hint(text));
export const titled = (title, ...content) => h("div", {}, h("h3", {}, title), content);
export const sideBySide = (...parts) => h("div.columns", {}, parts);

export const link = (word, view, label = word) => h("a", { href: href({ ...view, word }), dir: "auto" }, label);
export const chips = (words, view) => h("p.chips", {}, words.map((word) => link(word, view)));

// A count, with the query for its sentences. If there are any, `linkCounts` makes it a link.
export const linesLink = (label, query) => h("span", { "data-lines": JSON.stringify(query) }, label);

// A context such as of+gold, of_p+gold_n or prime_a_mod is made of words, and each is a link.
const JOINT = /((?<=[\p{L}\p{M}\p{N}.])\+(?=[\p{L}\p{N}])|(?<=_[nvarpcx])_[a-z_]+$)/u;
export const contextLink = (context, view) =>
  context.split(JOINT).map((part, place) => (place % 2 || !part ? part.replace("+", " ") : link(part, view)));

export const alsoCalled = (aliases) => aliases.length > 0 && h("span.hint", {}, ` (also ${aliases.join(", ")})`);

export const thinMark = (frequency) =>
  frequency < THIN && h("span.thin", { title: `Seen only ${counted(frequency, "time")}` }, "rare");
