import { useState } from 'react';
import { firstDefinition } from '@shared/definitions/first-definition';
import type { WifiNetwork } from '@shared/entities/site';
import { isNativeUsb } from '@shared/flasher/adapters';
import { messageOf } from '@shared/api/errors';
import { failureOf, refusal } from '@shared/flasher/flash-error';
import type { PortJob } from '@shared/flasher/station-contract';
import { api } from '../../../api/client';
import { fetchStoredHardware } from '../../definitions';
import { followFlash, tellStation, useStation } from '../station/station-client';

export interface FirstBoardRequest extends WifiNetwork {
  name: string;
  port: string;
}

/** Stores the definition for the board that has answered. A second try changes the one of the first. */
async function defineBoard({ name, port, ssid, password }: FirstBoardRequest, { board }: PortJob, isAgain: boolean) {
  const info = useStation.getState().ports?.find(({ path }) => path === port);
  const bare = { ...board!, isOnNativeUsb: !!info && isNativeUsb(info) };
  const body = firstDefinition(name, bare, { ssid, password }, await fetchStoredHardware());
  await (isAgain
    ? api('POST devicedefinitions/:id', { params: { id: name }, body })
    : api('POST devicedefinitions', { body }));
}

/** One flash that names its board. It asks for the name once it knows the chip, which is when the definition is made. */
export function useFirstBoard() {
  const [request, setRequest] = useState<FirstBoardRequest>();
  const [job, setJob] = useState<PortJob>();
  const [device, setDevice] = useState<string>();

  async function start(wanted: FirstBoardRequest) {
    const { name, port } = wanted;
    let isDefined = false;
    let cause: string | undefined;
    const giveUp = (why: string) => ((cause = why), tellStation({ type: 'cancel', port }));

    async function answer(asking: PortJob) {
      if (asking.asksName?.problem) return giveUp(asking.asksName.problem);
      if (isDefined) return undefined;
      isDefined = true;
      await defineBoard(wanted, asking, device === name);
      setDevice(name);
      return tellStation({ type: 'name', port, name });
    }
    function follow(now: PortJob) {
      const failure = cause && now.failure ? failureOf(refusal('Nothing was written.', cause)) : now.failure;
      setJob({ ...now, failure, ...(now.asksName && { message: `Making a definition for its ${now.board?.chip}` }) });
      if (now.asksName) answer(now).catch((error: unknown) => giveUp(messageOf(error)));
    }

    setRequest(wanted);
    const naming = { deviceDefinition: name, tags: [], otaEnabled: true };
    await followFlash({ type: 'flash', port, naming, device }, follow);
  }

  return { request, job, device, start, backToForm: () => setJob(undefined) };
}
