import { Alert, Button, Modal, Stack, Table, Text } from '@mantine/core';
import { findBoard } from '@shared/definitions/boards/find-board';
import { isPinList } from '@shared/definitions/boards/plain-board';
import { componentOf } from '@shared/definitions/catalogue';
import { checkDesign } from '@shared/definitions/checks/check-design';
import { pinLabel } from '@shared/definitions/design';
import { movedToBoard } from '@shared/definitions/editing';
import { nameOf } from '@shared/definitions/part';
import { DialogButtons } from '../../../ui/dialog-buttons';
import { useFitView } from '../canvas/use-fit-view';
import { designIn, useEditor } from './editor-store';

/** Proposes new pins for another board. Nothing changes until they are accepted. */
export function BoardDialog({ board, onClose }: { board: string; onClose(): void }) {
  const { draft, design, hardware, change } = useEditor((state) => state);
  const fitView = useFitView();
  const target = designIn(hardware, { ...draft, board });
  const { parts, moves } = movedToBoard(design, target.board, target.chip);
  const errors = checkDesign({ ...target, parts }).filter(
    ({ severity, part, rule }) => severity === 'error' && part !== undefined && rule !== 'unwired',
  );

  function accept() {
    const { sdks } = findBoard(board, hardware)!.core;
    const components = parts.map((part) => ({ ...part, position: undefined }));
    change({
      board,
      sdk: sdks.includes(draft.sdk) ? draft.sdk : (sdks[0] ?? draft.sdk),
      config: { ...draft.config, components },
    });
    fitView();
    onClose();
  }

  return (
    <Modal opened title={`Move to the ${board}`} size="lg" onClose={onClose}>
      <Stack>
        <Text size="sm" c="dimmed">
          {moves.length > 0
            ? 'Every part is kept. These wires get new pins:'
            : 'Every part is kept, on the pins that it has.'}
        </Text>
        {moves.length > 0 && (
          <Table
            fz="sm"
            data={{
              head: ['Part', 'Wire', 'Now', 'Proposed'],
              body: moves.map(({ part, param, from, to }) => [
                nameOf(parts[part]!),
                componentOf(parts[part]!).pins[param]!.label,
                <span key="from" className="mono">
                  {from === undefined ? 'not wired' : pinLabel(design, from)}
                </span>,
                to === undefined ? (
                  <Text key="to" span inherit c="red">
                    No pin is left
                  </Text>
                ) : (
                  <span key="to" className="mono">
                    {pinLabel(target, to)}
                  </span>
                ),
              ]),
            }}
          />
        )}
        {isPinList(target.board) && (
          <Text size="sm" c="dimmed">
            Wirebench knows this board's pins but not where they sit, so it draws them as a list.
          </Text>
        )}
        {errors.length > 0 && (
          <Alert color="yellow" title="Left to mend on this board">
            {errors.map(({ part, message }, at) => (
              <div key={at}>
                {nameOf(parts[part!]!)}: {message}
              </div>
            ))}
          </Alert>
        )}
        <DialogButtons onCancel={onClose}>
          <Button data-autofocus onClick={accept}>
            Change the board
          </Button>
        </DialogButtons>
      </Stack>
    </Modal>
  );
}
