import { Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconCopy, IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { copyOf, withCopyAdded, withStepSettings } from '@shared/definitions/rules/edit-steps';
import { settingsOf } from '@shared/definitions/rules/find-rules';
import { isClosed, type Branch, type Step } from '@shared/definitions/rules/rule';
import { stepField } from '@shared/definitions/rules/step-fields';
import { lambdaOf, namesIn, stepCaption } from '@shared/definitions/rules/wording';
import { IconButton } from '../../../ui/icon-button';
import { useEditor, useEditorStore } from '../editor/editor-store';
import classes from '../editor/editor.module.css';
import { PanelFrame } from './panel-frame';
import { editRules, focusOn, moveStep, removeFocused } from './rule-commands';
import { RuleSettings } from './rule-settings';
import { StepCode, StepYaml } from './step-text';

export function StepPanel({ step, branch }: { step: Step; branch: Branch }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const [wantsYaml, setWantsYaml] = useState(false);
  const field = stepField(step);
  const index = branch.steps.indexOf(step);
  const isYaml = wantsYaml || !field;

  const change = (settings: unknown) =>
    editRules(store, (files) => ({ files: withStepSettings(files, step, settings) }), `step ${step.at.keys.join()}`);
  const duplicate = () =>
    editRules(store, (given) => {
      const { files, at } = withCopyAdded(given, branch, index + 1, copyOf(given, step.at));
      return { files, focus: { on: 'step', at } };
    });

  const tools = (
    <>
      <IconButton
        label="Move up"
        icon={IconArrowUp}
        disabled={index === 0}
        onClick={() => moveStep(store, step, branch, index - 1)}
      />
      <IconButton
        label="Move down"
        icon={IconArrowDown}
        disabled={index === branch.steps.length - 1}
        onClick={() => moveStep(store, step, branch, index + 2)}
      />
      <IconButton label="Duplicate" icon={IconCopy} disabled={isClosed(branch)} onClick={duplicate} />
      <IconButton label="Remove" icon={IconTrash} onClick={() => removeFocused(store)} />
    </>
  );
  return (
    <PanelFrame title={stepCaption(step, namesIn(design)).title} tools={tools}>
      <Stack gap={10} className={classes.partBody}>
        {isYaml ? (
          <StepYaml step={step} onApplied={() => setWantsYaml(false)} />
        ) : lambdaOf(step) !== undefined ? (
          <StepCode step={step} onChange={change} />
        ) : (
          settingsOf(step) !== undefined && <RuleSettings field={field} value={settingsOf(step)} onChange={change} />
        )}
        <Group gap={6}>
          {!isClosed(branch) && (
            <Button
              variant="default"
              size="compact-sm"
              leftSection={<IconPlus size={14} />}
              onClick={() => focusOn(store, { on: 'branch', at: branch.at, index: index + 1 })}
            >
              Add after it
            </Button>
          )}
          {field && (
            <Button variant="default" size="compact-sm" onClick={() => setWantsYaml(!wantsYaml)}>
              {wantsYaml ? 'Back to the form' : 'Edit as YAML'}
            </Button>
          )}
        </Group>
        <Text size="xs" c="dimmed">
          {field ? (
            <>
              ESPHome's <span className="mono">{step.name}</span>
            </>
          ) : (
            `Not among ESPHome's own ${step.kind}s, so it is kept as it is written.`
          )}
        </Text>
      </Stack>
    </PanelFrame>
  );
}
