import { Button, SegmentedControl, Text } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { IconDownload } from '@tabler/icons-react';
import { lazy, Suspense, useMemo, useReducer, useRef, useState, type ReactNode } from 'react';
import { extensionOf, isScript, type FileView } from '@shared/files/files';
import { CUSTOM_FOLDER } from '@shared/low-code/code-items';
import { useApi } from '../../../api/queries';
import { CodeEditor } from '../../../ui/code-editor';
import { commitTyping } from '../../../ui/commit-typing';
import { confirmDiscard } from '../../../ui/confirm';
import { ErrorAlert } from '../../../ui/error-alert';
import { IconButton } from '../../../ui/icon-button';
import { Loading } from '../../../ui/loading';
import { attempt, toastError } from '../../../ui/toasts';
import { useUnsavedGuard } from '../../../ui/unsaved-work';
import { downloadFile } from '../file-api';
import classes from '../files.module.css';
import { BinaryView, isPicture } from './binary-view';
import { CodeStatusBar } from './code-status-bar';
import { DiskConflict } from './disk-conflict';
import { CountTyping } from './inline-input';
import { useAssistant } from './use-assistant';
import { useOpenFile } from './use-open-file';

const ScriptEditor = lazy(() => import('./script-editor'));
const STRUCTURED = {
  Flow: lazy(() => import('../flow/flow-editor')),
  Object: lazy(() => import('../json/json-editor')),
};
const STATUS_POLL_MS = 1500;

type View = 'Code' | 'Picture' | keyof typeof STRUCTURED;

/** The first is the one that opens. */
function viewsOf({ path, content }: FileView): View[] {
  if (content === undefined) return ['Picture'];
  if (isPicture(path)) return ['Picture', 'Code'];
  if (isScript(path)) return ['Code', 'Flow'];
  return extensionOf(path) === 'json' ? ['Object', 'Code'] : ['Code'];
}

interface Props {
  file: FileView;
  /** Another editor lies above this one, and takes the keys. */
  isCovered?: boolean;
  /** Draws the frame: a screen or a dialog. */
  children(tools: ReactNode, body: ReactNode): ReactNode;
}

export function FileEditor({ file, isCovered, children: frame }: Props) {
  const { path } = file;
  const open = useOpenFile(file);
  const [fieldsTyping, countTyping] = useReducer((count: number, change: number) => count + change, 0);
  useUnsavedGuard(fieldsTyping > 0, 'editFile');
  const views = viewsOf(file);
  const [view, setView] = useState(views[0]!);
  const { data: status } = useApi('GET codestatus', {
    query: { path },
    enabled: path.startsWith(`${CUSTOM_FOLDER}/`),
    refetchInterval: STATUS_POLL_MS,
  });
  // The line is that of the saved file, so it is marked only while the text is the same.
  const problem = !open.dirty && status?.problem?.path === path ? status.problem : undefined;
  const markers = useMemo(() => (problem ? [{ ...problem, line: problem.line ?? 1 }] : []), [problem]);
  const followSelection = useAssistant({ path, ...open, problem, isShown: !isCovered && file.content !== undefined });

  const saveButton = useRef<HTMLButtonElement>(null);
  useWindowEvent(
    'keydown',
    (event) => {
      if (isCovered || !(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== 's') return;
      event.preventDefault();
      commitTyping();
      // Through the button, whose handler already knows what that field has just handed over.
      saveButton.current?.click();
    },
    { capture: true },
  );

  // By now a field has lost the focus, so one that still holds text had it refused.
  const save = () =>
    fieldsTyping > 0 ? toastError('Mend the field that says “Not applied” first.', 'Not saved') : open.save();
  const show = async (next: View) => (fieldsTyping === 0 || (await confirmDiscard())) && setView(next);

  function drawView() {
    if (view === 'Picture') return <BinaryView file={file} />;
    if (view !== 'Code') {
      const Structured = STRUCTURED[view];
      return (
        <CountTyping value={countTyping}>
          <Structured path={path} text={open.text} onChange={open.change} showCode={() => setView('Code')} />
        </CountTyping>
      );
    }
    const Editor = isScript(path) ? ScriptEditor : CodeEditor;
    return (
      <Editor
        label={path}
        path={path}
        value={open.text}
        onChange={open.change}
        markers={markers}
        onMount={followSelection}
      />
    );
  }

  return frame(
    <>
      {views.length > 1 && (
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={views}
          value={view}
          onChange={(next) => show(next as View)}
        />
      )}
      <IconButton label="Download" icon={IconDownload} onClick={() => attempt(() => downloadFile(path))} />
      {file.content !== undefined && (
        <>
          <Text size="xs" c="dimmed" role="status" w={52}>
            {open.dirty || fieldsTyping > 0 ? 'Unsaved' : 'Saved'}
          </Text>
          <Button ref={saveButton} loading={open.isSaving} onClick={save}>
            Save
          </Button>
        </>
      )}
    </>,
    <>
      {open.error && <ErrorAlert error={open.error} prefix="Not saved: " />}
      <div className={classes.viewer}>
        {open.conflict ? (
          <DiskConflict conflict={open.conflict} text={open.text} />
        ) : (
          <Suspense fallback={<Loading />}>{drawView()}</Suspense>
        )}
      </div>
      {status && <CodeStatusBar status={status} path={path} />}
    </>,
  );
}
