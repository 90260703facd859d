import { describeDesign } from '@shared/assistant/describe-design';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import { redactor } from '@shared/secrets/redactor';
import { nameOf } from '@shared/definitions/part';
import type { EsphomeProblem } from '@shared/esphome/esphome-status';
import { askCommand, changedSince, useAssistantContext } from '../../../ui/assistant-context';
import { useFitView } from '../canvas/use-fit-view';
import { useEditor, useEditorStore } from './editor-store';

/** Shows the assistant the draft, and takes its proposals as one step that can be undone. */
export function useAssistant(esphomeProblems: EsphomeProblem[]): void {
  const store = useEditorStore();
  const fitView = useFitView();
  const name = useEditor(({ draft }) => draft.name);
  const hasYaml = useEditor(({ draft }) => draft.yaml.trim() !== '');
  const redacted = (text: string) => redactor.with(secretsOfDesign(store.getState().design)).text(text);

  useAssistantContext({
    id: `definition:${name}`,
    label: `Definition ${name}`,
    generate() {
      const { design, problems, selected } = store.getState();
      const lines = [
        ...esphomeProblems.map(({ message }) => `ESPHome refuses it: ${message}`),
        ...selected.map((index) => `Selected: ${nameOf(design.parts[index]!)}`),
      ];
      return redacted([...lines, describeDesign(design, problems)].join('\n'));
    },
    generateCommand: () => [
      { name: 'add', argument: 'part', description: 'Add a part on free pins', prompt: (part) => `Add ${part}.` },
      askCommand('fix', 'Mend the failed checks', 'Propose changes that mend the failed checks.'),
      askCommand('explain', 'Explain the wiring', 'Explain what this definition does and how to wire it.'),
    ],
    editor: {
      work: () => ({ definition: store.getState().draft }),
      apply(change) {
        if ('parts' in change) store.getState().changeParts(change.parts);
        // An open form would go on showing its part as it was.
        store.getState().select([]);
        fitView();
        const applied = store.getState().draft;
        return () => {
          if (store.getState().draft !== applied) throw changedSince();
          store.getState().undo();
        };
      },
    },
  });
  useAssistantContext(
    hasYaml
      ? { id: 'definition-yaml', label: 'Its own YAML', generate: () => redacted(store.getState().draft.yaml) }
      : undefined,
  );
}
