import { Badge, Button, CloseButton, Group, Select, Text } from '@mantine/core';
import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconChecklist,
  IconHistory,
  IconLayoutDistributeVertical,
  IconPrinter,
  IconStack2,
} from '@tabler/icons-react';
import { useState } from 'react';
import { findBoard } from '@shared/definitions/boards/find-board';
import { wiringOf } from '@shared/definitions/wiring-sheet';
import { IconButton } from '../../../ui/icon-button';
import { RunFirmwareButton, SimulateButton } from '../../simulations';
import { BoardSelect } from '../board-select';
import { useFitView } from '../canvas/use-fit-view';
import { SheetDialog } from '../sheet/sheet-dialog';
import { BoardDialog } from './board-dialog';
import { useEditor, useEditorStore } from './editor-store';
import classes from './editor.module.css';
import { HistoryDialog } from './history-dialog';
import { ImageDialog } from './image-dialog';
import type { useSaving } from './use-saving';
import type { Trial } from './use-trial';

export function Toolbar({
  saving,
  trial,
  onClose,
}: {
  saving: ReturnType<typeof useSaving>;
  trial: Trial;
  onClose?(): void;
}) {
  const store = useEditorStore();
  const { draft, design, hardware, revision, linked, past, future, undo, redo, change, changeParts } = useEditor(
    (state) => state,
  );
  const [dialog, setDialog] = useState<'history' | 'image' | 'sheet'>();
  const [newBoard, setNewBoard] = useState<string | null>(null);
  const fitView = useFitView();
  const isStored = revision !== undefined;

  function tidy() {
    changeParts(design.parts.map((part) => ({ ...part, position: undefined })));
    fitView();
  }

  return (
    <div className={classes.toolbar}>
      <Group gap="xs" miw={0}>
        {isStored && (
          <Text component="h2" fw={600} truncate maw={240}>
            {draft.name}
          </Text>
        )}
        {design.imported && <Badge color="gray">{linked ? 'Linked' : 'Imported'}</Badge>}
        {draft.sharedImage && <Badge color="teal">Shared image</Badge>}
        <BoardSelect
          aria-label="Board"
          size="xs"
          w={200}
          stored={hardware}
          value={draft.board}
          onChange={setNewBoard}
        />
        {!design.imported && (
          <Select
            aria-label="SDK"
            size="xs"
            w={144}
            allowDeselect={false}
            data={[...new Set(findBoard(draft.board, hardware)?.core.sdks)]}
            value={draft.sdk}
            onChange={(sdk) => sdk && change({ sdk })}
          />
        )}
      </Group>
      <Group gap={4} ml="auto">
        <IconButton label="Undo" icon={IconArrowBackUp} disabled={past.length === 0} bg="none" onClick={undo} />
        <IconButton label="Redo" icon={IconArrowForwardUp} disabled={future.length === 0} bg="none" onClick={redo} />
        <IconButton label="Tidy the layout" icon={IconLayoutDistributeVertical} onClick={tidy} />
        {!design.imported?.keepsIdentity && (
          <IconButton label="Shared image and settings" icon={IconStack2} onClick={() => setDialog('image')} />
        )}
        <IconButton label="Wiring sheet" icon={IconPrinter} onClick={() => setDialog('sheet')} />
        {isStored && <IconButton label="History" icon={IconHistory} onClick={() => setDialog('history')} />}
        {isStored && (
          <Group gap={6} ml={6}>
            <Button
              variant="default"
              leftSection={<IconChecklist size={14} />}
              onClick={() => store.setState({ checksAt: 0 })}
            >
              Checks
            </Button>
            {!trial.live && <SimulateButton onSimulate={trial.simulate} />}
            {!trial.live && <RunFirmwareButton onRun={trial.runFirmware} onSimulate={trial.simulate} />}
          </Group>
        )}
        <Button ml={6} disabled={isStored && !saving.dirty} loading={saving.isPending} onClick={saving.start}>
          {isStored && !saving.dirty ? 'Saved' : 'Save'}
        </Button>
        {onClose && <CloseButton aria-label="Close the editor" onClick={onClose} />}
      </Group>
      {newBoard && newBoard !== draft.board && <BoardDialog board={newBoard} onClose={() => setNewBoard(null)} />}
      {dialog === 'history' && <HistoryDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'image' && <ImageDialog onClose={() => setDialog(undefined)} />}
      {dialog === 'sheet' && <SheetDialog wiring={wiringOf(design)} onClose={() => setDialog(undefined)} />}
    </div>
  );
}
