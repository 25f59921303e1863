// The reader's choice of documents: conditions such as party=Whig|Federalist or year>=1945, which live in the URL.

import { declined, get } from "./api.js";
import { code, folded, h, notice } from "./dom.js";
import { options } from "./forms.js";
import { current, go, varied } from "./location.js";
import { chosenModel } from "./served.js";
import { counted } from "./wording.js";

const COMPARISONS = { "=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under" };
const OPPOSITES = { "=": "!=", "!=": "=", ">=": "<", "<": ">=", "<=": ">", ">": "<=" };
const CONDITION = /^(.*?)(!=|>=|<=|=|>|<)(.*)$/s;
const BAR = /(?<!\\)\|/; // it parts the values of a condition, unless a backslash comes first
const SHORT_LIST = 300; // values; a longer list is typed into, not scrolled
export const MISSING = "missing";
let loaded = {};

export const holdsText = ({ settings } = chosenModel()) => settings.examples === "all";
export const needsText = () => notice("This view needs the whole text. Build the model with ", code("--examples all --keep-fields all"), ".");
const isOrdered = ({ type }) => type !== "text";

// The fields that tell documents apart. They are fetched once for each build of a model.
export async function fields() {
  const model = JSON.stringify(chosenModel());
  if (loaded.model !== model) loaded = { model, answer: await get("fields").catch(declined) };
  return loaded.answer?.fields.filter(({ distinct }) => distinct > 1) ?? [];
}

export const asValue = (value) => String(value ?? "").replaceAll("|", "\\|");

export function parts(condition) {
  const [, field = condition, comparison, value = ""] = condition.match(CONDITION) ?? [];
  return { field, comparison, value };
}

function inWords(condition) {
  const { field, comparison, value } = parts(condition);
  if (!comparison) return condition;
  return `${field} ${COMPARISONS[comparison]} ${value.split(BAR).map((each) => each.replaceAll("\\|", "|") || MISSING).join(" or ")}`;
}

export const described = (conditions) => conditions.map(inWords).join(", and ");

// Conditions for the documents that `where` is set against. Only a single condition has an opposite.
export function otherSide({ where, against }) {
  if (against.length) return against;
  const { field, comparison, value } = parts(where[0]);
  return where.length === 1 && comparison ? [`${field}${OPPOSITES[comparison]}${value}`] : null;
}

// No document has two values of a field, so a second value widens the first. A second bound replaces the first.
function withCondition(conditions, field, comparison, value) {
  const earlier = conditions.find((each) => parts(each).field === field && parts(each).comparison === comparison);
  const values = earlier && ["=", "!="].includes(comparison) ? parts(earlier).value.split(BAR) : [];
  return [...conditions.filter((each) => each !== earlier), `${field}${comparison}${[...new Set([...values, asValue(value)])].join("|")}`];
}

function valueInput(field, id) {
  const values = field.values.map(({ value, documents }) => [String(value ?? ""), `${value ?? MISSING} (${counted(documents, "document")})`]);
  if (!isOrdered(field) && values.length <= SHORT_LIST) return [h("select", {}, options(values))];
  return [h("input", { list: id, required: true, autocomplete: "off", dir: "auto" }), h("datalist", { id }, options(values))];
}

function conditionForm(name, all) {
  const [comparisons, value] = [h("select"), h("label")];
  const chosen = () => all[field.selectedIndex];
  const change = () => {
    comparisons.replaceChildren(...options(Object.entries(COMPARISONS).slice(0, isOrdered(chosen()) ? undefined : 2)));
    value.replaceChildren("Value", ...valueInput(chosen(), `${name}-values`));
  };
  const field = h("select", { change }, options(all.map((each) => each.name)));
  const submit = (event) => {
    event.preventDefault();
    go(varied({ [name]: withCondition(current()[name], chosen().name, comparisons.value, value.control.value), offset: null }));
  };
  change();
  return h("form", { submit }, h("label", {}, "Field", field), h("label", {}, "Comparison", comparisons), value, h("button", {}, "Add"));
}

function removable(name) {
  const conditions = current()[name];
  const without = (condition) => varied({ [name]: conditions.filter((each) => each !== condition), offset: null });
  return conditions.map((each) => h("a", { href: without(each), "aria-label": `Remove: ${inWords(each)}` }, h("bdi", {}, inWords(each)), " ×"));
}

// `name` is `where` or `against`, and `unset` says what it means with no condition.
export async function selector(name = "where", label = "Documents", unset = "all") {
  const all = holdsText() ? await fields() : [];
  if (!all.length && !current()[name].length) return null;
  return h("div.selector", { role: "group", "aria-label": label },
    h("p.chips", {}, h("b", {}, `${label}:`), current()[name].length ? removable(name) : unset),
    all.length > 0 && folded("Add a condition", conditionForm(name, all)));
}

export const ignoredSelection = () =>
  current().where.length > 0 && h("p.hint.warning", {}, `This view is of the whole corpus, not only the documents where ${described(current().where)}.`);
