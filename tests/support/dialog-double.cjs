// Loaded into Electron's main process before the app. A test cannot press a native dialog, so each waits here for its
// answer; and what would open another program is only noted.
const { app, dialog, powerSaveBlocker, shell } = require('electron');

const desk = { questions: [], opened: [], chosenPath: '', blockers: new Set() };
globalThis.desk = desk;

dialog.showMessageBox = (_window, { message, detail, buttons, cancelId, signal }) =>
  new Promise((resolve) => {
    const press = (response) => {
      desk.questions = desk.questions.filter((question) => question.press !== press);
      resolve({ response });
    };
    desk.questions.push({ message, detail, buttons, press });
    signal?.addEventListener('abort', () => press(cancelId));
  });
dialog.showOpenDialog = async () => ({ filePaths: [desk.chosenPath] });
dialog.showSaveDialog = async () => ({ filePath: desk.chosenPath });
for (const name of ['openExternal', 'openPath', 'showItemInFolder']) {
  shell[name] = async (target) => void desk.opened.push(target);
}

void app.whenReady().then(() => {
  const start = powerSaveBlocker.start.bind(powerSaveBlocker);
  powerSaveBlocker.start = (kind) => {
    const id = start(kind);
    desk.blockers.add(id);
    return id;
  };
});
