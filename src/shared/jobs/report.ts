import { z } from 'zod';
import { JOB_ENDS } from './job';

/** A runner reports at least this often, and learns from the answer whether it should stop. */
const REPORT_EVERY_MS = 1000;
/** A runner that is silent for this long has vanished. */
export const GIVE_UP_MS = 16_000;
const PROGRESS_GAP_MS = 200;
const MAX_LINES = 100;
const MAX_TEXT = 2000;

/** It also names the job's files. */
export const jobIdSchema = z.string().regex(/^[\w-]{1,64}$/, 'Must be 1 to 64 letters, digits, - and _');

/** What a runner outside the core says of its job. Each report is whole, so any but the last may be lost. */
export const jobReportSchema = z.object({
  id: jobIdSchema,
  kind: z.string().max(100),
  state: z.enum(['running', ...JOB_ENDS]).default('running'),
  message: z.string().max(MAX_TEXT).default(''),
  percent: z.number().min(0).max(100).optional(),
  lines: z.array(z.string().max(MAX_TEXT)).max(MAX_LINES).default([]),
  data: z.record(z.string(), z.unknown()).default({}),
});
export type JobReport = z.output<typeof jobReportSchema>;

export type SendReport = (report: JobReport) => Promise<{ cancel: boolean }>;

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export const newJobId = () => crypto.getRandomValues(new Uint32Array(3)).join('-');

/** The runner's side of a job outside the core. The work never suffers from a report that fails. */
export class JobReporter {
  private readonly report: JobReport;
  private timer?: ReturnType<typeof setTimeout>;
  private sending?: Promise<void>;
  private sentAt = 0;

  constructor(
    job: Pick<JobReport, 'id' | 'kind' | 'data'>,
    private readonly send: SendReport,
    private readonly onCancel: () => void,
  ) {
    this.report = { ...job, state: 'running', message: 'Starting', lines: [] };
    void this.flush();
  }

  /** Each new message is also a line of the log. */
  progress({ message, percent, data }: Partial<Pick<JobReport, 'message' | 'percent' | 'data'>>): void {
    const { report } = this;
    const text = message?.slice(0, MAX_TEXT) ?? report.message;
    if (text !== report.message && report.lines.length < MAX_LINES) report.lines = [...report.lines, text];
    Object.assign(report, { message: text, percent, data: { ...report.data, ...data } });
    // Not left to the timer, which a browser slows in a hidden tab.
    if (!this.sending && Date.now() - this.sentAt >= PROGRESS_GAP_MS) void this.flush();
  }

  /** Resolves once the core knows all that was said so far, or cannot be reached. */
  async flush(): Promise<void> {
    while (this.sending) await this.sending;
    clearTimeout(this.timer);
    this.sentAt = Date.now();
    this.sending = this.send({ ...this.report })
      .then(({ cancel }) => void (cancel && this.onCancel()))
      .catch(() => {})
      .finally(() => {
        this.sending = undefined;
        if (this.report.state === 'running') this.timer = setTimeout(() => void this.flush(), REPORT_EVERY_MS);
      });
    await this.sending;
  }

  /** Says at once that the runner is going away, which the core would otherwise learn from its silence. */
  abandon(): void {
    this.send({ ...this.report, state: 'interrupted' }).catch(() => {});
  }

  end(state: Exclude<JobReport['state'], 'running'>, message: string): Promise<void> {
    this.report.state = state;
    this.progress({ message });
    return this.flush();
  }
}
