import { randomUUID } from 'node:crypto';
import type { Applied, DiffLine, Proposal } from '@shared/assistant/protocol';
import { AppError, codeOf, notFound } from '@shared/api/errors';
import { sameValue } from '@shared/values';
import type { Scope } from '../tool';
import type { Plan, Planner } from './plan';

const MOST_KEPT = 200;

interface Kept {
  user: string;
  planner: Planner;
  input: unknown;
  shown: Proposal;
}

const changesIn = (diff: DiffLine[]) => diff.filter(({ kind }) => kind === 'added' || kind === 'removed');
const stale = (reason: string) => new AppError(409, 'stale_proposal', `${reason} Nothing was applied; ask again.`);

/** Proposals that wait for their user, in memory. `apply` and its `undo` are the assistant's only way to change anything. */
export class ProposalShelf {
  private readonly kept = new Map<string, Kept>();
  private readonly applied = new Map<
    string,
    { user: string; kind: string; target: string; undo(): Promise<unknown> }
  >();

  async propose(planner: Planner, input: unknown, scope: Scope): Promise<Proposal> {
    const { title, diff, effect, warnings = [] } = await planner.plan(input, scope);
    if (changesIn(diff).length === 0) throw new AppError(400, 'no_change', 'That would change nothing');
    const id = randomUUID();
    const shown = { id, kind: planner.kind, title, diff, effect, warnings };
    this.kept.set(id, { user: scope.actor.user, planner, input, shown });
    if (this.kept.size > MOST_KEPT) this.kept.delete(this.kept.keys().next().value!);
    return shown;
  }

  dismiss(id: string, user: string): void {
    if (this.kept.get(id)?.user === user) this.kept.delete(id);
  }

  async apply(id: string, scope: Scope): Promise<Applied> {
    const kept = this.kept.get(id);
    if (kept?.user !== scope.actor.user) {
      throw notFound('This proposal is gone: it was applied or dismissed, or Wirebench has restarted. Ask again.');
    }
    // Off the shelf first, so that a second click cannot do it twice.
    this.kept.delete(id);
    try {
      const { target, carryOut } = await this.planAgain(kept, scope);
      const { undo, ...applied } = await carryOut();
      const { kind } = kept.planner;
      const title = scope.redactor.text(kept.shown.title);
      scope.services.events.record(`assistant/apply/${kind}`, scope.actor, { proposal: id, title, target });
      if (!undo) return applied;
      this.applied.set(id, { user: kept.user, kind, target, undo });
      if (this.applied.size > MOST_KEPT) this.applied.delete(this.applied.keys().next().value!);
      return { ...applied, canUndo: true };
    } catch (error) {
      this.kept.set(id, kept);
      throw error;
    }
  }

  /** Takes back all that an applied proposal saved. */
  async undo(id: string, { actor, services }: Scope): Promise<void> {
    const applied = this.applied.get(id);
    if (applied?.user !== actor.user)
      throw notFound('This can no longer be undone here: it was, or Wirebench has restarted.');
    await applied.undo().catch((error: unknown) => {
      if (codeOf(error) !== 'conflict') throw error;
      throw new AppError(409, 'conflict', `${applied.target} has been changed since, so nothing was undone.`);
    });
    this.applied.delete(id);
    services.events.record(`assistant/undo/${applied.kind}`, actor, { proposal: id, target: applied.target });
  }

  /** What the user reviewed is what happens, or nothing does. */
  private async planAgain({ planner, input, shown }: Kept, scope: Scope): Promise<Plan> {
    let plan: Plan;
    try {
      plan = await planner.plan(input, scope);
    } catch (error) {
      throw error instanceof AppError
        ? stale(`It no longer passes its checks: ${error.message.replace(/\.?$/, '.')}`)
        : error;
    }
    const unseen = plan.warnings?.find((warning) => !shown.warnings.includes(warning));
    if (unseen) throw stale(`There is a new warning: ${unseen}`);
    const essenceOf = ({ title, effect, diff }: Plan | Proposal) => [title, effect, changesIn(diff)];
    if (sameValue(essenceOf(plan), essenceOf(shown))) return plan;
    throw stale('It would now do something other than it shows.');
  }
}
