import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** Whether the app opens at Get started, where the menu begins with that. */
export const useGuidePreference = create<{ showsAtStart: boolean }>()(
  persist((): { showsAtStart: boolean } => ({ showsAtStart: true }), { name: 'wirebench.guide' }),
);
