import { Alert, Button, Checkbox, Group, PasswordInput, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import dayjs from 'dayjs';
import { useRef, useState, type FormEvent } from 'react';
import { useNavigate } from 'react-router';
import { MIN_PASSPHRASE_LENGTH, type ExportRequest, type Readiness, type Selection } from '@shared/kits/kit';
import { download } from '../../../api/client';
import { refresh } from '../../../api/queries';
import { confirm } from '../../../ui/confirm';
import { ErrorAlert } from '../../../ui/error-alert';
import { SectionCard } from '../../../ui/section-card';
import { toast } from '../../../ui/toasts';
import { KITS_PATH } from '../paths';

const confirmGaps = () =>
  confirm({
    title: 'Export a kit that is not ready?',
    note: 'What the check lists will be missing in the field.',
    confirm: 'Export anyway',
    danger: false,
  });

export function ExportCard({ readiness: { kind, ready }, selection }: { readiness: Readiness; selection: Selection }) {
  const navigate = useNavigate();
  const [encrypts, setEncrypts] = useState(true);
  const [passphrase, setPassphrase] = useState('');
  const [repeated, setRepeated] = useState('');
  const [since, setSince] = useState('');
  const [wasTried, setTried] = useState(false);
  const cancelling = useRef<AbortController>(undefined);
  const tooShort = passphrase.length < MIN_PASSPHRASE_LENGTH && `At least ${MIN_PASSPHRASE_LENGTH} characters`;
  const mistyped = repeated !== passphrase && 'Passphrases do not match';

  const downloading = useMutation({
    mutationFn(request: ExportRequest) {
      const { signal } = (cancelling.current = new AbortController());
      return download('POST kits/export', { body: request, signal });
    },
  });

  async function submit(event: FormEvent) {
    event.preventDefault();
    setTried(true);
    if ((encrypts && (tooShort || mistyped)) || (kind === 'field' && !ready && !(await confirmGaps()))) return;
    const request = {
      ...selection,
      kind,
      passphrase: encrypts ? passphrase : undefined,
      since: since ? dayjs(since).toISOString() : undefined,
    };
    downloading.mutate(request, {
      onSuccess() {
        toast('Kit made', `Import it under Field kits ${kind === 'field' ? 'on the laptop' : 'at the bench'}.`);
        void navigate(KITS_PATH);
        void refresh('kits');
      },
    });
  }

  const toggle = { 'aria-label': 'Show the passphrase', tabIndex: 0 };
  return (
    <SectionCard title="File">
      <Stack component="form" gap="sm" onSubmit={submit}>
        <Checkbox
          label="Encrypt with a passphrase (recommended)"
          description="A kit holds Wi-Fi and broker passwords. A lost passphrase cannot be recovered."
          checked={encrypts}
          onChange={(event) => setEncrypts(event.target.checked)}
        />
        {encrypts ? (
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <PasswordInput
              label="Passphrase"
              autoComplete="new-password"
              visibilityToggleButtonProps={toggle}
              value={passphrase}
              error={wasTried && tooShort}
              onChange={(event) => setPassphrase(event.target.value)}
            />
            <PasswordInput
              label="Repeat it"
              autoComplete="new-password"
              visibilityToggleButtonProps={toggle}
              value={repeated}
              error={wasTried && mistyped}
              onChange={(event) => setRepeated(event.target.value)}
            />
          </SimpleGrid>
        ) : (
          <Alert color="orange" py="xs">
            Anyone who gets the file can read those passwords.
          </Alert>
        )}
        {kind === 'return' && (
          <TextInput
            type="date"
            maw={400}
            label="Telemetry from"
            description="Empty for all of it. Rows that the bench already has are not added twice."
            value={since}
            onChange={(event) => setSince(event.target.value)}
          />
        )}
        {downloading.error && downloading.error.name !== 'AbortError' && <ErrorAlert error={downloading.error} />}
        <Group gap="xs">
          <Button type="submit" leftSection={<IconDownload size={14} />} loading={downloading.isPending}>
            Export
          </Button>
          {downloading.isPending && (
            <Button variant="default" onClick={() => cancelling.current?.abort()}>
              Cancel
            </Button>
          )}
        </Group>
      </Stack>
    </SectionCard>
  );
}
