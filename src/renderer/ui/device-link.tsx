import { Anchor, type AnchorProps } from '@mantine/core';
import { Link } from 'react-router';
import { devicePath } from '@shared/devices/paths';

export const DeviceLink = ({ name, ...look }: AnchorProps & { name: string }) => (
  <Anchor component={Link} inherit fw={500} to={devicePath(name)} {...look}>
    {name}
  </Anchor>
);
