import type { EngineRequests, PlanRef } from '../contract/requests.js';
import {
  checkLayout,
  type CodingOptions,
  type ScanOptions,
  type Survey,
  survey,
} from '../engine/index.js';
import type { Call } from './call.js';

type ScanRequest = EngineRequests['survey'];

export interface Scanned {
  found: Survey;
  /** The layout that was inferred for each headerless file, before any correction. */
  inferred: Map<string, string>;
  options: ScanOptions;
}

/** Why a stated layout cannot be read, or null. */
export function layoutProblem(layout: string): string | null {
  try {
    checkLayout(layout);
    return null;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Keeps the last scan, for the requests that follow it. */
export class Surveys {
  private last?: { key: string; scanned: Scanned };

  async scan({ sources, scan }: ScanRequest, call: Call): Promise<Scanned> {
    const { layouts, ...options } = scan;
    const plain = await survey(sources, { ...options, ...call });
    const inferred = new Map<string, string>();
    const corrected: [path: string, layout: string][] = [];
    for (const { path, layout } of plain.entries) {
      if (layout === null) continue;
      inferred.set(path, layout);
      const stated = layouts[layout] ?? layout;
      if (stated !== layout && !layoutProblem(stated)) corrected.push([path, stated]);
    }
    const withLayouts = { ...options, layoutByPath: Object.fromEntries(corrected) };
    const found = corrected.length > 0 ? await survey(sources, { ...withLayouts, ...call }) : plain;
    const scanned = { found, inferred, options: withLayouts };
    this.last = { key: JSON.stringify([sources, scan]), scanned };
    return scanned;
  }

  async get(request: ScanRequest, call: Call): Promise<Scanned> {
    const key = JSON.stringify([request.sources, request.scan]);
    return this.last?.key === key ? this.last.scanned : this.scan(request, call);
  }

  /** The window's choices as the engine's options. */
  async optionsOf(plan: PlanRef, call: Call): Promise<CodingOptions> {
    const { options } = await this.get(plan, call);
    const modeByPath = Object.fromEntries(plan.coding.modeByPath);
    return { ...options, ...plan.coding, modeByPath, ...call };
  }
}
