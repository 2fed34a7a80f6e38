// Starts Python, away from the page, and passes it each request.

function countingBytes(total) {
  const usualFetch = fetch;
  let loaded = 0;
  const counter = (chunk, stream) => {
    loaded += chunk.length;
    postMessage({ loaded: loaded / total });
    stream.enqueue(chunk);
  };
  return async (address, options) => {
    const response = await usualFetch(address, options);
    if (!response.ok) {
      // Pyodide would wait for ever.
      postMessage({ failure: `${response.status} ${response.url}` });
      return response;
    }
    // Not every host knows this type, without which a browser refuses to compile.
    const headers = response.url.endsWith(".wasm") ? { "content-type": "application/wasm" } : {};
    return new Response(response.body.pipeThrough(new TransformStream({ transform: counter })), { headers });
  };
}

async function start({ runtime, archives, bytes }) {
  self.fetch = countingBytes(bytes);
  const fromSite = (path) => new URL(`../${path}`, import.meta.url).href;
  const { loadPyodide } = await import(fromSite(`${runtime}pyodide.mjs`));
  const [pyodide, ...packed] = await Promise.all([
    loadPyodide({ indexURL: fromSite(runtime), stdin: () => null }),
    ...archives.map(async (path) => (await fetch(fromSite(path))).arrayBuffer()),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of packed) pyodide.unpackArchive(archive, "zip", { extractDir });
  const calls = pyodide.pyimport("web.playground.calls");
  calls.on_round = (number, total) => postMessage({ round: { number, total } });
  postMessage({ isReady: true });
  return calls;
}

let started;
onmessage = async ({ data }) => {
  try {
    const calls = await (started ??= start(data.python));
    if (data.request) postMessage({ reply: calls.answer(data.request) });
  } catch (error) {
    postMessage({ failure: String(error).trim().split("\n").at(-1) });
  }
};
