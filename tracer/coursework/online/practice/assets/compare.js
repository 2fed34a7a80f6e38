// Python has worked out what each gap accepts. This reads what was typed, and only compares.

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?$/i;
const THOUSANDS = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const MOST_ROWS = 1000;

// Every reading of a decimal, since 1,234 has two.
function decimals(text) {
  const spellings = [text.replace(",", "."), THOUSANDS.test(text) ? text.replaceAll(",", "") : ""];
  return spellings.filter((spelling) => DECIMAL.test(spelling));
}

function numbersIn(typed) {
  const text = typed.normalize("NFKC").replace(/[−–]/g, "-").trim().replace(/^([-+]) /, "$1");
  const parts = text.split("/").map((part) => decimals(part.trim()).map(Number));
  if (parts.length === 2) return [parts[0][0] / parts[1][0]].filter(Number.isFinite);
  // As an exponent, a per cent sign adds no rounding error that could cross the end of a range.
  if (text.endsWith("%")) {
    return decimals(text.slice(0, -1).trim()).map((own) => Number(`${own}e-2`)).filter(isFinite);
  }
  return parts.length === 1 ? parts[0] : [];
}

// In increasing order, or null if it isn't a list of rows.
function rowsIn(typed, noRows) {
  if (noRows.includes(typed.trim().toLowerCase())) return [];
  const rows = [];
  for (const piece of typed.normalize("NFKC").split(/[\s,、;(){}[\]]+/).filter(Boolean)) {
    const [, first, last = first] = piece.match(/^(\d{1,9})(?:[-–](\d{1,9}))?$/) ?? [];
    if (!(last - first >= 0 && last - first < MOST_ROWS)) return null;
    for (let row = Number(first); row <= Number(last); row++) rows.push(row);
  }
  return rows.sort((one, other) => one - other);
}

// The status is "right", "wrong", "blank" or "unreadable". A wrong answer may have a slip's words.
function judge(gap, typed, noRows) {
  const judged = (isRight, slip = "") => ({ status: isRight ? "right" : "wrong", slip });
  if (!typed.trim()) return { status: "blank", slip: "" };
  if (gap.choices) return judged(...(gap.choices[typed] ?? [false]));
  if (gap.rows) {
    const rows = rowsIn(typed, noRows);
    return rows ? judged(rows.join() === gap.rows.join()) : { status: "unreadable", slip: "" };
  }
  const numbers = numbersIn(typed);
  if (!numbers.length) return { status: "unreadable", slip: "" };
  const fits = (ranges) => ranges.some(([low, high]) => numbers.some((x) => low <= x && x <= high));
  if (fits(gap.accepted)) return judged(true);
  return judged(false, gap.slips.find(([ranges]) => fits(ranges))?.[1]);
}
