// First, since the desktop app loads its core only once this has run.
import { desktop } from './api/desktop';
import '@fontsource-variable/inter';
// In a layer, so that our own rules win whichever file of styles loads first.
import '@mantine/core/styles.layer.css';
import '@mantine/notifications/styles.layer.css';
import '@mantine/spotlight/styles.layer.css';
import './theme.css';
import { createRoot } from 'react-dom/client';
import { rememberShell } from './api/remembered-shell';
import { App } from './app';

if (desktop) rememberShell();
createRoot(document.getElementById('root')!).render(<App />);
