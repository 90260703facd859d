import PQueue from 'p-queue';
import { cut } from '@shared/assistant/budget';
import type { Proposal } from '@shared/assistant/protocol';
import { AppError } from '@shared/api/errors';
import { requireAccess } from '../../auth/auth';
import { actionPlanner } from './proposals/device-action';
import { fileEditPlanner } from './proposals/file-edit';
import { newCodePlanner } from './proposals/new-code';
import { partsPlanner } from './proposals/parts';
import type { Planner } from './proposals/plan';
import { recordPlanner } from './proposals/record-change';
import type { ProposalShelf } from './proposals/shelf';
import { readTools } from './read-tools';
import type { Scope, Tool, ToolOutcome } from './tool';

const PLANNERS = [partsPlanner, newCodePlanner, fileEditPlanner, recordPlanner, actionPlanner];
const MOST_CALLS = 30;

/** Only the parts' diff is worth repeating: it has the pins that were picked, and no secret. */
function receiptOf({ kind, title, diff, warnings, replaces }: Proposal): string {
  const picked = kind === 'parts' ? diff.flatMap((line) => (line.kind === 'added' ? line.text : [])) : [];
  return [
    `Proposed${replaces ? ', together with your earlier changes' : ''}: ${title}`,
    ...picked,
    ...warnings.map((warning) => `Warning: ${warning}`),
    'The user sees the diff and decides. It has not happened. Do not propose it again.',
  ].join('\n');
}

/** The tools of one answer. */
export class Toolbox {
  readonly tools: Tool[];
  private calls = 0;
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly latest = new Map<Planner, { id: string; input: unknown }>();

  constructor(
    private readonly scope: Scope,
    private readonly shelf: ProposalShelf,
    private readonly longestResult: number,
  ) {
    const offered = PLANNERS.filter((planner) => planner.isOffered?.(scope) ?? true);
    this.tools = [
      ...readTools(scope),
      ...offered.map((planner): Tool => ({ ...planner, run: (input) => this.propose(planner, input) })),
    ].map((tool) => ({ ...tool, description: scope.redactor.text(tool.description) }));
  }

  /** One at a time, as a proposal may build on the one before. Whatever comes back has lost its secrets. */
  run(tool: Pick<Tool, 'run'>, input: unknown): Promise<ToolOutcome> {
    return this.turns.add(async () => {
      const { text, ...rest } = await this.attempt(tool, input);
      return { ...rest, text: cut(this.scope.redactor.text(text), this.longestResult).text };
    });
  }

  async propose(planner: Planner, given: unknown): Promise<Proposal> {
    const earlier = this.latest.get(planner);
    const joined = earlier && planner.join?.(earlier.input, given);
    const input = joined ?? given;
    const proposal = await this.shelf.propose(planner, input, this.scope);
    this.latest.set(planner, { id: proposal.id, input });
    if (!joined) return proposal;
    this.shelf.dismiss(earlier.id, this.scope.actor.user);
    return { ...proposal, replaces: earlier.id };
  }

  private async attempt(tool: Pick<Tool, 'run'>, input: unknown): Promise<ToolOutcome> {
    if (++this.calls > MOST_CALLS) return { text: `An answer has at most ${MOST_CALLS} tool calls.`, failed: true };
    try {
      // An answer can outlast the rights of whoever asked for it.
      requireAccess('admin', this.scope.services.auth.userBehind(this.scope.actor));
      const result = await tool.run(input);
      return typeof result === 'string'
        ? { text: result, failed: false }
        : { text: receiptOf(result), failed: false, proposal: result };
    } catch (err) {
      if (err instanceof AppError) return { text: `Refused. ${err.message}`, failed: true };
      this.scope.services.log.error({ err }, 'A tool of the assistant failed');
      return { text: "The tool failed. Wirebench's log has the cause.", failed: true };
    }
  }
}
