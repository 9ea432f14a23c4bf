// Reads the figures that the benchmarks write between the markers of a page.

/** Matches the lines between `<!-- name -->` and `<!-- /name -->`. */
export const between = (name) => new RegExp(`(?<=<!-- ${name} -->\\n).*(?=<!-- /${name} -->)`, "s");

const cellsOf = (line) =>
  line
    .split("|")
    .slice(1, -1)
    .map((cell) => cell.replace(/[*`]/g, "").trim());

export const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;

/** The table of that name. Asking it for a row, column or number that it lacks is an error. */
export function table(page, name) {
  const lacks = (what) => {
    throw new Error(`the table '${name}' lacks ${what}`);
  };
  const block = page.match(between(name))?.[0] ?? lacks("its markers");
  const [header, , ...rows] = block
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map(cellsOf);

  function numberIn(cells, column) {
    const cell = cells[header.indexOf(column)] ?? lacks(`the column '${column}'`);
    const digits = cell.match(/-?\d[\d,]*(\.\d+)?/) ?? lacks(`a number for '${cells[0]}'`);
    return Number(digits[0].replaceAll(",", ""));
  }

  return {
    names: rows.map(([first]) => first),

    /** The first number in a cell. A row's name is its first cell, or its first few joined by " | ". */
    at(row, column) {
      const cells = rows.find((one) => one.join(" | ").startsWith(`${row} |`));
      return numberIn(cells ?? lacks(`the row '${row}'`), column);
    },

    /** The first number in each cell of a column. */
    column: (column) => rows.map((cells) => numberIn(cells, column)),
  };
}
