export const DEFAULT_HTTP_PORT = 8470;

export const PORT_RULE = 'A port is a number from 0 to 65535.';

export const isPortNumber = (text: string) => /^\d+$/.test(text) && Number(text) <= 65535;
