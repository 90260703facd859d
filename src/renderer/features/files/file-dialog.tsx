import { Group, Modal } from '@mantine/core';
import type { ReactNode } from 'react';
import { ErrorAlert } from '../../ui/error-alert';
import { Remote } from '../../ui/remote';
import { useEscape } from '../../ui/use-escape';
import { useIsNarrowerThan } from '../../ui/use-window-width';
import { FileEditor } from './editor/file-editor';
import { useFileView } from './file-api';
import classes from './files.module.css';

/** `onClose` must take `editFile` out of the URL, which is what asks about unsaved changes. */
export default function FileDialog({ path, onClose }: { path: string; onClose(): void }) {
  const view = useFileView(path);
  const dialog = useEscape(onClose);
  const fullScreen = useIsNarrowerThan(48);
  const frame = (tools: ReactNode, body: ReactNode) => (
    <>
      <Modal.Header role="none" className={classes.dialogHeader}>
        <Modal.Title className="mono">{path}</Modal.Title>
        <Group gap="xs" ml="auto">
          {tools}
          <Modal.CloseButton aria-label="Close" />
        </Group>
      </Modal.Header>
      {body}
    </>
  );
  return (
    <Modal.Root opened onClose={onClose} closeOnEscape={false} fullScreen={fullScreen} size={1400} yOffset="3dvh">
      <Modal.Overlay backgroundOpacity={0.4} />
      <Modal.Content ref={dialog} classNames={{ content: classes.dialog }}>
        {!view.data ? (
          frame(null, <Remote query={view}>{() => null}</Remote>)
        ) : view.data.type === 'folder' ? (
          frame(null, <ErrorAlert error={`"${path}" is a folder`} />)
        ) : (
          <FileEditor file={view.data}>{frame}</FileEditor>
        )}
      </Modal.Content>
    </Modal.Root>
  );
}
