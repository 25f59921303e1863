import { h, hint } from "./dom.js";
import { current } from "./location.js";
import { problem } from "./problems.js";

const FEWEST_FOR_CONTENTS = 3;

function jumpLink(name, label, card) {
  const click = (event) => {
    event.preventDefault(); // the URL's fragment may hold a list of terms
    card.focus({ preventScroll: true });
    card.scrollIntoView();
  };
  return h(name, { href: "#main", click }, label);
}

// Its content may fail without taking the other cards with it. With no content there is no card.
export async function card(title, meaning, content, size = "") {
  const body = await Promise.resolve().then(content).catch(problem);
  return body && h(`section.card${size}`, { "aria-label": title, tabindex: -1 }, h("h2", {}, title), hint(meaning), body);
}

// Content that may take long. The view is shown without waiting for it.
export function later(pending) {
  const waiting = hint("Working…");
  pending.catch(problem).then((content) => waiting.replaceWith(h("div", {}, content)));
  return waiting;
}

// For a card whose query cannot be held to a selection of documents.
export async function ofWholeCorpus(pending) {
  const shown = await pending;
  if (!shown || !current().where.length) return shown;
  shown.classList.add("whole");
  shown.querySelector("h2").after(h("p.hint.warning", {}, "From the whole corpus, not only the selected documents."));
  return shown;
}

// A card holds dozens of links, so the keyboard gets a way to each card, and a way past each.
export async function cards(...list) {
  const shown = (await Promise.all(list)).filter(Boolean);
  shown.slice(1).forEach((next, place) => shown[place].prepend(jumpLink("a.skip", `Skip to ${next.ariaLabel}`, next)));
  const contents = h("nav.contents", { "aria-label": "On this page" }, shown.map((each) => jumpLink("a", each.ariaLabel, each)));
  return [shown.length >= FEWEST_FOR_CONTENTS && contents, h("div.cards", {}, shown)];
}
