import { peers } from "../peers/index.js";
import { comparisons } from "./rows.js";
import { contest, databaseTitles, figure } from "./summary.js";

const panel = { width: 440, label: 118, bar: 250, row: 20, gap: 44 };

function draw({ title, bars }, x, y) {
  const longest = Math.max(...bars.map(({ value }) => value));
  const shapes = bars.map(({ peer, value, faulty }, i) => {
    const top = y + 10 + i * panel.row;
    const left = x + panel.label;
    const width = Math.max(1, Math.round((value / longest) * panel.bar));
    return [
      `<text x="${left - 8}" y="${top + 12}" text-anchor="end">${peers[peer].title}</text>`,
      `<rect x="${left}" y="${top}" width="${width}" height="15" fill="${peer === "strandwork" ? "#0f766e" : "#a8b0ba"}"/>`,
      `<text x="${left + width + 6}" y="${top + 12}">${figure(value)}${faulty ? " †" : ""}</text>`,
    ].join("");
  });
  return [`<text x="${x}" y="${y}" font-weight="600">${title}</text>`, ...shapes];
}

/** A panel of bars for each comparison that is `charted`, each to its own scale from zero. */
export function chart(summary) {
  const panels = Object.keys(databaseTitles).flatMap((database) =>
    comparisons.flatMap((comparison) => {
      const { title, metric, unit, charted } = comparison;
      const { own, others } = contest(summary, comparison, database);
      if (!charted.includes(database) || !own || !others.length) return [];
      const bars = [own, ...others].map(({ peer, metrics, problems }) => ({
        peer,
        value: metrics[metric],
        faulty: problems.length > 0,
      }));
      return { title: `${databaseTitles[database]}: ${title} (${unit === "ms" ? "ms, less is better" : unit})`, bars };
    }),
  );
  const shapes = [];
  let y = 28;
  for (let i = 0; i < panels.length; i += 2) {
    const pair = panels.slice(i, i + 2);
    shapes.push(...pair.flatMap((one, column) => draw(one, 16 + column * panel.width, y)));
    y += Math.max(...pair.map(({ bars }) => bars.length)) * panel.row + panel.gap;
  }
  if (panels.some(({ bars }) => bars.some(({ faulty }) => faulty))) {
    shapes.push(`<text x="16" y="${y - 12}">† The run failed a check: see the notes under the tables.</text>`);
  }
  const size = `width="${2 * panel.width + 16}" height="${y}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${2 * panel.width + 16} ${y}" font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">`,
    "<title>Strandwork beside other queues</title>",
    `<rect ${size} fill="#fff"/>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
