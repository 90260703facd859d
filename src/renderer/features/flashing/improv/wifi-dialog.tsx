import { useState } from 'react';
import { FormDialog } from '../../../ui/form-dialog';
import { closeWifi } from '../../firmware';
import { WifiSteps } from './wifi-steps';

export default function WifiDialog({ port }: { port: string }) {
  const [tries, setTries] = useState(0);
  return (
    <FormDialog title="Set Wi-Fi" size={440} onClose={closeWifi}>
      <WifiSteps key={tries} port={port} onRetry={() => setTries(tries + 1)} />
    </FormDialog>
  );
}
