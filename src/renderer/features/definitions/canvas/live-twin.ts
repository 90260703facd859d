import { createContext } from 'react';
import type { TwinView } from '@shared/twins/twin';

/** The twin whose pins the canvas shows, while one runs. */
export const LiveTwin = createContext<{ device: string; twin: TwinView } | undefined>(undefined);
