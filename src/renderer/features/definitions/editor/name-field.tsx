import { TextInput } from '@mantine/core';
import { useEffect, useEffectEvent, useState } from 'react';
import { withPartRenamed } from '@shared/definitions/editing';
import { nameOf, partName, slugOf, type Part } from '@shared/definitions/part';
import { firstFaultOf } from '@shared/api/validation';
import { useEditor, useEditorStore } from './editor-store';
import { useInvalid } from './use-invalid';

function refusalOf(name: string, part: Part, parts: Part[]): string | undefined {
  const rival = parts.find((other) => other !== part && slugOf(other) === slugOf({ ...part, name }));
  return firstFaultOf(partName, name) ?? (rival && `Its topics would be those of "${nameOf(rival)}"`);
}

/** A rename rewrites what refers to the part, so it happens once the typing is done and not at each letter. */
export function NameField({ index }: { index: number }) {
  const store = useEditorStore();
  const parts = useEditor(({ design }) => design.parts);
  const part = parts[index]!;
  const [typed, setTyped] = useState<string>();
  const error = typed === undefined ? undefined : refusalOf(typed.trim(), part, parts);
  useInvalid('name', error && `${nameOf(part)}, name: ${error}`);

  function finish() {
    const { design, draft, change } = store.getState();
    if (typed === undefined || error || design.parts[index] !== part) return;
    setTyped(undefined);
    if (typed.trim() === nameOf(part)) return;
    const { parts: components, yaml } = withPartRenamed(design, index, typed.trim());
    change({ yaml, config: { ...draft.config, components } });
  }

  // A click on the canvas can take the panel away before the field hears that it lost the focus.
  const finishOnLeaving = useEffectEvent(finish);
  useEffect(() => () => finishOnLeaving(), []);

  return (
    <TextInput
      label="Name"
      value={typed ?? nameOf(part)}
      error={error}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onBlur={finish}
      onKeyDown={({ key }) => key === 'Enter' && finish()}
    />
  );
}
