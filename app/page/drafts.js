// What was typed but not yet sent, by place and field. It outlasts a change of model or of documents, a visit elsewhere, and a reload.

function key(name, url) {
  const { searchParams, hash } = new URL(url, location);
  for (const choice of ["model", "where"]) searchParams.delete(choice);
  searchParams.sort();
  return `draft ${name} ${searchParams}${hash}`;
}

export const draft = (name) => sessionStorage.getItem(key(name, location));
export const keepDraft = (name, text, url = location) => sessionStorage.setItem(key(name, url), text);
export const dropDraft = (name) => sessionStorage.removeItem(key(name, location));

export function restoreDrafts(parent) {
  for (const field of parent.querySelectorAll("[name]")) field.value = draft(field.name) ?? field.value;
}
