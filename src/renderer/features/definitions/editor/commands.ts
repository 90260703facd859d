import { z } from 'zod';
import { componentOf } from '@shared/definitions/catalogue';
import { withPartAdded } from '@shared/definitions/editing';
import { copiedTogether } from '@shared/definitions/esphome/copying';
import { nameOf, type Part } from '@shared/definitions/part';
import type { Wire } from '@shared/definitions/wires';
import { canEdit, rewired } from '@shared/definitions/wiring';
import { MAX_PARTS, partSchema } from '@shared/entities/device-definition';
import { toastError } from '../../../ui/toasts';
import { removeFocused } from '../rules/rule-commands';
import type { EditorStore } from './editor-store';

/** Adds the parts and selects them. `firstPin` is where the first pin of the last one goes. */
export function addParts(store: EditorStore, added: Part[], firstPin?: Wire): void {
  const { design, changeParts, select } = store.getState();
  if (design.parts.length + added.length > MAX_PARTS) return toastError(`A definition has at most ${MAX_PARTS} parts.`);
  let parts = design.parts;
  const names: string[] = [];
  for (const part of copiedTogether(design, added)) {
    const existing = componentOf(part).single ? parts.findIndex(({ type }) => type === part.type) : -1;
    if (existing >= 0 && added.length === 1) return select([existing]);
    if (existing >= 0) continue;
    const before = new Set(parts.map(nameOf));
    try {
      parts = withPartAdded({ ...design, parts }, part);
    } catch (error) {
      return toastError(error);
    }
    // The hubs that it needs come after it.
    names.push(parts.map(nameOf).find((name) => !before.has(name))!);
  }
  if (parts === design.parts) return;
  const indexes = names.map((name) => parts.findIndex((part) => nameOf(part) === name));
  const last = indexes.at(-1)!;
  const [param] = Object.keys(componentOf(parts[last]!).pins);
  if (param && firstPin !== undefined) parts = rewired({ ...design, parts }, last, param, firstPin);
  changeParts(parts);
  select(indexes);
}

export function removeSelection(store: EditorStore): void {
  const { design, selected, selectedWire, changeParts } = store.getState();
  if (selectedWire) {
    const { part, param } = selectedWire;
    if (canEdit(design, design.parts[part]!, param)) changeParts(rewired(design, part, param, undefined));
  } else if (selected.length > 0) changeParts(design.parts.filter((_, index) => !selected.includes(index)));
  else removeFocused(store);
}

export function selectedParts(store: EditorStore): Part[] {
  const { design, selected } = store.getState();
  return selected.map((index) => ({ ...design.parts[index]!, position: undefined, origin: undefined }));
}

const clipboard = z.object({ wirebenchParts: z.array(partSchema).min(1).max(MAX_PARTS) });

export const toClipboard = (wirebenchParts: Part[]) => JSON.stringify({ wirebenchParts });

/** Nothing, for any other text. */
export function fromClipboard(text: string): Part[] | undefined {
  try {
    return clipboard.parse(JSON.parse(text)).wirebenchParts;
  } catch {
    return undefined;
  }
}
