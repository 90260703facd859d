// Loaded into Electron's main process before the app, for both contenders alike. It prints the time at which the first
// frame with PROBE_SELECTOR in it was drawn, and quits.
const { app } = require('electron');

const waitForFrame = `new Promise((resolve) => {
  const look = () => document.querySelector(${JSON.stringify(process.env.PROBE_SELECTOR)})
    ? setTimeout(() => resolve(Date.now()))
    : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

app.once('browser-window-created', (_event, { webContents }) => {
  webContents.on('dom-ready', async () => {
    if (webContents.getURL() === 'about:blank') return;
    console.log(`drawn at ${await webContents.mainFrame.executeJavaScript(waitForFrame)}`);
    app.quit();
  });
});
