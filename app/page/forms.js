import { get } from "./api.js";
import { h } from "./dom.js";
import { dropDraft, keepDraft } from "./drafts.js";
import { go, href } from "./location.js";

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
