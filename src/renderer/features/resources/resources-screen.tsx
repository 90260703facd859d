import { ActionIcon, Paper } from '@mantine/core';
import { IconDownload, IconExternalLink, IconFile } from '@tabler/icons-react';
import { Link } from 'react-router';
import { describeEntity } from '@shared/entities/describe';
import { resourceEntity, type Resource } from '@shared/entities/resource';
import { encodeFilePath } from '@shared/files/files';
import { download } from '../../api/client';
import { DataView } from '../../data-view/data-view';
import { IconButton } from '../../ui/icon-button';
import { OnlyFor } from '../../ui/only-for';
import { attempt } from '../../ui/toasts';
import { LocalPreview } from './local-preview';
import { isLocal } from './resource-address';
import { WebPreview } from './web-preview';

const entity = describeEntity(resourceEntity);

const link = ({ id, name, url }: Resource) =>
  isLocal(url) ? (
    <OnlyFor
      access="admin"
      otherwise={
        <IconButton
          label={`Download ${name}`}
          icon={IconDownload}
          onClick={() => attempt(() => download('GET resources/:id/file', { params: { id } }))}
        />
      }
    >
      <ActionIcon component={Link} to={`/admin/${encodeFilePath(url)}`} aria-label={`Open ${name}`} display="flex">
        <IconFile size={16} />
      </ActionIcon>
    </OnlyFor>
  ) : (
    <ActionIcon component="a" href={url} target="_blank" rel="noreferrer" aria-label={`Open ${name}`} display="flex">
      <IconExternalLink size={16} />
    </ActionIcon>
  );

const preview = (resource: Resource) => (
  <Paper
    withBorder
    h={340}
    display="flex"
    role="region"
    aria-label="Preview"
    style={{ flexDirection: 'column', overflow: 'hidden' }}
  >
    {isLocal(resource.url) ? (
      <LocalPreview resource={resource} />
    ) : (
      <WebPreview key={resource.url} resource={resource} />
    )}
  </Paper>
);

export default function ResourcesScreen() {
  return (
    <DataView<Resource>
      entity={entity}
      openMode="view"
      form={{ details: preview }}
      emptyHint="Keep datasheets, photos and videos here. Search them by tag with tags:relay,wiring."
      columns={[
        { field: 'link', width: 56, sortable: false, render: link },
        { field: 'name' },
        { field: 'url' },
        { field: 'type' },
        { field: 'tags' },
      ]}
    />
  );
}
