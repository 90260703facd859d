import { Modal } from '@mantine/core';
import { isBusy } from '@shared/flasher/station-contract';
import { useIsPhoneWidth } from '../../../ui/use-window-width';
import { WriteStage } from '../upload/write-stage';
import { BuildStage } from './build-stage';
import { FirstBoardForm } from './first-board-form';
import { JoinStage } from './join-stage';
import { useFirstBoard } from './use-first-board';

/** From a bare board on a cable to a device that is online. The board tells its chip, so only the Wi-Fi is asked for. */
export default function FirstBoardDialog({ onClose }: { onClose(): void }) {
  const { job, request, device, start, backToForm } = useFirstBoard();
  const fullScreen = useIsPhoneWidth();

  function stage() {
    if (!job) return <FirstBoardForm previous={request} device={device} onSubmit={start} />;
    if (job.state === 'finished') return <JoinStage job={job} ssid={request!.ssid} onChangeWifi={backToForm} />;
    if (job.building && isBusy(job)) return <BuildStage job={job} />;
    return <WriteStage unnumbered job={job} onRetry={backToForm} />;
  }

  // A build takes minutes, and goes on by itself. While it writes, the only way out is Cancel.
  const mayClose = !isBusy(job) || !!job?.building;
  return (
    <Modal
      opened
      centered
      size={460}
      fullScreen={fullScreen}
      title="Set up a board on USB"
      onClose={onClose}
      withCloseButton={mayClose}
      closeOnEscape={mayClose}
      closeOnClickOutside={false}
    >
      {stage()}
    </Modal>
  );
}
