import { Button, Code, Group, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { request, saveFile } from '../../api/client';
import { useAuthStatus } from '../../api/queries';
import { attempt } from '../../ui/toasts';

const downloadOpenApi = async () =>
  saveFile('wirebench-openapi.json', await (await request('GET openapi.json')).blob());

export default function ApiPanel() {
  const credentials = JSON.stringify({ username: useAuthStatus().data?.user?.username, password: '…' });
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        All that this interface does, a script can do. Sign in for a token, and send it with each call.
      </Text>
      <Code block tabIndex={0}>
        {`curl ${location.origin}/adminapi/v1/auth/login -d '${credentials}'\n`}
        {`curl ${location.origin}/adminapi/v1/devices -H "Authorization: Bearer $TOKEN"`}
      </Code>
      <Group>
        <Button variant="default" leftSection={<IconDownload size={14} />} onClick={() => attempt(downloadOpenApi)}>
          OpenAPI document
        </Button>
      </Group>
    </Stack>
  );
}
