import { Button } from '@mantine/core';
import { IconFileUnknown } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { lazy } from 'react';
import { extensionOf, MAX_TEXT_BYTES, type FileView } from '@shared/files/files';
import { BlobView } from '../../../ui/blob-view';
import { EmptyState } from '../../../ui/empty-state';
import { formatBytes } from '../../../ui/format';
import { Remote } from '../../../ui/remote';
import { attempt } from '../../../ui/toasts';
import { downloadFile, fetchFile } from '../file-api';

const ModelViewer = lazy(() => import('./model-viewer'));

const ENDINGS = {
  image: ['apng', 'avif', 'bmp', 'gif', 'ico', 'jpeg', 'jpg', 'png', 'svg', 'webp'],
  video: ['mp4', 'webm'],
  pdf: ['pdf'],
  model: ['glb', 'gltf'],
};

const kindOf = (path: string) =>
  (Object.keys(ENDINGS) as (keyof typeof ENDINGS)[]).find((kind) => ENDINGS[kind].includes(extensionOf(path)));

export const isPicture = (path: string) => kindOf(path) !== undefined;

export function BinaryView({ file: { name, path, size, modified } }: { file: FileView }) {
  const kind = kindOf(path);
  const bytes = useQuery({
    queryKey: ['bytes', path, modified],
    queryFn: async ({ signal }) => (await fetchFile(path, signal)).blob(),
    enabled: kind !== undefined,
    gcTime: 0,
  });
  if (!kind) {
    const hint =
      size > MAX_TEXT_BYTES ? `Text opens here up to ${formatBytes(MAX_TEXT_BYTES)}.` : 'It is not UTF-8 text.';
    return (
      <EmptyState icon={IconFileUnknown} title="No viewer exists for this file type." hint={hint}>
        <Button onClick={() => attempt(() => downloadFile(path))}>Download {formatBytes(size)}</Button>
      </EmptyState>
    );
  }
  return (
    <Remote query={bytes}>
      {(blob) =>
        kind === 'model' ? (
          <ModelViewer blob={blob} name={name} path={path} />
        ) : (
          <BlobView kind={kind} blob={blob} name={name} />
        )
      }
    </Remote>
  );
}
