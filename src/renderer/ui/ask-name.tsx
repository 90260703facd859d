import { modals } from '@mantine/modals';
import { NameForm, type NameQuestion } from './name-form';

/** Asks for one line of text, and answers with nothing if the dialog is closed. */
export function askName({ title, ...question }: NameQuestion & { title: string }): Promise<string | undefined> {
  return new Promise((resolve) => {
    const id = modals.open({
      title,
      zIndex: 300,
      centered: true,
      onClose: () => resolve(undefined),
      children: (
        <NameForm
          {...question}
          onDone={(name) => {
            resolve(name);
            modals.close(id);
          }}
        />
      ),
    });
  });
}
