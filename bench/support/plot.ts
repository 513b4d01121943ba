import { mkdirSync, writeFileSync } from 'node:fs';
import escapeHtml from 'escape-html';

const [LABEL_WIDTH, BAR_WIDTH, ROW_HEIGHT, TOP] = [250, 400, 20, 44];
const [WIN, LOSS, INK] = ['#2f6fb0', '#c2571a', '#1b2430'];

/** Bars of shares around a line at 1, saved in docs/images when the benchmark page is being written. */
export function plotShares(
  name: string,
  title: string,
  bars: [label: string, share: number][],
): void {
  if (!process.env.COLDFRAME_BENCH_WRITE) return;
  const scale = BAR_WIDTH / Math.max(1.1, ...bars.map(([, share]) => share));
  const height = TOP + ROW_HEIGHT * bars.length + 12;
  const rows = bars.map(([label, share], index) => {
    const top = TOP + ROW_HEIGHT * index;
    return (
      `<text x="${LABEL_WIDTH - 8}" y="${top + 13}" text-anchor="end">${escapeHtml(label)}</text>` +
      `<rect x="${LABEL_WIDTH}" y="${top + 2}" width="${(share * scale).toFixed(1)}" height="14" fill="${share <= 1 ? WIN : LOSS}"/>` +
      `<text x="${LABEL_WIDTH + BAR_WIDTH + 10}" y="${top + 13}">${share.toFixed(2)}</text>`
    );
  });
  const path = `images/${name}.svg`;
  mkdirSync('docs/images', { recursive: true });
  writeFileSync(
    `docs/${path}`,
    `<svg xmlns="http://www.w3.org/2000/svg" width="${LABEL_WIDTH + BAR_WIDTH + 56}" height="${height}" font-family="sans-serif" font-size="12" fill="${INK}">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="14" font-weight="bold">${escapeHtml(title)}</text>
${rows.join('\n')}
<path d="M${(LABEL_WIDTH + scale).toFixed(1)} ${TOP - 4}V${height - 8}" stroke="${INK}" stroke-dasharray="3 3"/>
</svg>
`,
  );
  console.log(`![${title}](${path})\n`);
}
