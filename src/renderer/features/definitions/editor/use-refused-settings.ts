import { useState } from 'react';
import { findOwnComponent } from '@shared/definitions/catalogue';
import { nameOf, type Params, type Part } from '@shared/definitions/part';
import { describeSchema } from '@shared/entities/describe';
import { labelOf } from '@shared/entities/description';
import { faultsOf } from '@shared/api/validation';
import { useEditor } from './editor-store';
import { useInvalid } from './use-invalid';

export interface RefusedSettings {
  of(part: Part): Params;
  set(part: Part, params: Params): void;
}

/** What was typed into parts' settings and refused. It outlasts the part's panel, and holds up a save until it is mended. */
export function useRefusedSettings(): RefusedSettings {
  const epoch = useEditor((state) => state.epoch);
  const parts = useEditor(({ design }) => design.parts);
  const [held, setHeld] = useState({ epoch, byPart: new Map<string, Params>() });
  const byPart = held.epoch === epoch ? held.byPart : new Map<string, Params>();
  const keyOf = (part: Part) => `${part.type} ${nameOf(part)}`;

  const [mistake] = parts.flatMap((part) => {
    const refused = byPart.get(keyOf(part));
    const settings = findOwnComponent(part.type)?.settings;
    if (!refused || !settings) return [];
    return Object.entries(faultsOf(settings, refused)).map(
      ([name, [message]]) =>
        `${nameOf(part)}, ${labelOf(name, describeSchema(settings).properties?.[name])}: ${message}`,
    );
  });
  useInvalid('part', mistake);
  return {
    of: (part) => byPart.get(keyOf(part)) ?? {},
    set: (part, params) => setHeld({ epoch, byPart: new Map(byPart).set(keyOf(part), params) }),
  };
}
