import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** The sign-in's token, kept between launches. Who it belongs to is server state: see `useAuthStatus`. */
export const useSession = create<{ token?: string }>()(persist(() => ({}), { name: 'wirebench.session' }));

export const setToken = (token: string | undefined) => useSession.setState({ token });

// Tabs share one sign-in.
addEventListener('storage', ({ key }) => key === 'wirebench.session' && useSession.persist.rehydrate());
