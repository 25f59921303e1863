import { get } from "./api.js";
import { h } from "./dom.js";
import { go, href } from "./location.js";

export function wordField(label, name, value = "") {
  const options = h("datalist", { id: `${name}-options` });
  const suggest = async ({ target }) => {
    const prefix = target.value;
    const { words } = await get("words", { prefix, limit: 8 }).catch(() => ({ words: [] }));
    if (target.value === prefix) options.replaceChildren(...words.map(({ word }) => h("option", { value: word })));
  };
  const attributes = { name, value, list: options.id, required: true, autocomplete: "off", autocapitalize: "none" };
  return h("label", {}, label, h("input", { ...attributes, type: "search", input: suggest }), options);
}

export function choice(label, name, values, chosen, change) {
  const options = values.map((value) => h("option", { value, selected: value === chosen }, value));
  return h("label", {}, label, h("select", { name, change }, options));
}

export function form(action, fields, destination) {
  const submit = (event) => {
    event.preventDefault();
    go(destination(Object.fromEntries(new FormData(event.target))));
  };
  return h("form", { submit }, fields, h("button", {}, action));
}

export const viewForm = (view, action, ...fields) => form(action, fields, (values) => href({ view, ...values }));
