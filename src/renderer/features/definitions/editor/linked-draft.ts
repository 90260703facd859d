import { badRequest } from '@shared/api/errors';
import { editedSource } from '@shared/definitions/import/export';
import { configAfterReading } from '@shared/definitions/import/importing';
import { readSource } from '@shared/definitions/import/source';
import type { DeviceDefinition } from '@shared/entities/device-definition';
import type { Item } from '@shared/entities/entity';
import { mergeValues } from '@shared/records/merge';
import { mergeText } from '@shared/text/merge-text';
import { sameValue } from '@shared/values';
import { designIn, draftOf, type Draft, type EditorStore } from './editor-store';

/** The included files and secrets, with both sides' edits. The editor cannot show a clash in those. */
function sharedOf(base: Draft, ours: Draft, theirs: Draft): Pick<Draft['config'], 'files' | 'secrets'> {
  const pick = ({ config: { files, secrets } }: Draft) => ({ files, secrets });
  return mergeValues(
    { base: pick(base), ours: pick(ours), theirs: pick(theirs) },
    ({ path: [kind, name], ...sides }) => {
      const texts = [sides.base, sides.ours, sides.theirs] as [string, string, string];
      const merged =
        kind === 'files' && texts.every((text) => typeof text === 'string') ? mergeText(...texts) : undefined;
      if (merged && !merged.clashes) return merged.text;
      throw badRequest(`${name} was changed in the folder too. Undo your change to it, then save.`);
    },
  ) as ReturnType<typeof pick>;
}

function isReadable(yaml: string): boolean {
  try {
    return readSource(yaml) !== undefined;
  } catch {
    return false;
  }
}

/**
 * Puts what has changed in the folder under the unsaved work, and says whether that went without a clash. With one,
 * nothing changes unless `marksClashes`: the File tab then has both versions, to be settled there.
 */
export function followFolder(
  store: EditorStore,
  stored: Item<DeviceDefinition>,
  { marksClashes = false } = {},
): boolean {
  const { draft, saved, design, hardware, rebase } = store.getState();
  const theirs = draftOf(stored);
  if (draft === saved || sameValue(draft, saved)) return (rebase(stored), true);
  const shared = sharedOf(saved, draft, theirs);
  const { text, clashes } = mergeText(saved.yaml, editedSource(design), theirs.yaml);
  const isSettled = !clashes && isReadable(text);
  if (!isSettled && !marksClashes) return false;
  const yaml = isSettled ? text : theirs.yaml;
  const hardwareOf = draft.board === saved.board ? theirs : draft;
  const merged = {
    ...draft,
    yaml,
    board: hardwareOf.board,
    sdk: hardwareOf.sdk,
    checks: draft.checks === saved.checks ? theirs.checks : draft.checks,
  };
  rebase(stored, { ...merged, config: { ...shared, ...configAfterReading(designIn(hardware, merged), yaml) } });
  if (!isSettled) store.setState(({ epoch }) => ({ unsettled: text, tab: 'source', selected: [], epoch: epoch + 1 }));
  return isSettled;
}
