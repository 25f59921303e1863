// The ways in which documents can be grouped: by a field, or by its bins, such as year/10.

import { changeForm, choice } from "./forms.js";
import { MISSING, asValue, fields } from "./selection.js";

const BINS = {
  number: [[5], [10], [50], [100], [1000]],
  date: [["day", 1 / 365], ["week", 1 / 52], ["month", 1 / 12], ["quarter", 1 / 4], ["year", 1], ["decade", 10]], // with their widths in years
};
const YEAR = 365.25 * 24 * 60 * 60 * 1000;
const FEWEST_BINS = 2;

// Each has its `by`, its `label`, its field's `type`, and about how many `groups` it makes. Finer ones come first.
function groupingsOf({ name, type, distinct, values }) {
  const plain = { by: name, label: name, type, groups: distinct };
  if (type === "text") return [plain];
  const places = values.filter(({ value }) => value !== null).map(({ value }) => placeOf(value));
  const span = Math.max(...places) - Math.min(...places);
  const label = (bin) => `${name}, ${type === "date" ? "by" : "in bins of"} ${bin}`;
  const binned = BINS[type].map(([bin, width = bin]) => ({ by: `${name}/${bin}`, label: label(bin), type, groups: span / width }));
  return [plain, ...binned.filter(({ groups }) => groups >= FEWEST_BINS && groups < distinct)];
}

// A date's place on an axis is its year, with a fraction.
export const placeOf = (value) => (/^\d{4}-/.test(value) ? 1970 + Date.parse(value) / YEAR : Number(value));

// Unless the URL chooses, it is the finest grouping with at most `most` groups: of the `preferred` field, or else by time.
export async function chosenGrouping(by, most, preferred) {
  const isTime = ({ name, type }) => type === "date" || (type === "number" && /year|date/i.test(name));
  const merit = (field) => 2 * (field.name === preferred) + isTime(field);
  const all = (await fields()).toSorted((a, b) => merit(b) - merit(a)).flatMap(groupingsOf);
  const typed = by && { by, label: by, type: all.find((each) => each.by === by.replace(/\/[^/]*$/, ""))?.type ?? "text" };
  const chosen = all.find((each) => each.by === by) ?? (typed || all.find(({ groups }) => groups <= most) || all[0]);
  if (!chosen) return {};
  const offered = [...new Set([...all, chosen])].map((each) => [each.by, each.label]);
  return { ...chosen, form: changeForm("Group", choice("Group by", "by", offered, chosen.by)) };
}

export const groupName = (value) => String(value ?? MISSING);
export const groupCondition = (by, value) => `${by}=${asValue(value)}`;
