// The whole problem in the part of the address after #, which a browser sends to no server.
import { NO_TABLE, algorithmNamed } from "./inputs.js";

const START = "#problem=";

export function toBase64(bytes) {
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const through = (content, stream) => new Response(new Blob([content]).stream().pipeThrough(stream));

export async function linkTo(inputs) {
  const packed = await through(JSON.stringify(inputs), new CompressionStream("deflate")).arrayBuffer();
  const code = toBase64(packed).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(START + code, location.href).href;
}

export const hasProblem = () => location.hash.startsWith(START);

// Null unless it is whole, and is only text under names that this form has.
export async function linkedInputs() {
  try {
    const packed = fromBase64(location.hash.slice(START.length).replaceAll("-", "+").replaceAll("_", "/"));
    const sent = await through(packed, new DecompressionStream("deflate")).json();
    const { algorithm, name, text, file, target = "", settings = {} } = { ...NO_TABLE, ...sent };
    const known = algorithmNamed(algorithm).fields.map((field) => field.name);
    const areTexts = [name, text, file, target, ...Object.values(settings)].every((one) => typeof one === "string");
    const areKnown = Object.keys(settings).every((setting) => known.includes(setting));
    fromBase64(file);
    return areTexts && areKnown ? { algorithm, name, text, file, target, settings: { ...settings } } : null;
  } catch {
    return null;
  }
}
