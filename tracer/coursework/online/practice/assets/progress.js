// What the student has done, kept in this browser. Each problem has a record of its own, so that
// two tabs on different problems don't write over each other.

function progressOf(edition, onRefusal) {
  const unsaved = new Map();
  const keyOf = (name) => `tracer-practice ${edition} ${name}`;

  function read(name) {
    try {
      return unsaved.get(name) ?? JSON.parse(localStorage.getItem(keyOf(name)));
    } catch {
      return null;
    }
  }

  function write(name, value) {
    try {
      localStorage.setItem(keyOf(name), JSON.stringify(value));
    } catch {
      unsaved.set(name, value);
      onRefusal();
    }
  }

  return {
    // By box, what is `typed` and whether it has been `checked`; and the panels that are `open`.
    work: (number) => ({ typed: [], checked: [], open: [], isSolved: false, ...read(number) }),
    keep: write,
    latest: () => read("latest"),
    visit: (number) => write("latest", number),
  };
}
