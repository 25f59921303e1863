import { get } from "./api.js";
import { h } from "./dom.js";
import { dropDraft, keepDraft } from "./drafts.js";
import { go, href, varied } from "./location.js";

export function form(action, fields, send) {
  const input = ({ target }) => target.type !== "password" && keepDraft(target.name, target.value);
  const submit = (event) => {
    event.preventDefault();
    for (const field of event.target.elements) dropDraft(field.name);
    send(Object.fromEntries(new FormData(event.target)));
  };
  return h("form", { input, submit }, fields, h("button", {}, action));
}

export const viewForm = (view, action, ...fields) => form(action, fields, (values) => go(href({ view, ...values })));

// A form that changes how this view shows its answer, and leaves the reader where they are.
export function changeForm(action, ...fields) {
  const made = form(action, fields, (values) => go(varied({ ...values, offset: null }), { stay: true }));
  made.classList.add("compact");
  made.lastChild.name = action; // so that it gets the focus back
  return made;
}

export function wordField(label, name, value = "", { required = true, model } = {}) {
  const options = h("datalist", { id: `${name}-options` });
  const suggest = async ({ target }) => {
    const prefix = target.value;
    const { words } = await get("words", { prefix, limit: 8, ...(model && { model }) }).catch(() => ({ words: [] }));
    if (target.value === prefix) options.replaceChildren(...words.map(({ word }) => h("option", { value: word })));
  };
  const attributes = { name, value, required, list: options.id, autocomplete: "off", autocapitalize: "none", dir: "auto" };
  return h("label", {}, label, h("input", { ...attributes, type: "search", input: suggest }), options);
}

// `values` are pairs of a value and its label, or plain values.
export function options(values, chosen) {
  return values.map((each) => [each].flat()).map(([value, label = value]) => h("option", { value, selected: value === chosen }, label));
}

export const choice = (label, name, values, chosen) => h("label", {}, label, h("select", { name }, options(values, chosen)));
