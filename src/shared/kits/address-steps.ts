import { z } from 'zod';
import type { BrokerAddress } from '../broker/broker-status';

export const SYSTEMS = { win32: 'Windows', darwin: 'macOS', linux: 'Linux' } as const;
export type System = keyof typeof SYSTEMS;

export interface AddressStep {
  text: string;
  /** Lines for a terminal. */
  commands?: string[];
}

const USUAL_INTERFACE = { win32: 'Wi-Fi', darwin: 'en0', linux: 'wlan0' };
const TERMINAL = { win32: 'a terminal opened as administrator', darwin: 'Terminal', linux: 'a terminal' };

function ipCommands(system: System, host: string, name: string) {
  if (system === 'darwin')
    return {
      add: [`sudo ifconfig ${name} alias ${host} 255.255.255.0`],
      undo: [`sudo ifconfig ${name} -alias ${host}`],
    };
  if (system === 'linux')
    return {
      add: [`sudo ip address add ${host}/24 dev ${name}`],
      undo: [`sudo ip address del ${host}/24 dev ${name}`],
    };
  return {
    add: [
      // Without it, adding an address turns DHCP off.
      `netsh interface ipv4 set interface "${name}" dhcpstaticipcoexistence=enabled`,
      `netsh interface ipv4 add address "${name}" ${host} 255.255.255.0 store=active`,
    ],
    undo: [`netsh interface ipv4 delete address "${name}" ${host}`],
  };
}

function ipSteps(system: System, host: string, name: string): AddressStep[] {
  const { add, undo } = ipCommands(system, host, name);
  const network = host.replace(/\d+$/, 'x');
  return [
    {
      text: `Join the boards' Wi-Fi. Its router must hand out ${network} addresses, and nothing else may have ${host}. A travel router with the same network name, password and range also works.`,
    },
    { text: `Add the address in ${TERMINAL[system]}. It lasts until a restart at most.`, commands: add },
    { text: 'Take the address off before you go back to the network that it came from.', commands: undo },
  ];
}

function nameSteps(system: System, host: string): AddressStep[] {
  const label = /^([a-z\d][a-z\d-]*)\.local$/i.exec(host)?.[1];
  if (!label) return [{ text: "Join the boards' Wi-Fi, and in its router's DNS, point that name at this computer." }];
  const rename = {
    win32: `powershell Rename-Computer -NewName ${label}`,
    darwin: `sudo scutil --set LocalHostName ${label}`,
    linux: `sudo avahi-set-host-name ${label}`,
  };
  return [
    { text: `Join the boards' Wi-Fi. No other computer on it may be called ${label}.` },
    {
      text: `Give this computer that name in ${TERMINAL[system]}${system === 'win32' ? ', then restart it' : ''}.`,
      commands: [rename[system]],
    },
  ];
}

function firewallStep(system: System, port: number): AddressStep {
  if (system === 'darwin') return { text: 'If macOS asks, let Wirebench accept incoming connections.' };
  if (system === 'linux')
    return { text: 'If a firewall runs, open the port. With ufw:', commands: [`sudo ufw allow ${port}/tcp`] };
  const rule = `name=Wirebench dir=in action=allow protocol=TCP localport=${port} remoteip=localsubnet`;
  return { text: 'Let boards through the firewall.', commands: [`netsh advfirewall firewall add rule ${rule}`] };
}

/** How to make a computer answer at an address. The host comes from a kit, so only a plain one gets into a command. */
export function addressSteps(system: System, { host, port }: BrokerAddress, networkInterface = ''): AddressStep[] {
  const isPlain = (system === 'win32' ? /^[\p{L}\p{N} .*()-]+$/u : /^\w[\w.-]*$/).test(networkInterface);
  const name = isPlain ? networkInterface : USUAL_INTERFACE[system];
  const steps = z.ipv4().safeParse(host).success ? ipSteps(system, host, name) : nameSteps(system, host);
  return steps.toSpliced(2, 0, firewallStep(system, port));
}
