// A complaint to emergencies and points.
import { above, rank } from "./ranking.js";
import { openReader } from "./reader.js";

function blanked(text, spans) {
  const units = text.split("");
  for (const { start, end } of spans) units.fill("\n", start, end);
  return units.join("");
}

function matches(rule, text) {
  const languages = [...(/[^\0-\x7f]/.test(text) ? ["zh"] : []), ...(/[a-z]/.test(text) ? ["en"] : [])];
  return languages
    .flatMap((each) => [...text.matchAll((rule[`compiled ${each}`] ??= new RegExp(rule[each], "gu")))])
    .map((match) => ({ start: match.index, end: match.index + match[0].length }));
}

export async function openAdvisor(bundle) {
  const names = ["safety", "atlas", "ranking", "terms"];
  const [safety, atlas, ranking, terms] = await Promise.all(names.map((name) => bundle.data(`${name}.json`)));
  const [reader, limits, w] = [await openReader(bundle, ranking.overlap), safety.thresholds, ranking.weights];
  const symptoms = Object.entries(terms).filter(([, term]) => term.type === "symptom").reverse();
  const spelt = new Map(symptoms.flatMap(([id, term]) => term.spellings.map((spelling) => [spelling, id])));
  const slips = new Map(Object.entries(safety.slips));

  const undenied = (text) => blanked(text, matches(safety.denial, text));
  const mended = (text) => text.replace(/[a-z]{4,}/g, (word) => slips.get(word) ?? word);
  const cares = (conditions, least) => above(conditions, least).map(([name]) => atlas.conditions[name].care);

  async function ask(text, audience = "patient", pregnant = false) {
    const [plain, patient] = [reader.normalise(text), audience !== "practitioner"];

    // The rules read the text without what it denies; and again with slips mended, and pregnancy said.
    const [han, words] = [/[\u3400-\u9fff]/g, /(?<!\S)[a-z]+(?!\S)/g].map((each) => plain.match(each)?.length ?? 0);
    const said = pregnant ? safety.pregnant[han && han >= words ? "zh" : "en"] : "";
    const ruled = [undenied(plain), undenied(said + mended(plain))];
    const [red_flags, noted] = [safety.red_flags, safety.notices].map((rules) =>
      Object.keys(rules).filter((name) => ruled.some((each) => matches(rules[name], each).length)));

    // The model reads it without its own denials too. It may raise a flag, and never clears one.
    const stopped = plain.replace(/(?<=[^\s,.:;!?、。])( ?)\n(?=\s*\S)/g, "$1;"); // a line's end ends a denial
    const passes = new Map([[stopped, await reader.scores(stopped)]]);
    const spans = reader.spans(stopped, passes.get(stopped));
    let affirmed = blanked(ruled[0], spans.filter((span) => span.kind === "negated"));
    if (mended(plain) !== plain) affirmed = undenied(mended(affirmed));
    for (const each of [ruled[0], affirmed]) {
      if (!passes.has(each)) passes.set(each, await reader.scores(each));
      const { emergency, conditions } = passes.get(each);
      const urgent = emergency.yes > limits.emergency || cares(conditions, limits.yes).includes("emergency");
      if (urgent && each.trim() && !red_flags.length) red_flags.push("emergency");
    }

    // Each symptom counts for its condition, and the first of many counts most.
    const scores = passes.get(affirmed);
    const found = spans
      .filter((span) => span.kind === "symptom")
      .map(({ start, end, term }) => terms[spelt.get(plain.slice(start, end)) ?? term].condition)
      .filter((name) => name in scores.conditions);
    for (const name of found) scores.conditions[name] = Math.max(scores.conditions[name], w.found);
    if (found.length >= w.many) scores.conditions[found[0]] = w.chief;

    const [complains, flagged] = [affirmed.trim() && scores.complaint.yes > limits.complaint, red_flags.length > 0];
    noted.push(...(complains ? cares(scores.conditions, w.fits) : []), ...(pregnant ? ["pregnancy"] : []));
    const reasons = [...(flagged ? ["red-flag"] : []), ...safety.withholding.filter((name) => noted.includes(name))];
    const withheld = patient ? reasons : [];
    const answer = { red_flags, withheld, meridians: {}, points: {}, ear_points: {} };
    if (complains || flagged) answer.meridians = Object.fromEntries(above(scores.meridians, w.worth_listing));
    if ((complains || flagged) && !withheld.includes("red-flag") && !withheld.includes("young-child")) {
      const [body, ear] = rank(ranking, atlas, affirmed, scores, patient);
      const barred = patient ? ["no-pressing", ...withheld] : [];
      const best = (points, table) => Object.fromEntries(
        points.filter(([id]) => !table[id].cautions.some((each) => barred.includes(each))).slice(0, ranking.top[audience]));
      answer.points = best(body, atlas.body_points);
      if (!withheld.length) answer.ear_points = best(ear, atlas.ear_points);
      if (!Object.keys(answer.points).length) noted.push("clinician");
    }
    answer.notices = Object.keys(safety.notices).filter((name) => noted.includes(name) && !(flagged && name === "clinician"));
    return answer;
  }

  return { ask, reader };
}
