import { notifications } from '@mantine/notifications';
import { useRef } from 'react';
import { useNavigate } from 'react-router';
import type { Alert } from '@shared/devices/device-state';
import { devicePath } from '@shared/devices/paths';
import { useTopic } from '../../api/live-bus';

/** When a network goes down, a whole fleet's alerts arrive together; they make one notification. */
const GATHER_MS = 1500;
const NAMES_SHOWN = 5;

const nameOf = ({ device, simulated }: Alert) => (simulated ? `${device} (simulated)` : device);

/** Shows new alerts in the window, and as desktop notifications where those are allowed. */
export function AlertNotifier() {
  const navigate = useNavigate();
  const gathered = useRef<Alert[]>([]);

  function announce() {
    const alerts = gathered.current.splice(0);
    const only = alerts.length === 1 ? alerts[0] : undefined;
    const title = only ? nameOf(only) : `${alerts.length} new alerts`;
    const names = [...new Set(alerts.map(nameOf))];
    const body = only?.message ?? names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
    notifications.show({ title, message: body, color: 'orange', autoClose: 8000 });
    if (globalThis.Notification?.permission !== 'granted') return;
    new Notification(title, { body, tag: 'wirebench-alerts' }).onclick = () => {
      window.focus();
      void navigate(only ? devicePath(only.device) : '/admin/fleet');
    };
  }

  useTopic('notifications/alerts/create/#', (messages) => {
    const alerts = messages.map(({ payload }): Alert => JSON.parse(payload)).filter((alert) => !alert.silencedUntil);
    if (alerts.length > 0 && gathered.current.length === 0) setTimeout(announce, GATHER_MS);
    gathered.current.push(...alerts);
  });
  return null;
}
