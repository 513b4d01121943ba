import type { Plugin } from 'chart.js';

const LINE_HEIGHT = 13;
const MARGIN = 8;

interface Box {
  left: number;
  right: number;
  y: number;
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < LINE_HEIGHT;
}

/** Names each dataset's point, moving a name aside, on a leader line, until it covers no other. */
export const pointLabels: Plugin<'scatter'> = {
  id: 'point-labels',
  afterDatasetsDraw(chart) {
    const { ctx, chartArea } = chart;
    const points = chart.data.datasets.flatMap(({ label = '', borderColor }, index) =>
      chart
        .getDatasetMeta(index)
        .data.map(({ x, y }) => ({ x, y, label, color: `${borderColor}` })),
    );
    const taken = points.map(({ x, y }) => ({ left: x - MARGIN / 2, right: x + MARGIN / 2, y }));
    ctx.save();
    ctx.font = `11px ${getComputedStyle(chart.canvas).fontFamily}`;
    ctx.textBaseline = 'middle';
    for (const { x, y, label, color } of points) {
      const { width } = ctx.measureText(label);
      const onLeft = x + MARGIN + width > chartArea.right;
      const left = onLeft ? x - MARGIN - width : x + MARGIN;
      const box = { left, right: left + width, y };
      const step = y > (chartArea.top + chartArea.bottom) / 2 ? -1 : 1;
      while (taken.some((other) => overlap(box, other))) box.y += step;
      taken.push(box);
      ctx.fillStyle = ctx.strokeStyle = color;
      ctx.fillText(label, left, box.y);
      if (Math.abs(box.y - y) < MARGIN) continue;
      ctx.lineWidth = 0.5;
      ctx.beginPath();
      ctx.moveTo(x, y);
      ctx.lineTo(onLeft ? box.right + 1 : left - 1, box.y);
      ctx.stroke();
    }
    ctx.restore();
  },
};
