import { Text } from '@mantine/core';
import { IconHistory, IconPlayerPlay } from '@tabler/icons-react';
import { useState } from 'react';
import type { Fields } from '@shared/entities/entity';
import type { TaskItem, TaskRun } from '@shared/low-code/code-items';
import { api } from '../../api/client';
import { DataView } from '../../data-view/data-view';
import { formatCount, formatDate } from '../../ui/format';
import { useUrlParams } from '../../ui/url-params';
import { CODE_LISTS } from './code-lists';
import { nameColumn } from './name-column';
import { ParametersDialog } from './runs/parameters-dialog';
import { RunsDialog } from './runs/runs-dialog';
import { TaskCondition } from './runs/task-condition';
import { useEditFile, useOpenItem } from './use-edit-file';

export default function TasksScreen() {
  const [params, change] = useUrlParams();
  const [asking, setAsking] = useState<TaskItem>();
  const history = params.get('runs');
  const start = ({ name }: TaskItem, values: Fields = {}) =>
    api('POST tasks/:id/run', { params: { id: name }, body: values });
  function show({ task, id }: TaskRun) {
    setAsking(undefined);
    change({ runs: task, run: id });
  }

  return (
    <>
      <DataView<TaskItem>
        {...CODE_LISTS.tasks}
        views={['list']}
        columns={[
          nameColumn,
          { field: 'api', render: (task) => (task.api ? 'yes' : 'no') },
          { field: 'apiRoute' },
          {
            field: 'schedule',
            label: 'Starts on',
            render: ({ schedule, topic, nextRun }) => (
              <Text span inherit className="mono" title={nextRun && `Next: ${formatDate(nextRun)}`}>
                {[schedule, topic].filter(Boolean).join(' · ')}
              </Text>
            ),
          },
          {
            field: 'numExecutions',
            label: 'Num. executions',
            render: ({ numExecutions }) => formatCount(numExecutions),
          },
          { field: 'status', render: (task) => <TaskCondition task={task} /> },
        ]}
        onOpen={useOpenItem()}
        itemActions={[
          {
            label: 'Run task',
            icon: IconPlayerPlay,
            run: async (task) =>
              Object.keys(task.params ?? {}).length > 0 ? setAsking(task) : show(await start(task)),
          },
          { label: 'History', icon: IconHistory, run: ({ name }) => change({ runs: name }) },
          useEditFile('Task'),
        ]}
        emptyHint="A task is a function that runs by hand, on a schedule, on an MQTT message or over HTTP."
      />
      {asking && (
        <ParametersDialog
          task={asking}
          start={(values) => start(asking, values)}
          onStarted={show}
          onClose={() => setAsking(undefined)}
        />
      )}
      {history && <RunsDialog task={history} onClose={() => change({ runs: undefined, run: undefined })} />}
    </>
  );
}
