const WINDOW_MS = 3000;
const SHORTEST_WINDOW_MS = 250;
const MOST_POINTS = 240;

export interface SpeedPoint {
  /** Milliseconds since the job began. */
  x: number;
  /** Bytes a second. */
  y: number;
}

/** A job's recent speed, and a history of it that stays short however long the job runs. */
export class Throughput {
  points: SpeedPoint[] = [];
  bytesPerSecond: number | null = null;
  private readings: { ms: number; bytes: number }[] = [];

  /** Each stage counts its bytes from zero. */
  restart(): void {
    this.readings = [];
    this.bytesPerSecond = null;
  }

  record(ms: number, bytes: number): void {
    this.readings.push({ ms, bytes });
    while (ms - (this.readings[1]?.ms ?? ms) > WINDOW_MS) this.readings.shift();
    const [oldest] = this.readings;
    if (!oldest || ms - oldest.ms < SHORTEST_WINDOW_MS) return;
    this.bytesPerSecond = Math.max(0, (1000 * (bytes - oldest.bytes)) / (ms - oldest.ms));

    const spacing = (2 * ms) / MOST_POINTS;
    if (ms - (this.points.at(-1)?.x ?? 0) < spacing) return;
    const kept = this.points.filter((_, i) => this.points.length < MOST_POINTS || i % 2 === 0);
    this.points = [...kept, { x: ms, y: this.bytesPerSecond }];
  }
}
