// Building blocks. Text only ever enters the page as a text node, so no word can be markup.

import { href } from "./location.js";

export const THIN = 50;

export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const whole = (value) => value.toLocaleString("en");
export const decimal = (value, digits = 2) => value.toFixed(digits);
export const percent = (value) => (value > 0.995 && value < 1 ? ">99%" : `${Math.round(100 * value)}%`);
export const hint = (...text) => h("p.hint", {}, text);
export const figure = (value, explanation) => [h("p.figure", {}, value), hint(explanation)];
export const gauge = (share) => h("div.gauge", { style: `--share: ${100 * share}%` });
export const chips = (words, view) => h("p.chips", {}, words.map((word) => link(word, view)));

export function link(word, view) {
  return h("a", { href: href({ ...view, word }), dir: "auto" }, word);
}

// A dependency context such as of_p+gold_n or prime_a_mod is made of words, and each is a link.
export function contextLink(context) {
  if (!/_[nvarpcx](\+|_[a-z_]+$)/.test(context)) return link(context);
  return context.split(/(?<=_[nvarpcx])(\+|_[a-z_]+$)/).map((part, place) => (place % 2 || !part ? part : link(part)));
}

export const thinMark = (frequency) =>
  frequency < THIN && h("span.thin", { title: `Seen only ${frequency} times` }, "rare");

export function problem(error, linkTo = link) {
  const suggestions = (error.suggestions ?? []).map((word, place) => [place ? ", " : " Did you mean ", linkTo(word)]);
  return h("p.notice", { role: "alert" }, error.detail ?? error.message, ".", suggestions, suggestions.length > 0 && "?");
}

// Its content may fail without taking the other cards with it.
export async function card(title, explanation, content, size = "") {
  const body = await Promise.resolve().then(content).catch((error) => hint(error.message));
  return h(`section.card${size}`, { "aria-label": title }, h("h2", {}, title), hint(explanation), body);
}

export const cards = async (...list) => h("div.cards", {}, await Promise.all(list));

export function download(label, name, content) {
  const save = async () => {
    const url = URL.createObjectURL(new Blob([await content()]));
    h("a", { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  };
  return h("button.quiet", { type: "button", click: save, "aria-label": `Download ${name}` }, label);
}
