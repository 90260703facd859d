import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconArrowLeft, IconCloudUpload, IconDownload, IconPencil, IconRefresh, IconUnlink } from '@tabler/icons-react';
import { Link, useNavigate, useParams } from 'react-router';
import { type FolderContents } from '@shared/folders/folder';
import { FOLDERS_PATH } from '@shared/folders/paths';
import { newRolloutPath } from '@shared/rollouts/paths';
import { someNames } from '@shared/text/name-lists';
import { api, download } from '../../api/client';
import { notificationsOf, refresh, useApi, useNews } from '../../api/queries';
import { ActionMenu } from '../../data-view/action-menu';
import { ItemDialog } from '../../data-view/item-dialog';
import { confirm } from '../../ui/confirm';
import { plural } from '../../ui/format';
import { IconButton } from '../../ui/icon-button';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { toastError } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { useSubmit } from '../../ui/use-submit';
import { ConfigurationsCard } from './configurations-card';
import { FileDialog } from './file-dialog';
import { FilesCard } from './files-card';
import { FOLDERS, UNLINK_NOTE } from './folder-entity';
import { MissingSecrets } from './missing-secrets';

function OutdatedNotice({ configurations }: FolderContents) {
  const outdated = configurations.flatMap(({ devices }) =>
    devices.flatMap(({ name, firmware }) => (firmware === 'outdated' ? name : [])),
  );
  if (outdated.length === 0) return null;
  return (
    <Alert
      color="orange"
      py="xs"
      role="status"
      title={`${plural(outdated.length, 'device is', 'devices are')} outdated`}
    >
      <Group justify="space-between" gap="xs">
        <Text size="sm">The files of {someNames(outdated)} have changed.</Text>
        <Button component={Link} to={newRolloutPath({ devices: outdated })} leftSection={<IconCloudUpload size={14} />}>
          Roll out
        </Button>
      </Group>
    </Alert>
  );
}

export default function FolderScreen() {
  const { name = '' } = useParams();
  const params = { id: name };
  const navigate = useNavigate();
  const [search, changeSearch] = useUrlParams();
  const record = useApi('GET folders/:id', { params, live: notificationsOf('folders') });
  // Its rows tell of the folder, its definitions, their profiles and their devices.
  const contents = useApi('GET folders/:id/contents', {
    params: { id: record.data && name },
    live: 'notifications/+/+/#',
  });
  useNews(notificationsOf('folders'), () => void refresh(`folders/${encodeURIComponent(name)}/file`));
  const checking = useSubmit({
    mutationFn: (takeIn: string[]) => api('POST folders/:id/check', { params, body: { takeIn } }),
    onSuccess: () => refresh('folders'),
    onError: (error) => toastError(error),
  });
  const folder = record.data;
  const opened = contents.data?.files.find(({ path }) => path === search.get('file'));

  async function unlink() {
    if (!(await confirm({ title: `Unlink ${name}?`, note: UNLINK_NOTE, confirm: 'Unlink' }))) return;
    await api('POST folders/:id/delete', { params });
    await navigate(FOLDERS_PATH);
  }

  const actions = folder && (
    <>
      <Button
        variant="default"
        leftSection={<IconRefresh size={14} />}
        loading={checking.isPending}
        onClick={() => checking.mutate([])}
      >
        Check again
      </Button>
      <ActionMenu
        label={`Actions for ${name}`}
        target={folder}
        actions={[
          { label: 'Edit', icon: IconPencil, run: () => changeSearch({ item: name }) },
          {
            label: 'Download as a zip',
            icon: IconDownload,
            visible: ({ uploaded }) => !!uploaded,
            run: () => download('GET folders/:id/zip', { params }),
          },
          { label: 'Unlink', icon: IconUnlink, run: unlink },
        ]}
      />
    </>
  );

  return (
    <Screen
      title={name}
      lead={<IconButton label="All linked folders" icon={IconArrowLeft} onClick={() => navigate(FOLDERS_PATH)} />}
      badges={
        folder && (
          <Text size="xs" c="dimmed" className={folder.uploaded ? undefined : 'mono'} truncate="start" maw="40vw">
            <bdi>{folder.uploaded ? 'Uploaded' : folder.path}</bdi>
          </Text>
        )
      }
      actions={actions}
    >
      <Remote query={record}>
        {({ connect }) => (
          <Remote query={contents}>
            {(found) => (
              <Stack>
                {found.problem && (
                  <Alert color="orange" py="xs" title={found.problem}>
                    Its devices and their history stay, and are built from the files as they were last seen. It is
                    followed again as soon as it can be read. If it has moved, choose Edit and give its new path.
                  </Alert>
                )}
                {!connect && (
                  <Text size="sm" c="dimmed">
                    Wirebench does not connect to its boards. Edit switches that on.
                  </Text>
                )}
                {!found.problem && <MissingSecrets folder={name} secrets={found.missingSecrets} />}
                <OutdatedNotice {...found} />
                <ConfigurationsCard contents={found} onTakeIn={(path) => checking.mutate([path])} />
                <FilesCard contents={found} />
              </Stack>
            )}
          </Remote>
        )}
      </Remote>
      {opened && (
        <FileDialog key={opened.path} folder={name} file={opened} onClose={() => changeSearch({ file: undefined })} />
      )}
      {search.has('item') && (
        <ItemDialog entity={FOLDERS} id={name} onClose={() => changeSearch({ item: undefined })} />
      )}
    </Screen>
  );
}
