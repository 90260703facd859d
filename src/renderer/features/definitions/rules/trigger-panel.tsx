import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useState } from 'react';
import { firstFaultOf } from '@shared/api/validation';
import { readSource } from '@shared/definitions/import/source';
import { duration } from '@shared/definitions/param-kinds';
import type { Params } from '@shared/definitions/part';
import { withHold, withRuleSettings } from '@shared/definitions/rules/edit-rules';
import { lastingCondition } from '@shared/definitions/rules/hold';
import { isClosed, type Rule } from '@shared/definitions/rules/rule';
import { rulesOf } from '@shared/definitions/rules/source';
import { triggerField } from '@shared/definitions/rules/trigger-choices';
import { namesIn, ruleCaption } from '@shared/definitions/rules/wording';
import { lineAt } from '@shared/definitions/yaml/reading';
import { IconButton } from '../../../ui/icon-button';
import { useEditor, useEditorStore } from '../editor/editor-store';
import classes from '../editor/editor.module.css';
import { useInvalid } from '../editor/use-invalid';
import { PanelFrame } from './panel-frame';
import { editRules, focusOn, removeFocused } from './rule-commands';
import { RuleSettings } from './rule-settings';

const HOLD = duration('1s', {}, 0.001);

function HoldField({ rule }: { rule: Rule }) {
  const store = useEditorStore();
  const [typed, setTyped] = useState<string>();
  const faultOf = (text?: string) => (text?.trim() ? firstFaultOf(HOLD, text) : undefined);
  const error = faultOf(typed);
  useInvalid('rule', error && `A rule's time: ${error}`);

  function type(text: string) {
    setTyped(text);
    if (!faultOf(text))
      editRules(store, (files) => ({ files: withHold(files, rule, text.trim() || undefined) }), 'hold');
  }

  return (
    <TextInput
      label="For at least"
      description="It fires only if that lasts so long, such as 5s or 2min"
      placeholder="At once"
      value={typed ?? rule.hold ?? ''}
      error={error}
      onChange={({ currentTarget }) => type(currentTarget.value)}
      onBlur={() => error ?? setTyped(undefined)}
    />
  );
}

export function TriggerPanel({ rule }: { rule: Rule }) {
  const store = useEditorStore();
  const design = useEditor((state) => state.design);
  const field = triggerField(design, rule);
  const { at, body } = rule;

  function change(settings: unknown) {
    const { ruleFocus } = store.getState();
    const openedAt = (ruleFocus?.on === 'rule' && ruleFocus.openedAt) || at;
    editRules(
      store,
      (given) => {
        const edited = withRuleSettings(given, rule, (settings ?? {}) as Params);
        return { files: edited.files, focus: { on: 'rule', at: edited.at, openedAt } };
      },
      `rule ${openedAt.keys.join()}`,
    );
  }

  const button = { variant: 'default', size: 'compact-sm' };
  return (
    <PanelFrame
      title={ruleCaption(rule, namesIn(design)).title}
      tools={<IconButton label="Remove the rule" icon={IconTrash} onClick={() => removeFocused(store)} />}
    >
      <Stack gap={10} className={classes.partBody}>
        {field && <RuleSettings field={field} value={rule.settings} onChange={change} />}
        {lastingCondition(rule) && <HoldField rule={rule} />}
        <Group gap={6}>
          {!isClosed(body) && (
            <Button
              size="compact-sm"
              leftSection={<IconPlus size={14} />}
              onClick={() => focusOn(store, { on: 'branch', at: body.at, index: body.steps.length })}
            >
              Add action
            </Button>
          )}
          <Button {...button} onClick={() => focusOn(store, { on: 'trigger', at })}>
            Change trigger
          </Button>
          {!at.path && (
            <Button
              {...button}
              onClick={() => store.getState().showLine(lineAt(readSource(rulesOf(design).files.yaml).file, at.keys))}
            >
              Show YAML
            </Button>
          )}
        </Group>
        <Text size="xs" c="dimmed">
          It runs on the board, as ESPHome's <span className="mono">{rule.trigger || rule.owner.section}</span>
          {at.path && ` in ${at.path}`}.
        </Text>
      </Stack>
    </PanelFrame>
  );
}
