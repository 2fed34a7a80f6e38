// The lists of examples, algorithms and books.
import { algorithms, examples } from "./declared.js";
import { byId, element, grouped, say } from "./dom.js";
import * as problem from "./inputs.js";

function fill(id, groups) {
  for (const [label, items] of groups) {
    byId(id).append(element("optgroup", { label }, ...items.map(({ title, name }) => new Option(title, name))));
  }
}

export function setUpChoosers(onChoice) {
  fill("algorithm", grouped(algorithms, ({ group }) => group));
  fill("example", grouped(examples, ({ inputs }) => problem.algorithmNamed(inputs.algorithm).title));
  const choose = {
    example: (chosen) => chosen && problem.load(examples.find(({ name }) => name === chosen).inputs),
    algorithm: problem.chooseAlgorithm,
    book: (chosen) => problem.chooseBook(problem.booksOnOffer().find(({ title }) => title === chosen)),
  };
  for (const id of Object.keys(choose)) {
    byId(id).addEventListener("change", ({ target }) => {
      choose[id](target.value);
      onChoice();
    });
  }
}

export function showChoices() {
  const [example, books] = [problem.example(), problem.booksOnOffer()];
  byId("example").value = example?.name ?? "";
  byId("about").textContent = example?.about ?? "";
  byId("about").hidden = !example?.about;
  byId("algorithm").value = problem.inputs.algorithm;
  if (byId("book").dataset.algorithm !== problem.inputs.algorithm) {
    byId("book").dataset.algorithm = problem.inputs.algorithm;
    byId("book").replaceChildren(new Option(say("no_book"), ""), ...books.map(({ title }) => new Option(title)));
  }
  byId("book").value = problem.book()?.title ?? "";
  byId("book").parentElement.hidden = !books.length;
}
