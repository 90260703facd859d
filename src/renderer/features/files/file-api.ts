import { useWindowEvent } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { encodeFilePath } from '@shared/files/files';
import { api, download, request, urlOf } from '../../api/client';
import { useTopic } from '../../api/live-bus';

export const fileScreenOf = (path: string) => (path ? `/admin/files/${encodeFilePath(path)}` : '/admin/files');

const asFile = (path: string) => ({ params: { '*': path }, query: { download: true } });
export const downloadFile = (path: string) => download('GET files/*', asFile(path));
export const fetchFile = (path: string, signal: AbortSignal) => request('GET files/*', { ...asFile(path), signal });

/** A file or a folder as it is on disk. Not cached, since an edit must start from what is there now. */
export function useFileView(path: string) {
  const query = useQuery({
    queryKey: [urlOf('GET files/*', { params: { '*': path } }), 'view'],
    queryFn: ({ signal }) =>
      path ? api('GET files/*', { params: { '*': path }, signal }) : api('GET files', { signal }),
    gcTime: 0,
  });
  const reload = () => void query.refetch({ cancelRefetch: false });
  useTopic('notifications/files/#', (messages) => messages.length > 0 && void query.refetch());
  // Only custom code is watched on disk. For the rest, coming back from an outside editor is the cue.
  const kind = /^custom\/(objects|apis|pages|tasks)\b/.exec(path)?.[1];
  useTopic(kind && `notifications/${kind}/#`, (messages) => messages.length > 0 && reload());
  useWindowEvent('focus', reload);
  return query;
}
