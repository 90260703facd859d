import { notifications } from '@mantine/notifications';
import { createElement } from 'react';
import { messageOf } from '@shared/api/errors';

export function toast(title: string, message?: string, hint?: string): void {
  const lines = hint && [message, hint].map((line, key) => createElement('div', { key }, line));
  notifications.show({ title, message: lines || message, color: 'teal', role: 'status' });
}

export function toastError(error: unknown, title?: string): void {
  notifications.show({ title, message: messageOf(error), color: 'red', autoClose: 10_000 });
}

/** For a click that starts work: a failure becomes a toast. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toastError(error);
  }
}

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast('Text copied to clipboard');
  } catch {
    toastError(
      'Select the text and copy it by hand. Browsers allow copying only on localhost or HTTPS.',
      'Failed to copy text.',
    );
  }
}
