import { useQuery } from '@tanstack/react-query';
import type { Resource } from '@shared/entities/resource';
import { request } from '../../api/client';
import { BlobView } from '../../ui/blob-view';
import { CodeEditor } from '../../ui/code-editor';
import { Remote } from '../../ui/remote';

export function LocalPreview({ resource: { id, name, type, url } }: { resource: Resource }) {
  const media = type === 'text' || type === 'code' ? undefined : type === 'youtube' ? 'video' : type;
  const content = useQuery({
    queryKey: ['resource', url, media],
    gcTime: 0,
    async queryFn({ signal }) {
      const response = await request('GET resources/:id/file', { params: { id }, signal });
      return media ? response.blob() : response.text();
    },
  });
  return (
    <Remote query={content}>
      {(data) =>
        typeof data === 'string' ? (
          <CodeEditor
            label={name}
            value={data}
            path={url}
            options={type === 'text' ? { wordWrap: 'on', lineNumbers: 'off' } : undefined}
          />
        ) : (
          <BlobView kind={media!} blob={data} name={url} />
        )
      }
    </Remote>
  );
}
