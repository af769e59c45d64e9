// Opening a bundle with ONNX Runtime Web. `fetchFile(name)` gives a file's bytes: from a disk, or with fetch.
import * as ort from "onnxruntime-web";

export async function openBundle(fetchFile, runtime = "onnx") {
  const json = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
  const manifest = json(await fetchFile("manifest.json"));
  if (manifest.format_version !== 1 || !manifest.data) throw new Error("this code reads bundle format 1, from acuedge 0.4.0 on");

  async function read({ name, sha256 }) {
    const bytes = new Uint8Array(await fetchFile(name));
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== sha256) {
      throw new Error(`${name} is damaged`);
    }
    return bytes;
  }

  // Gives a function from a typed array and its shape to each output's numbers, flat.
  async function load(model) {
    const { files, inputs } = manifest.models[model];
    const session = await ort.InferenceSession.create(await read(files[runtime]));
    const [[name, { dtype }]] = Object.entries(inputs);
    return async (values, shape) => {
      const outputs = await session.run({ [name]: new ort.Tensor(dtype, values, shape) });
      return Object.fromEntries(Object.entries(outputs).map(([key, tensor]) => [key, Array.from(tensor.data)]));
    };
  }

  const data = async (name) => json(await read(manifest.data[name] ?? manifest.reference[name]));
  return { models: manifest.models, load, data };
}

export const argmax = (values) => values.reduce((best, value, at) => (value > values[best] ? at : best), 0);
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
