// A count becomes a link once it is known that a sentence lies behind it. `linesLink` marks the counts.

import { get } from "./api.js";
import { h } from "./dom.js";
import { current, href } from "./location.js";
import { chosenModel, modelNamed } from "./served.js";

const AT_ONCE = 6; // requests, as many as a browser sends to one host

async function hasLines(query) {
  const { examples } = (modelNamed(query.model) ?? chosenModel()).settings;
  if (examples === "all" || !examples) return examples === "all";
  return get("examples", { ...query, k: 1 }).then(({ total }) => total > 0, () => false);
}

async function linkCount(count) {
  const query = JSON.parse(count.dataset.lines);
  if (!count.isConnected || !(await hasLines(query))) return;
  const { model: corpus, ...asked } = query; // the reader's choice of model outlasts a look at another's sentences
  const everywhere = current().where.length > 0 && count.closest(".whole") !== null; // so does the selection
  count.replaceWith(h("a.count", { href: href({ view: "lines", corpus, ...asked, everywhere }), title: "Show the sentences" }, count.textContent));
}

export async function linkCounts(parent) {
  const waiting = [...parent.querySelectorAll("[data-lines]")];
  const work = async () => {
    while (waiting.length) await linkCount(waiting.shift());
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}
