// A photo to ear points. A photo is {data, width, height}: upright RGBA bytes, as a canvas's getImageData gives.
// A crop is a turned square of it: its centre (x, y), the vector (dx, dy) from its top edge to its bottom edge,
// and whether it is mirrored, since the landmark model knows only left ears.
import { argmax } from "./bundle.js";

const VIEWS = [[1, 0], [0.96, -0.08], [0.96, 0.08], [1.06, -0.08], [1.06, 0.08]]; // scale and turn

function toPhoto({ x, y, dx, dy, mirrored }, u, v) {
  const across = mirrored ? 0.5 - u : u - 0.5;
  return [x + across * dy + (v - 0.5) * dx, y - across * dx + (v - 0.5) * dy];
}

function halved(photo) {
  const [width, height, row] = [photo.width >> 1, photo.height >> 1, 4 * photo.width];
  const data = new Uint8Array(4 * width * height).map((_, at) => {
    const from = 2 * Math.floor(at / (4 * width)) * row + 8 * ((at >> 2) % width) + (at & 3);
    return (photo.data[from] + photo.data[from + 4] + photo.data[from + row] + photo.data[from + row + 4] + 2) >> 2;
  });
  return { data, width, height };
}

// Bilinear RGB, black outside the photo. `levels` holds the photo and its halvings: sampling a large one aliases.
function pixels(levels, crop, size) {
  const level = Math.max(0, Math.floor(Math.log2(Math.hypot(crop.dx, crop.dy) / size)));
  while (levels.length <= level) levels.push(halved(levels.at(-1)));
  const { data, width, height } = levels[level];
  const at = (x, y, c) => (x < 0 || y < 0 || x >= width || y >= height ? 0 : data[4 * (y * width + x) + c]);
  const out = new Uint8Array(3 * size * size);
  for (let i = 0; i < size * size; i++) {
    const place = toPhoto(crop, ((i % size) + 0.5) / size, (Math.floor(i / size) + 0.5) / size);
    const [x, y] = place.map((value) => (value + 0.5) / 2 ** level - 0.5);
    const [left, top] = [Math.floor(x), Math.floor(y)];
    const row = (r, c) => at(left, r, c) * (left + 1 - x) + at(left + 1, r, c) * (x - left);
    for (let c = 0; c < 3; c++) out[3 * i + c] = row(top, c) * (top + 1 - y) + row(top + 1, c) * (y - top) + 0.5;
  }
  return [out, [1, size, size, 3]];
}

const mean = (places) => [0, 1].map((axis) => places.reduce((sum, xy) => sum + xy[axis], 0) / places.length);
const polar = (length, angle) => ({ dx: length * Math.cos(angle), dy: length * Math.sin(angle) });

export async function earFinder(bundle) {
  const [detector, landmarker] = [await bundle.load("detector"), await bundle.load("landmarks")];
  const ids = bundle.models.landmarks.points.map((point) => point.id);

  async function look(levels, crop) {
    const output = await landmarker(...pixels(levels, crop, 128));
    const place = (name, at) => toPhoto(crop, output[name][2 * at], output[name][2 * at + 1]);
    const [top, bottom] = [3, 16].map((first) => mean([0, 1, 2].map((at) => place("landmarks", first + at))));
    const [x, y] = mean([top, bottom]);
    const better = { ...crop, x, y, dx: 1.3 * (bottom[0] - top[0]), dy: 1.3 * (bottom[1] - top[1]) };
    return { presence: output.presence[0], crop: better, points: ids.map((_, at) => place("points", at)) };
  }

  // The likeliest ear.
  return async (photo) => {
    const [levels, side] = [[photo], Math.max(photo.width, photo.height)];
    const whole = { x: (photo.width - 1) / 2, y: (photo.height - 1) / 2, dx: 0, dy: side };
    const { score, centre, down, size } = await detector(...pixels(levels, whole, 256));
    const cell = argmax(score);
    const [x, y] = toPhoto(whole, centre[2 * cell], centre[2 * cell + 1]);
    const first = { x, y, ...polar(size[cell] * side, Math.atan2(down[2 * cell + 1], down[2 * cell])) };
    const tries = [];
    for (const mirrored of [false, true]) tries.push(await look(levels, (await look(levels, { ...first, mirrored })).crop));
    const { presence, crop } = tries[argmax(tries.map((each) => each.presence))];
    if (score[cell] * presence ** 6 <= 0.48) return { side: null, points: {} }; // both models must be sure
    const views = [];
    for (const [scale, turn] of VIEWS) {
      const turned = polar(scale * Math.hypot(crop.dx, crop.dy), turn + Math.atan2(crop.dy, crop.dx));
      views.push((await look(levels, { ...crop, ...turned })).points);
    }
    const points = Object.fromEntries(ids.map((id, at) => [id, mean(views.map((view) => view[at]))]));
    return { side: crop.mirrored ? "right" : "left", points };
  };
}
