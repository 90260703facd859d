export interface Diagnosis {
  title: string;
  advice: string;
}

export const RESTART = /^rst:0x|rst cause:\d/;
const LOOP_RESTARTS = 3;
const LOOP_WINDOW_MS = 30_000;
/** These are the user's own doing: power, the reset button, deep sleep, or a reset over USB. */
const WANTED_RESTART = /POWERON|DEEPSLEEP|DSLEEP|USB_UART|rst cause:[156]/;

/** The first that matches wins, so causes come before the restarts that they lead to. */
const SIGNS: [sign: RegExp, diagnosis: Diagnosis][] = [
  [
    /Brownout detector was triggered|BROWN_?OUT_R/i,
    {
      title: 'Brownout: the supply voltage sags',
      advice:
        'Wi-Fi draws up to 500 mA as it starts. Try a shorter cable or another USB port, and power relays and motors separately.',
    },
  ],
  [
    /waiting for download|boot mode:\(1,/,
    {
      title: 'The board is in download mode',
      advice:
        'It waits for a flasher and runs no firmware. Let go of BOOT, check that nothing pulls the boot pin low, then reset.',
    },
  ],
  [
    /invalid header: 0x|flash read err|No bootable app partitions|csum err/,
    {
      title: 'Boot loop: there is no firmware that it can start',
      advice: 'The flash is blank, partly written, or holds an app-only image at offset 0. Flash a factory image.',
    },
  ],
  [
    /Guru Meditation|abort\(\) was called|^Exception \(\d+\)|Task watchdog got triggered|Soft WDT reset/,
    {
      title: 'The firmware crashed',
      advice: 'The lines before the crash name the component. Look for a wrong pin, or a lambda that blocks.',
    },
  ],
];

const BOOT_LOOP = {
  title: 'Boot loop: the board keeps restarting',
  advice:
    'Disconnect what is wired to its strapping and flash pins, and check the supply. If it goes on, flash it with a full erase.',
};
const WRONG_RATE = {
  title: 'The output is garbled',
  advice: 'The baud rate is probably wrong. ESPHome logs at 115200, and an ESP8266 starts at 74880.',
};

/** What the board's latest lines say is wrong with it, in plain words. */
export function diagnose(lines: { text: string; at: number }[]): Diagnosis | undefined {
  // What came before the user last reset the board is history.
  const start = lines.findLastIndex(({ text }) => RESTART.test(text) && WANTED_RESTART.test(text));
  const newest = lines.at(-1)?.at ?? 0;
  const recent = lines.slice(Math.max(start, 0)).filter(({ at }) => newest - at < LOOP_WINDOW_MS);
  const known = SIGNS.find(([sign]) => recent.some(({ text }) => sign.test(text)));
  if (known) return known[1];
  if (recent.filter(({ text }) => RESTART.test(text)).length >= LOOP_RESTARTS) return BOOT_LOOP;
  const tail = recent
    .slice(-5)
    .map(({ text }) => text)
    .join('');
  const unreadable = tail.length - tail.replaceAll('\ufffd', '').length;
  return unreadable > 10 && unreadable > tail.length / 5 ? WRONG_RATE : undefined;
}
