import { describeDevice } from '@shared/assistant/describe-device';
import type { Device } from '@shared/entities/device';
import type { DeviceView } from '@shared/devices/device-state';
import { askCommand, type ContextEntry } from '../../../ui/assistant-context';

export const deviceEntry = ({ name, deviceDefinition }: Device, view: DeviceView): ContextEntry => ({
  id: `device:${name}`,
  label: `Device ${name}`,
  generate: () => describeDevice(name, deviceDefinition, view),
  generateCommand: () => [
    askCommand('status', 'Say how the device is doing', `How is the device "${name}" doing? Check its log too.`),
    {
      name: 'send',
      argument: 'action',
      description: 'Send the device an action',
      prompt: (action) => `Propose this action for the device "${name}": ${action}`,
    },
  ],
});
