import { Box, Stack, Tabs } from '@mantine/core';
import { Suspense } from 'react';
import { api } from '../../api/client';
import { refresh, useApi } from '../../api/queries';
import { RecordForm } from '../../form/record-form';
import { useContributions } from '../../ui-feature';
import { Loading } from '../../ui/loading';
import { Remote } from '../../ui/remote';
import { Screen } from '../../ui/screen';
import { toast } from '../../ui/toasts';
import { useUrlParams } from '../../ui/url-params';
import { useIsNarrowerThan } from '../../ui/use-window-width';

export default function SettingsScreen() {
  const panels = useContributions('settingsPanels');
  const [params, change] = useUrlParams();
  const isWide = !useIsNarrowerThan(64);
  return (
    <Screen title="Settings">
      <Remote query={useApi('GET settings')}>
        {(sections) => {
          const tabs = new Map([
            ...sections.map(({ id, label }) => [id, label] as const),
            ...panels.flatMap(({ section, label }) => (label ? [[section, label] as const] : [])),
          ]);
          const current = [...tabs.keys()].find((id) => id === params.get('section')) ?? [...tabs.keys()][0]!;
          const section = sections.find(({ id }) => id === current);
          return (
            <Tabs
              styles={{ tabLabel: { textAlign: 'start' } }}
              orientation={isWide ? 'vertical' : 'horizontal'}
              value={current}
              onChange={(id) => change({ section: id ?? undefined })}
            >
              <Tabs.List mb="lg" mr={isWide ? 'xl' : 0} flex="none">
                {[...tabs].map(([id, label]) => (
                  <Tabs.Tab key={id} value={id}>
                    {label}
                  </Tabs.Tab>
                ))}
              </Tabs.List>
              <Tabs.Panel value={current} miw={0}>
                <Stack maw={780} gap="xl">
                  {section && (
                    <RecordForm
                      key={current}
                      mode="edit"
                      schema={section.schema}
                      initial={{ ...section.values, _revision: section.revision }}
                      keptBy={['section']}
                      save={(values) => api('POST settings/:name', { params: { name: current }, body: values })}
                      onSaved={() => {
                        toast('Settings updated', `Saved new settings for: ${section.label}`);
                        void refresh('');
                      }}
                    />
                  )}
                  {panels.map(
                    ({ section: id, component: Panel }, at) =>
                      id === current && (
                        <Box key={at}>
                          <Suspense fallback={<Loading />}>
                            <Panel />
                          </Suspense>
                        </Box>
                      ),
                  )}
                </Stack>
              </Tabs.Panel>
            </Tabs>
          );
        }}
      </Remote>
    </Screen>
  );
}
