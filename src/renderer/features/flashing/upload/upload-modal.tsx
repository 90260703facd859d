import { Modal } from '@mantine/core';
import { useEffect, useEffectEvent, useState } from 'react';
import { isBusy, type PortJob } from '@shared/flasher/station-contract';
import { download } from '../../../api/client';
import { useApi } from '../../../api/queries';
import { Remote } from '../../../ui/remote';
import { attempt } from '../../../ui/toasts';
import { closeDialogs, type UploadRequest, useWifiDialog } from '../../firmware';
import { followFlash, tellStation } from '../station/station-client';
import { CompileStage } from './compile-stage';
import { DoneStage } from './done-stage';
import { PortStage, type PortChoice } from './port-stage';
import { WriteStage } from './write-stage';

export default function UploadModal({ device, download: onlyDownload, known, firmware: given }: UploadRequest) {
  const [firmware, setFirmware] = useState(given);
  const [compileAttempt, setCompileAttempt] = useState(0);
  const [choice, setChoice] = useState<PortChoice>();
  const [job, setJob] = useState<PortJob>();
  const isCovered = useWifiDialog(({ port }) => port !== undefined);
  const record = useApi('GET firmwares/:id', { params: { id: firmware || undefined } });

  function write(chosen: PortChoice) {
    setChoice(chosen);
    void followFlash({ type: 'flash', firmware: firmware!, device, ...chosen }, setJob);
  }

  const writeKnownBoard = useEffectEvent(write);
  useEffect(() => {
    if (!known) return;
    let wanted = true;
    void attempt(async () => {
      const { ports } = await tellStation({ type: 'look' });
      if (wanted && ports.some(({ path }) => path === known.port)) writeKnownBoard(known);
    });
    return () => void (wanted = false);
  }, [known]);

  const save = (built: string) =>
    attempt(() => download('GET firmwares/:id/:file', { params: { id: built, file: 'factory' } })).then(closeDialogs);

  function stage() {
    if (job?.state === 'finished') return <DoneStage job={job} />;
    if (job) return <WriteStage job={job} onRetry={() => setJob(undefined)} />;
    if (firmware) {
      return (
        <Remote query={record}>{(data) => <PortStage firmware={data} previous={choice} onSelect={write} />}</Remote>
      );
    }
    return (
      <CompileStage
        key={compileAttempt}
        device={device!}
        offerFile={!onlyDownload}
        onFirmware={onlyDownload ? save : setFirmware}
        onRetry={() => setCompileAttempt(compileAttempt + 1)}
      />
    );
  }

  const title = onlyDownload ? `Build ${device}` : device ? `Upload to ${device}` : 'Flash firmware';
  // While it writes, the only way out is Cancel.
  const isWriting = isBusy(job);
  return (
    <Modal
      opened
      centered
      size={400}
      title={title}
      onClose={closeDialogs}
      withCloseButton={!isWriting}
      closeOnEscape={!isWriting && !isCovered}
      closeOnClickOutside={false}
    >
      {stage()}
    </Modal>
  );
}
