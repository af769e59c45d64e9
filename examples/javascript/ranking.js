// Scores to points: the usual prescriptions, the books' words and the model's guess, added up.
import { mapValues } from "./bundle.js";

export const above = (scores, least) =>
  Object.entries(scores).filter(([, score]) => score > least).sort((a, b) => b[1] - a[1]);
const highest = (scores, least = 0) => Math.max(least, ...Object.values(scores));

// BM25 for each point, and the share of the text's grams that the books use.
function search(index, text) {
  const words = (text.match(/[a-z]{3,}/g) ?? []).filter((word) => !index.fillers.includes(word));
  const stems = words.map((word) => word.replace(/s$/, "").slice(0, index.stem));
  const grams = new Set([...stems, ...stems.slice(1).map((stem, at) => [stem, stems[at]].sort().join(" "))]);
  for (const [...run] of text.match(/[\u3400-\u{3ffff}]+/gu) ?? []) {
    run.forEach((_, at) => [1, 2, 3].forEach((size) => grams.add(run.slice(at, at + size).join(""))));
  }
  const rows = [...grams].filter((gram) => Object.hasOwn(index.grams, gram)).map((gram) => index.grams[gram]);
  const matches = Object.fromEntries(index.points.map((point) => [point, 0]));
  for (const row of rows) for (let at = 0; at < row.length; at += 2) matches[index.points[row[at]]] += row[at + 1];
  return [matches, rows.length / Math.max(grams.size, 1)];
}

// Body points and ear points as [id, score] pairs, the best first.
export function rank(data, atlas, text, scores, patient) {
  const [w, [matches, bookish]] = [data.weights, search(data.index, text)];
  const sure = Math.min(highest(scores.conditions), 1);
  const likely = above(scores.conditions, Math.max(w.likely * sure, 0.05)).slice(0, 8);
  const patterns = above(scores.patterns, w.pattern).slice(0, 3);
  if (patient && highest(scores.patterns, sure) <= w.fits && bookish < w.bookish) return [[], []]; // no mere guess

  const total = mapValues({ ...scores.points, ...atlas.ear_points }, () => 0);
  const add = (points, first) => points.forEach((point, place) => (total[point] += first * (1 - w.step * place)));
  for (const [condition, chance] of above(scores.conditions, w.faint)) {
    for (const [point, weight] of Object.entries(data.usual[condition])) total[point] += chance * weight;
  }
  for (const [pattern, chance] of patterns) {
    for (const key of ["points", "ear"]) add(atlas.patterns[pattern][key], w.for_the_pattern * chance);
    for (const [c, p] of likely) add(atlas.conditions[c].by_pattern[pattern] ?? [], w.in_the_pattern * chance * p);
  }

  const doubt = (1 - sure) * (patient ? bookish : 1);
  const named = patterns.length || data.condition_names.includes(text.replace(/^[ .!?。]+|[ .!?。]+$/g, ""));
  const words = (w.words + w.words_in_doubt * doubt + (named ? 0 : w.words_if_bookish * bookish ** 3)) / (highest(matches) + 1e-6);
  const model = (w.model + w.model_in_doubt * doubt) / highest(scores.points);
  const usual = 1 / highest(mapValues(scores.points, (_, point) => total[point]), 1);
  const body = mapValues(scores.points, (guess, point) => usual * total[point] + words * matches[point] + model * guess);
  const ear = mapValues(atlas.ear_points, (_, point) => total[point]);
  return [body, ear].map((all) => above(all, w.worth_listing).map(([point, score]) => [point, score / highest(all, 1)]));
}
