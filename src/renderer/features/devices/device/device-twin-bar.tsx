import { useState } from 'react';
import { useNavigate } from 'react-router';
import type { CheckStep } from '@shared/checks/check';
import type { Subsystem } from '@shared/definitions/subsystem';
import type { Device } from '@shared/entities/device';
import type { TwinView } from '@shared/twins/twin';
import { RecordedCheckDialog } from '../../checks';
import { definitionEditorPath } from '../../definitions';
import { TwinBar, TwinCrash, TwinFailure } from '../../twins';

export function DeviceTwinBar({
  device,
  twin,
  subsystems,
}: {
  device: Device;
  twin: TwinView;
  subsystems: Subsystem[];
}) {
  const navigate = useNavigate();
  const [steps, setSteps] = useState<CheckStep[]>();
  const definition = device.deviceDefinition;
  return (
    <>
      <TwinBar device={device.name} twin={twin} onRecorded={setSteps} />
      {twin.failure && (
        <TwinFailure
          failure={twin.failure}
          onShow={(line) =>
            navigate(definitionEditorPath(definition), { state: { line, problems: twin.failure?.problems } })
          }
        />
      )}
      {twin.state === 'crashed' && <TwinCrash device={device.name} />}
      {steps && (
        <RecordedCheckDialog
          definition={definition}
          steps={steps}
          subsystems={subsystems}
          onClose={() => setSteps(undefined)}
        />
      )}
    </>
  );
}
