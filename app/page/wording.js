// Numbers, and the words that go with them.

export const whole = (value) => value.toLocaleString("en");
export const decimal = (value, digits = 2) => value.toFixed(digits);
export const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
export const sentence = (text) => text.replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase()).replace(/[^.?!]$/, "$&.");
export const listed = (items) => items.map((item, place) => [place > 0 && ", ", item]);

export function percent(share) {
  if (share >= 0.995) return "over 99%";
  return share > 0 && share < 0.005 ? "under 1%" : `${Math.round(100 * share)}%`;
}

// A score is a chance only where the answer says that it is calibrated.
export const scoreName = (calibrated) => (calibrated ? "chance" : "score");
export const linkScore = (score, calibrated) => (calibrated ? percent(score) : decimal(score));

// A scale lists the least value that earns each wording, from the top down.
export const graded = (value, scale) => (scale.find(([least]) => value >= least) ?? scale.at(-1))[1];

export const ABOUT_G2 = "Strength is the log-likelihood ratio G², which grows with the gap between two rates and with the counts.";
