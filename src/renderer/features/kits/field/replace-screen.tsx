import { IconArrowLeft } from '@tabler/icons-react';
import { useNavigate, useParams } from 'react-router';
import type { Device } from '@shared/entities/device';
import type { Passport } from '@shared/entities/passport';
import { itemPath } from '../../../api/client';
import { useApi, useList } from '../../../api/queries';
import { IconButton } from '../../../ui/icon-button';
import { Loading } from '../../../ui/loading';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { ReplaceSteps } from './replace-steps';

export default function ReplaceScreen() {
  const { name = '' } = useParams();
  const navigate = useNavigate();
  const record = useApi<Device>(itemPath('devices', name));
  const passports = useList<Passport>('passports', 'passports', { search: `device:${name}`, all: 1 });
  return (
    <Screen
      title={`Replace the board of ${name}`}
      lead={
        <IconButton label={`Open ${name}`} icon={IconArrowLeft} onClick={() => navigate(`/admin/devices/${name}`)} />
      }
    >
      <Remote query={record}>
        {(device) => (
          <Remote query={passports}>
            {({ items }) =>
              passports.isFetchedAfterMount ? <ReplaceSteps key={name} device={device} boards={items} /> : <Loading />
            }
          </Remote>
        )}
      </Remote>
    </Screen>
  );
}
