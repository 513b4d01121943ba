import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { FileRow } from '../../contract/archive.js';
import type { JobName } from '../../contract/jobs.js';
import type { Failure, Replies } from '../../contract/replies.js';
import type { Requests } from '../../contract/requests.js';
import type { StepProgress } from '../../contract/steps.js';
import type { Progress } from '../../contract/vocabulary.js';
import { ask, onAppEvent, request } from '../lib/bridge.js';
import { sentence } from '../lib/format.js';
import { absentNotice } from '../lib/part-words.js';
import { type SpeedPoint, Throughput } from '../lib/throughput.js';
import { type Notice, useShell } from './shell.js';

const SHOWN_FILES = 30;

const ORIGINALS_SAFE = 'Keep your originals, which were not touched.';
const ARCHIVE_SAFE = 'The archive still holds its last commit.';

/** For each job: its name, and what still holds if it does not finish. */
export const JOB_WORDS: Record<JobName, { doing: string; ifUnfinished: string }> = {
  pack: { doing: 'Packing', ifUnfinished: ORIGINALS_SAFE },
  add: { doing: 'Adding', ifUnfinished: `${ARCHIVE_SAFE} ${ORIGINALS_SAFE}` },
  verify: { doing: 'Verifying', ifUnfinished: 'Nothing was changed.' },
  restore: { doing: 'Restoring', ifUnfinished: 'The files restored so far are whole.' },
  remove: { doing: 'Removing', ifUnfinished: 'Nothing but the selection can have been erased.' },
  protect: { doing: 'Protecting', ifUnfinished: ARCHIVE_SAFE },
  repair: { doing: 'Repairing', ifUnfinished: 'The damaged archive was left as it was.' },
  reindex: { doing: 'Indexing', ifUnfinished: 'No part was changed.' },
  clearOldParts: { doing: 'Clearing away', ifUnfinished: ARCHIVE_SAFE },
  encrypt: { doing: 'Encrypting', ifUnfinished: 'The plain archive was not changed.' },
  changeKeys: {
    doing: 'Changing keys',
    ifUnfinished:
      'The keys may have changed even so. Keep the old and the new until you have checked.',
  },
  export: { doing: 'Exporting', ifUnfinished: 'The archive was not changed.' },
  report: { doing: 'Exporting', ifUnfinished: 'No report was written.' },
  openCopy: { doing: 'Opening', ifUnfinished: 'No copy was left.' },
};

export interface RunningJob {
  name: JobName;
  subject: string;
  began: number;
  cancelling: boolean;
  progress: Progress | null;
  step: StepProgress | null;
  bytesPerSecond: number | null;
  speeds: SpeedPoint[];
  /** The newest first. */
  finished: FileRow[];
}

function noticeOf(name: JobName, failure: Failure): Notice {
  const { doing, ifUnfinished } = JOB_WORDS[name];
  if (failure.absent)
    return absentNotice(failure.absent, `${doing} did not finish. ${ifUnfinished}`);
  const text = failure.message ? `${sentence(failure.message)} ${ifUnfinished}` : ifUnfinished;
  return failure.kind === 'cancelled'
    ? { tone: 'muted', title: `${doing} was cancelled.`, text }
    : { tone: 'bad', title: `${doing} did not finish.`, text };
}

export const useJob = defineStore('job', () => {
  const shell = useShell();
  const current = shallowRef<RunningJob | null>(null);
  let throughput = new Throughput();

  onAppEvent('progress', ({ request: name, progress, step, finished }) => {
    const job = current.value;
    if (job?.name !== name) return;
    if (step?.index !== job.step?.index || step?.pass !== job.step?.pass) throughput.restart();
    // A scan reads only headers, so its bytes a second would mean nothing.
    if (progress.stage !== 'scanning')
      throughput.record(Date.now() - job.began, progress.doneBytes);
    current.value = {
      ...job,
      progress,
      step,
      bytesPerSecond: throughput.bytesPerSecond,
      speeds: throughput.points,
      finished: [...finished.toReversed(), ...job.finished].slice(0, SHOWN_FILES),
    };
  });

  /** Shows the Running screen until the job, `after` and `always` are done. It reports a failure. */
  async function run<Name extends JobName>(
    name: Name,
    subject: string,
    input: Requests[Name],
    after: (value: Replies[Name]) => unknown,
    always?: () => unknown,
  ): Promise<Failure | undefined> {
    // Some desktops leave the window live behind a file dialog.
    if (current.value) return undefined;
    shell.notice = null;
    throughput = new Throughput();
    current.value = {
      name,
      subject,
      began: Date.now(),
      cancelling: false,
      progress: null,
      step: null,
      bytesPerSecond: null,
      speeds: [],
      finished: [],
    };
    try {
      const outcome = await request(name, input);
      if (outcome.ok) await after(outcome.value);
      else shell.notice = noticeOf(name, outcome.failure);
      await always?.();
      return outcome.ok ? undefined : outcome.failure;
    } finally {
      current.value = null;
    }
  }

  function cancel(): void {
    if (!current.value) return;
    current.value = { ...current.value, cancelling: true };
    void ask('cancel', { request: current.value.name });
  }

  return { current, run, cancel };
});
