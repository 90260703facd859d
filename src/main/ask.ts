import { dialog, type BrowserWindow, type MessageBoxOptions } from 'electron';
import { bringToFront } from './window';

type Question<Answer> = Omit<MessageBoxOptions, 'buttons'> & { buttons: Answer[]; onEscape?: NoInfer<Answer> };

/**
 * Answers with the button that was pressed. Escape presses the first, unless another is named.
 * It never blocks and always has a parent (without one, macOS blocks), because this process also runs the broker.
 */
export async function ask<const Answer extends string>(
  window: BrowserWindow,
  { onEscape, ...question }: Question<Answer>,
): Promise<Answer> {
  bringToFront(window);
  const cancelId = onEscape ? question.buttons.indexOf(onEscape) : 0;
  const options = { title: 'Wirebench', noLink: true, defaultId: 0, cancelId, ...question };
  return question.buttons[(await dialog.showMessageBox(window, options)).response]!;
}

export const tell = (window: BrowserWindow, type: MessageBoxOptions['type'], message: string, detail: string) =>
  ask(window, { type, message, detail, buttons: ['OK'] });
