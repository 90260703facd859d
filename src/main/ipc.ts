import { ipcMain, type WebContents } from 'electron';
import type { z } from 'zod';
import { validate } from '@shared/api/validation';

/** Registers a channel for `ipcRenderer.invoke`. */
export type HandleIpc = <Payload>(
  channel: string,
  schema: z.ZodType<Payload>,
  handler: (payload: Payload, sender: WebContents) => unknown,
) => void;

/** Channels that answer only the top frame of our own page, and only to a payload that fits their schema. */
export function checkedIpc(origin: string): HandleIpc {
  return (channel, schema, handler) => {
    ipcMain.handle(channel, ({ sender, senderFrame }, payload: unknown) => {
      if (senderFrame?.origin !== origin || senderFrame.parent) throw new Error(`${channel} is not open to this page`);
      return handler(validate(schema, payload), sender);
    });
  };
}
