// What stands around every view: the tabs, the choice of model, the key and the credit.

import { h } from "./dom.js";
import { options } from "./forms.js";
import { current, fragment, go, href, varied } from "./location.js";
import { chosenModel, models } from "./served.js";

const TABS = { word: "Word", pair: "Pair", terms: "Terms", search: "Search", keywords: "Keywords", corpus: "Corpus", compare: "Compare" };
const lastVisits = new Map();
const picker = document.querySelector("#model");
picker.addEventListener("change", () => go(varied({ model: picker.value, where: [], against: [], by: null, sort: null }), { stay: true }));

// Another tab opens as it was left. The open one goes back to its start.
function tab(name, open) {
  const { model, model1, model2, where } = current();
  const start = [{ view: name !== "word" && name, ...(name === "compare" && { model1, model2 }) }];
  const [parameters, text] = (name !== open && lastVisits.get(name)) || start;
  const ofFields = parameters.model !== model && { against: [], by: null, sort: null };
  return h("a", { href: href({ ...parameters, ...ofFields, model, where }, text), "aria-current": name === open && "page" }, TABS[name]);
}

export function showFrame(open) {
  lastVisits.set(open, [current(), fragment()]);
  const model = chosenModel();
  const names = Object.keys(TABS).filter((name) => name !== "compare" || models.length > 1);
  document.querySelector("header nav").replaceChildren(...names.map((name) => tab(name, open)));
  document.querySelector(".brand").href = href({});
  picker.replaceChildren(...options(models.map(({ name }) => name), model?.name));
  picker.parentElement.hidden = models.length < 2 || open === "compare" || Boolean(current().corpus);
  document.querySelector("#key").hidden = !(open === "compare" ? models : [model]).some((each) => each?.corpus.tagged);
  document.querySelector("#credit").textContent = model?.settings.credit ?? "";
}
