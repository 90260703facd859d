import type { BrowserWindow } from 'electron';
import { keyFingerprintOf } from '@core/tls/certificates';
import { ask } from '../ask';
import type { Preferences } from '../preferences';

/** Hubs whose certificate the system does not trust are known by their key, as SSH knows a host. */
export class HubTrust {
  private readonly questions = new Map<string, Promise<boolean>>();

  constructor(private readonly preferences: Preferences) {}

  knows(origin: string, certificate: string): boolean {
    return this.preferences.values.hubKeys?.[origin] === keyFingerprintOf(certificate);
  }

  /** Several connections may wait for one answer. */
  ask(window: BrowserWindow, origin: string, certificate: string): Promise<boolean> {
    const fingerprint = keyFingerprintOf(certificate);
    const key = `${origin} ${fingerprint}`;
    const answer = this.questions.get(key) ?? this.decide(window, origin, fingerprint);
    this.questions.set(key, answer);
    return answer.finally(() => this.questions.delete(key));
  }

  private async decide(window: BrowserWindow, origin: string, fingerprint: string): Promise<boolean> {
    const { host } = new URL(origin);
    const hasChanged = this.preferences.values.hubKeys?.[origin] !== undefined;
    const warning = hasChanged ? 'Either it was set up anew, or another computer is posing as it. ' : '';
    const answer = await ask(window, {
      type: 'warning',
      message: hasChanged ? `The key of ${host} has changed` : `Trust the hub at ${host}?`,
      detail: `${warning}Trust it only if "wirebench serve" printed this fingerprint when it started:\n\n${fingerprint}`,
      buttons: ['Cancel', 'Trust'],
    });
    if (answer !== 'Trust') return false;
    this.preferences.set({ hubKeys: { ...this.preferences.values.hubKeys, [origin]: fingerprint } });
    return true;
  }
}
