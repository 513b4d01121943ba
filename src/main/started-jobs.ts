import type { AppEvent } from '../contract/events.js';
import type { Outcome } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import type { Picks } from './picks.js';
import type { Settings } from './settings.js';

type Packing = EngineRequests['pack' | 'add'];

const PARTIAL = '.partial';

/** The file that holds a job's work until it is done. */
function workingFileOf(name: 'pack' | 'add', request: Packing): string {
  if (!request.resume) return 'output' in request ? request.output + PARTIAL : request.archive;
  const { path } = request;
  return name === 'add' || path.endsWith(PARTIAL) ? path : path + PARTIAL;
}

/** Remembers each `pack` and `add` from its start until it succeeds, so that Start can list it. */
export class StartedJobs {
  constructor(
    private readonly settings: Settings,
    private readonly picks: Picks,
    private readonly tell: (event: AppEvent) => void,
  ) {}

  announce(): void {
    const paths = this.settings.values.started.map((path) => this.picks.grant(path, 'archive'));
    this.tell({ type: 'started-jobs', paths });
  }

  async track(
    name: 'pack' | 'add',
    request: Packing,
    run: () => Promise<Outcome<unknown>>,
  ): Promise<Outcome<unknown>> {
    const path = workingFileOf(name, request);
    this.settings.noteStarted(path);
    const outcome = await run();
    if (outcome.ok) {
      this.settings.noteFinished(path);
      // A dropped .partial has become an archive under a name that nobody picked.
      if (path.endsWith(PARTIAL)) this.picks.grant(path.slice(0, -PARTIAL.length), 'archive');
    }
    this.announce();
    return outcome;
  }
}
