import { useWindowEvent } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { encodeFilePath, type FileView } from '@shared/files/files';
import { api, apiUrl } from '../../api/client';
import { useTopic } from '../../api/live-bus';

export const fileAddress = (path: string) => (path ? `files/${encodeFilePath(path)}` : 'files');
export const fileScreenOf = (path: string) => `/admin/${fileAddress(path)}`;
export const downloadFile = (path: string) => api.download(`${fileAddress(path)}?download=1`);

/** A file or a folder as it is on disk. Not cached, since an edit must start from what is there now. */
export function useFileView(path: string) {
  const query = useQuery({
    queryKey: [apiUrl(fileAddress(path)), 'view'],
    queryFn: ({ signal }) => api.get<FileView>(fileAddress(path), signal),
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
