// Draws a dot plot as SVG. It has no background, and its colours read on both white and black.

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [720, 230, 690, 66, 26];
const INK = "#777f89";

/** Each mark has its own shape, so that a plot also reads without colour. */
export const MARKS = {
  ring: `<circle r="8" fill="none" stroke="${INK}" stroke-width="2"/>`,
  diamond: `<path d="M0-7 7 0 0 7-7 0Z" fill="#d9822b"/>`,
  dot: `<circle r="5.5" fill="#2f81f7"/>`,
  bar: `<path d="M0-9V9" stroke="${INK}" stroke-width="3"/>`,
};

const text = (x, y, words, more = "") => `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const place = (mark, x, y) => `<g transform="translate(${x} ${y})">${mark}</g>`;
const line = (path, opacity) => `<path d="${path}" stroke="${INK}" opacity="${opacity}"/>`;

/**
 * `series` maps each name in the legend to its mark. Each of `rows` is a label and then a value for
 * each series, or null. The axis runs from the first of `ticks` to the last.
 */
export function dotPlot({ title, series, rows, ticks, format = String }) {
  const bottom = TOP + ROW * rows.length;
  const marks = Object.values(series);

  function xOf(value) {
    const share = (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
    if (!(share >= 0 && share <= 1)) {
      throw new Error(`${value} is off the axis of '${title}'`);
    }
    return Math.round(LEFT + share * (RIGHT - LEFT));
  }

  const legend = Object.entries(series).flatMap(([name, mark], i) => [
    place(mark, LEFT + 160 * i, 45),
    text(LEFT + 160 * i + 15, 50, name),
  ]);
  const grid = ticks.flatMap((tick) => [
    line(`M${xOf(tick)} ${TOP}V${bottom}`, 0.25),
    text(xOf(tick), bottom + 18, format(tick), 'text-anchor="middle"'),
  ]);
  const points = rows.flatMap(([label, ...values], i) => {
    const y = TOP + ROW * (i + 0.5);
    const xs = values.filter((value) => value !== null).map(xOf);
    return [
      text(LEFT - 16, y + 5, label, 'text-anchor="end"'),
      line(`M${Math.min(...xs)} ${y}H${Math.max(...xs)}`, 0.6),
      ...values.flatMap((value, s) => (value === null ? [] : place(marks[s], xOf(value), y))),
    ];
  });
  const height = bottom + 28;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" font-family="sans-serif" font-size="14" fill="${INK}">`,
    `<title>${title}</title>`,
    text(0, 20, title, 'font-size="16" font-weight="bold"'),
    ...legend,
    ...grid,
    ...points,
    "</svg>\n",
  ].join("\n");
}
