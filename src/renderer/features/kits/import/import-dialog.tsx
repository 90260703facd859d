import { Button, Group, Loader, Modal, PasswordInput, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import { type Choices, type KitPreview } from '@shared/kits/kit';
import { isUnderWay, type Job } from '@shared/jobs/job';
import { someNames } from '@shared/text/name-lists';
import { ErrorAlert } from '../../../ui/error-alert';
import { plural } from '../../../ui/format';
import { attempt, toast } from '../../../ui/toasts';
import { cancelJob, useJobChanges } from '../../jobs';
import classes from '../kits.module.css';
import { Differences } from './differences';
import { PreviewSummary } from './preview-summary';
import { useImport } from './use-import';

export function ImportDialog({ file, onClose }: { file: File; onClose(imported?: KitPreview): void }) {
  const [passphrase, setPassphrase] = useState('');
  const [choices, setChoices] = useState<Choices['choices']>({});
  const { upload, preview, step, error, unlock, apply } = useImport(file, (result: KitPreview) => {
    toast('Kit imported', someNames(result.devices));
    onClose(result);
  });
  const [latest, setLatest] = useState<Job>();
  useJobChanges('import', (jobs) =>
    setLatest((before) => jobs.findLast(({ data }) => data.upload === upload?.id) ?? before),
  );
  const isLocked = upload?.encrypted && !preview;
  const undecided = preview?.conflicts.filter(({ id }) => !choices[id]).length ?? 0;
  const isImporting = step === 'Importing';
  const job = isImporting && latest && isUnderWay(latest) ? latest : undefined;
  const canImport = preview && !preview.changesNothing;

  return (
    <Modal
      opened
      title={`Import ${file.name}`}
      size={preview ? 860 : 440}
      onClose={() => onClose()}
      withCloseButton={!isImporting}
      closeOnEscape={!isImporting}
      closeOnClickOutside={false}
    >
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          if (!step) void (isLocked ? unlock(passphrase) : apply(choices));
        }}
      >
        {isLocked && (
          <PasswordInput
            autoFocus
            label="Passphrase"
            description="This kit is encrypted."
            autoComplete="off"
            visibilityToggleButtonProps={{ 'aria-label': 'Show the passphrase', tabIndex: 0 }}
            value={passphrase}
            onChange={(event) => setPassphrase(event.target.value)}
          />
        )}
        {preview && <PreviewSummary preview={preview} />}
        {preview && <Differences preview={preview} choices={choices} onChange={setChoices} />}
        <Stack gap="xs" className={classes.footer}>
          {error !== undefined && <ErrorAlert error={error} prefix="" />}
          <Group gap="xs" justify="end">
            {step && <Loader size={14} />}
            <Text size="sm" c="dimmed" flex={1} role="status">
              {job?.message ??
                step ??
                (undecided > 0
                  ? `${plural(undecided, 'conflict')} to decide`
                  : canImport && 'Nothing has been changed yet.')}
            </Text>
            <Button
              variant="default"
              disabled={isImporting && !job}
              onClick={job ? () => attempt(() => cancelJob(job.id)) : () => onClose()}
            >
              {step || isLocked || canImport ? 'Cancel' : 'Done'}
            </Button>
            {(isLocked || canImport) && (
              <Button type="submit" disabled={step !== undefined || (isLocked ? !passphrase : undecided > 0)}>
                {isLocked ? 'Open' : 'Import'}
              </Button>
            )}
          </Group>
        </Stack>
      </Stack>
    </Modal>
  );
}
