/** What can be made to go wrong with a simulated board, and how the switch is explained. */
export const BOARD_FAULTS = {
  noise: 'Junk between answers, and damaged packets above 460800 baud',
  'corrupt-write': 'One bit of each write does not hold',
  'no-download-mode': 'It ignores BOOT and always starts its firmware',
  'no-reset-capacitor': 'No capacitor holds reset, so it starts its firmware as soon as both lines are asserted',
  'slow-adapter': 'Nothing gets through above 230400 baud',
  unplug: 'The cable comes out once, 32 KB into a write',
  brownout: 'The supply sags at each start',
  encrypted: 'Its eFuses say that flash encryption is on',
} as const;
export type BoardFault = keyof typeof BOARD_FAULTS;
export const BOARD_FAULT_NAMES = Object.keys(BOARD_FAULTS) as BoardFault[];
