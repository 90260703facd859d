import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import PQueue from 'p-queue';
import type { Configuration } from '@shared/definitions/configuration';
import { AppError } from '@shared/api/errors';
import type { EsphomeProblem } from '@shared/esphome/esphome-status';
import { endTree, startProgram } from './programs';
import { PROJECT_FILE, writeProject } from './project';

const IDLE_MS = 2 * 60_000;
const ANSWER_MS = 60_000;
/** What a validation error calls the text that was sent. A syntax error gives its path instead. */
const SENT_YAML = '<file>';

interface Answer {
  type: 'version' | 'read_file' | 'result';
  yaml_errors: { message: string }[];
  validation_errors: { message: string; range: { document: string; start_line: number } | null }[];
}

interface Running {
  program: string;
  child: ChildProcessWithoutNullStreams;
  lines: AsyncIterator<string>;
}

/** Keeps ESPHome's editor service up between checks, which saves its start-up each time. */
export class Validator {
  private running?: Running;
  private readonly turns = new PQueue({ concurrency: 1 });
  private timer?: NodeJS.Timeout;

  constructor(private readonly folder: string) {}

  check(program: string, configuration: Configuration): Promise<EsphomeProblem[]> {
    return this.turns.add(() => this.ask(program, configuration));
  }

  stop(): void {
    clearTimeout(this.timer);
    if (this.running) endTree(this.running.child);
    this.running = undefined;
  }

  private stopIn(milliseconds: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.stop(), milliseconds).unref();
  }

  private start(program: string): Running {
    if (this.running?.program === program && this.running.child.exitCode === null) return this.running;
    this.stop();
    const child = startProgram(program, ['vscode', '--ace', this.folder], { cwd: this.folder });
    const output = createInterface({ input: child.stdout });
    child.stderr.resume();
    child.stdin.on('error', () => {});
    child.on('error', () => output.close());
    return (this.running = { program, child, lines: output[Symbol.asyncIterator]() });
  }

  private async ask(program: string, configuration: Configuration): Promise<EsphomeProblem[]> {
    clearTimeout(this.timer);
    const main = await writeProject(this.folder, configuration);
    const { child, lines } = this.start(program);
    const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
    this.stopIn(ANSWER_MS);
    send({ type: 'validate', file: join(relative(this.folder, main), PROJECT_FILE) });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (!line.value.startsWith('{"type"')) continue;
      const answer = JSON.parse(line.value) as Answer;
      if (answer.type === 'read_file') send({ type: 'file_response', content: configuration.yaml });
      if (answer.type !== 'result') continue;
      this.stopIn(IDLE_MS);
      return this.problemsIn(answer, main);
    }
    this.stop();
    throw new AppError(
      424,
      'esphome_stopped',
      'ESPHome stopped or ran out of time before it had checked the configuration.',
    );
  }

  private problemsIn({ yaml_errors, validation_errors }: Answer, folder: string): EsphomeProblem[] {
    const syntax = yaml_errors.map(({ message }) => {
      // The last place named is the mistake's, but for a note that points at an earlier key.
      const line = message.split('NOTE:')[0]!.split(`${PROJECT_FILE}", line `).slice(1).at(-1);
      return { message, line: line ? Number.parseInt(line) : undefined };
    });
    const meaning = validation_errors.map(({ message, range }) => ({
      message,
      line: range?.document === SENT_YAML ? range.start_line + 1 : undefined,
    }));
    const withoutFolder = (message: string) => message.replaceAll(join(folder, '/'), '');
    return [...syntax, ...meaning].map(({ message, line }) => ({ message: withoutFolder(message), line }));
  }
}
