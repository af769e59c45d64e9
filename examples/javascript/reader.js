// Text to the model's scores and the symptoms that it tags.
import { argmax, mapValues } from "./bundle.js";

const ANYWHERE = ["conditions", "patterns", "organs", "complaint", "emergency"]; // true of a text if of any window
const sum = (values) => values.reduce((total, value) => total + value, 0);
const wordsOf = (plain) => [...plain.matchAll(/[a-z]{1,32}|\S/gu)];

export async function openReader(bundle, overlap) {
  const { vocabulary, lengths, labels, token_labels: { tags, terms } } = bundle.models.text;
  const [run, spellings] = [await bundle.load("text"), await bundle.data("normalise.json")];
  const ids = new Map(vocabulary.map((token, id) => [token, id]));
  const follows = (a, b) => ("BI".includes(a[0]) ? "IE".includes(b[0]) && a.slice(1) === b.slice(1) : "OBS".includes(b[0]));
  const steps = tags.map((a) => tags.map((b) => (follows(a, b) ? 0 : -Infinity)));

  const normalise = (text) => Array.from(text, (char) => spellings[char] ?? char).join("").replace(/ +/g, " ");

  // The longest known start, again and again; 1 is the unknown token.
  function pieces(word) {
    const found = [];
    for (let prefix = ""; word; prefix = "##") {
      let end = word.length;
      while (end && !ids.has(prefix + word.slice(0, end))) end--;
      if (!end) return [1];
      found.push(ids.get(prefix + word.slice(0, end)));
      word = word.slice(end);
    }
    return found;
  }
  const encode = (plain) => wordsOf(plain).map(([word]) => pieces(word));

  // Of a normalised text of any length: each head's scores by label, and `words`, a word's first piece's outputs.
  async function scores(plain) {
    const [words, longest, starts, parts, tokens] = [encode(plain), lengths.at(-1), [], [], []];
    const all = words.flat();
    for (let start = 0; start < all.length - longest; start += longest - overlap) starts.push(start);
    starts.push(Math.max(all.length - longest, 0));
    for (const [at, start] of starts.entries()) {
      const window = all.slice(start, start + longest);
      const padded = new Int32Array(lengths.find((length) => length >= window.length));
      padded.set(window);
      const part = await run(padded, [1, padded.length]);
      parts.push(part);
      const edge = at + 1 < starts.length ? (start + longest + starts[at + 1]) >> 1 : all.length;
      for (let t = tokens.length - start; t < edge - start; t++) {
        const [term, sure] = part.terms.slice(2 * t);
        tokens.push({ tags: part.tags.slice(t * tags.length, (t + 1) * tags.length), term: terms[term], sure });
      }
    }
    const weights = parts.map((part) => part.complaint[0] + 1e-6);
    const merged = (head, at) => {
      const weighed = parts.map((part, p) => part[head][at] * weights[p]);
      if (!ANYWHERE.includes(head)) return sum(weighed) / sum(weights);
      return Math.max(...(head === "conditions" && parts[1] ? weighed : parts.map((part) => part[head][at])));
    };
    let next = 0;
    return {
      ...mapValues(labels, (names, head) => Object.fromEntries(names.map((name, at) => [name, merged(head, at)]))),
      words: words.map((word) => tokens[(next += word.length) - word.length]),
    };
  }

  // By the likeliest sequence of tags in which every span is whole.
  function spans(plain, { words: rows }) {
    let [reach, tag, first] = [steps[0], 0, 0];
    const best = rows.map((row) => {
      const here = row.tags.map((chance, at) => reach[at] + Math.log(chance + 1e-9));
      reach = tags.map((_, to) => Math.max(...here.map((score, from) => score + steps[from][to])));
      return here;
    });
    const path = best.reverse().map((row) => tags[(tag = argmax(row.map((score, from) => score + steps[from][tag])))]);
    const words = wordsOf(plain);
    return path.reverse().flatMap((name, last) => {
      if ("BS".includes(name[0])) first = last;
      if (!"ES".includes(name[0])) return [];
      const { term } = rows[first + argmax(rows.slice(first, last + 1).map((row) => row.sure))];
      return { start: words[first].index, end: words[last].index + words[last][0].length, kind: name.slice(2), term };
    });
  }

  return { normalise, encode, scores, spans };
}
