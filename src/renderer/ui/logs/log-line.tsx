import Anser from 'anser';
import { memo } from 'react';

/** The theme's own shades, which can be read on light and on dark. */
const COLOURS: Record<string, string> = {
  red: 'red',
  green: 'green',
  yellow: 'orange',
  blue: 'blue',
  magenta: 'grape',
  cyan: 'cyan',
};

/** ESPHome's build log has levels but no colour codes. */
const levelColour = (text: string) =>
  /^(ERROR|Failed config)/.test(text) ? 'red' : text.startsWith('WARNING') ? 'orange' : '';

export const LogLine = memo(function LogLine({ text }: { text: string }) {
  return (
    <div>
      {Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(({ content, fg }, at) => {
        const colour = COLOURS[fg?.split('-').at(-1) ?? ''] ?? levelColour(text);
        return (
          <span key={at} style={colour ? { color: `var(--mantine-color-${colour}-text)` } : undefined}>
            {content}
          </span>
        );
      })}
    </div>
  );
});
