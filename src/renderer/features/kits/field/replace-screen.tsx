import { IconArrowLeft } from '@tabler/icons-react';
import { useNavigate, useParams, useSearchParams } from 'react-router';
import { devicePath } from '@shared/devices/paths';
import { orderPath } from '@shared/work-orders/paths';
import { useApi, useList } from '../../../api/queries';
import { IconButton } from '../../../ui/icon-button';
import { Loading } from '../../../ui/loading';
import { Remote } from '../../../ui/remote';
import { Screen } from '../../../ui/screen';
import { ReplaceSteps } from './replace-steps';

export default function ReplaceScreen() {
  const { name = '' } = useParams();
  const navigate = useNavigate();
  const order = useSearchParams()[0].get('order');
  const back = order ? orderPath(order) : undefined;
  const record = useApi('GET devices/:id', { params: { id: name } });
  const passports = useList('passports', { search: `device:${name}`, all: true });
  return (
    <Screen
      title={`Replace the board of ${name}`}
      lead={
        <IconButton
          label={back ? 'Back to the order' : `Open ${name}`}
          icon={IconArrowLeft}
          onClick={() => navigate(back ?? devicePath(name))}
        />
      }
    >
      <Remote query={record}>
        {(device) => (
          <Remote query={passports}>
            {({ items }) =>
              passports.isFetchedAfterMount ? (
                <ReplaceSteps key={name} device={device} boards={items} back={back} />
              ) : (
                <Loading />
              )
            }
          </Remote>
        )}
      </Remote>
    </Screen>
  );
}
