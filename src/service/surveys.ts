import { posix } from 'node:path';
import type { EngineRequests } from '../contract/requests.js';
import {
  type CodingOptions,
  type ScanOptions,
  type Survey,
  type SurveyedFile,
  survey,
} from '../engine/index.js';
import { NO_LAYOUT } from '../engine/commands/survey/reasons.js';
import type { Call } from './call.js';
import { type SortedSources, sortSources } from './nested-sources.js';
import { withDefaults } from '../engine/base/option.js';
import { CHOSEN_OPTIONS } from '../engine/options.js';
import { contentNameOf } from '../engine/wrappers/registry.js';

type ScanRequest = EngineRequests['survey'];

export interface Scanned extends SortedSources {
  found: Survey;
  /** The group of each headerless file, by path. */
  layoutGroups: Map<string, string>;
  /** The layouts that the user has stated, by path. */
  stated: Map<string, string>;
  options: ScanOptions;
}

/** Headerless files go together by the layout inferred for them, or with none by their extension. */
function layoutGroupOf({ path, layout, reason }: SurveyedFile): string | null {
  if (layout !== null || !reason?.endsWith(NO_LAYOUT)) return layout;
  return `*${posix.extname(contentNameOf(path))}`;
}

/** Keeps the last scan, for the requests that follow it. */
export class Surveys {
  private last?: { key: string; scanned: Scanned };

  async scan(request: ScanRequest, call: Call): Promise<Scanned> {
    const { layoutByGroup, layoutByPath, ...plainOptions } = request.scan;
    const { sources, nested } = sortSources(request.sources);
    const plain = await survey(sources, { ...plainOptions, ...call });

    const [byGroup, byPath] = [new Map(layoutByGroup), new Map(layoutByPath)];
    const [layoutGroups, stated] = [new Map<string, string>(), new Map<string, string>()];
    for (const file of plain.entries) {
      const group = layoutGroupOf(file);
      if (group === null) continue;
      layoutGroups.set(file.path, group);
      const layout = byPath.get(file.path) ?? byGroup.get(group);
      if (layout !== undefined) stated.set(file.path, layout);
    }
    const options = { ...plainOptions, layoutByPath: Object.fromEntries(stated) };
    const found = stated.size > 0 ? await survey(sources, { ...options, ...call }) : plain;
    const scanned = { sources, nested, found, layoutGroups, stated, options };
    this.last = { key: JSON.stringify([request.sources, request.scan]), scanned };
    return scanned;
  }

  async get(request: ScanRequest, call: Call): Promise<Scanned> {
    const key = JSON.stringify([request.sources, request.scan]);
    return this.last?.key === key ? this.last.scanned : this.scan(request, call);
  }

  /** The window's choices as the engine's sources and options. */
  async jobOf(
    plan: EngineRequests['compareModes'],
    call: Call,
  ): Promise<{ sources: string[]; options: CodingOptions }> {
    const { sources, options, found } = await this.get(plan, call);
    const isOpened = ({ container, gzip, format }: SurveyedFile): boolean =>
      container && (plan.coding.gzip !== 'store' || !(gzip || format === 'gzip'));
    if (!found.entries.some(isOpened)) call.skip?.('unzipping');
    const modeByPath = Object.fromEntries(plan.coding.modeByPath);
    return {
      sources,
      options: { ...options, ...withDefaults(CHOSEN_OPTIONS, plan.coding), modeByPath, ...call },
    };
  }
}
