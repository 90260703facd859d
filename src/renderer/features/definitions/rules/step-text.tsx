import { Button, Group, Text } from '@mantine/core';
import { useState } from 'react';
import { AppError } from '@shared/api/errors';
import { copyOf, withStepText, yamlOf } from '@shared/definitions/rules/edit-steps';
import type { Step } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';
import { lambdaOf } from '@shared/definitions/rules/wording';
import { lambda, Tagged } from '@shared/definitions/yaml/writing';
import { CodeEditor } from '../../../ui/code-editor';
import { useEditor, useEditorStore } from '../editor/editor-store';
import { NARROW_CODE } from '../editor/source-editor';
import { useInvalid } from '../editor/use-invalid';
import { editRules } from './rule-commands';
import classes from './rules.module.css';

const HEIGHT = 150;

/** The C++ of a code node. */
export function StepCode({ step, onChange }: { step: Step; onChange(value: unknown): void }) {
  const code = lambdaOf(step)!;
  // The YAML keeps no empty line at the end, and one that was just typed must stay.
  const [typed, setTyped] = useState(code);
  function type(text: string) {
    setTyped(text);
    onChange(step.value instanceof Tagged ? lambda(text.trimEnd()) : text.trimEnd());
  }
  return (
    <div className={classes.editorBox}>
      <CodeEditor
        label="C++ of the step"
        language="cpp"
        height={HEIGHT}
        value={typed.trimEnd() === code.trimEnd() ? typed : code}
        options={NARROW_CODE}
        onChange={type}
      />
    </div>
  );
}

/** Applied by a button, since half-typed YAML would be another step at each key. */
export function StepYaml({ step, onApplied }: { step: Step; onApplied(): void }) {
  const store = useEditorStore();
  const { files } = rulesOf(useEditor((state) => state.design));
  const written = yamlOf(copyOf(files, step.at));
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const isChanged = typed !== undefined && typed !== written;
  useInvalid('rule', isChanged ? "Apply the step's YAML, or close it." : undefined);

  function apply() {
    try {
      const edited = withStepText(files, step, typed!);
      editRules(store, () => ({ files: edited }));
    } catch (failure) {
      if (!(failure instanceof AppError)) throw failure;
      return setError(failure.message);
    }
    setTyped(undefined);
    setError(undefined);
    onApplied();
  }

  return (
    <>
      <div className={classes.editorBox}>
        <CodeEditor
          label="YAML of the step"
          language="yaml"
          height={HEIGHT}
          value={typed ?? written}
          options={NARROW_CODE}
          onChange={setTyped}
        />
      </div>
      {isChanged && (
        <Group gap={8} wrap="nowrap">
          <Button size="compact-sm" flex="none" onClick={apply}>
            Apply
          </Button>
          <Text size="xs" c="red" role="alert">
            {error}
          </Text>
        </Group>
      )}
    </>
  );
}
