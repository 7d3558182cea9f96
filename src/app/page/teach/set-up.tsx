import { Button, Checkbox, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import type { AppState, Reading } from '../../api.js';
import { call, upload, useAction } from '../api.js';
import { ReadingForm } from '../job/reading.js';
import { job } from '../messages/job.js';
import { language } from '../messages/language.js';
import { run } from '../messages/run.js';
import { teach as words } from '../messages/teach.js';
import { DropZone, useDrop } from '../ui/files.js';
import { Form } from '../ui/form.js';
import { Card } from '../ui/parts.js';
import { ProblemBanner, ErrorBanner } from '../ui/errors.js';

export function SetUp({ app }: { app: AppState }): ReactNode {
  const [url, setUrl] = useInputState('');
  const [name, setName] = useInputState('');
  const [file, setFile] = useState<File>();
  const [ownBrowser, setOwnBrowser] = useInputState(false);
  const start = useAction(async (reading: Reading) =>
    call('teach.start', {
      url: url.trim(),
      name: name.trim() || undefined,
      reading,
      ownBrowser,
      language: language === 'zh' ? 'zh-CN' : 'en',
      ...(file && (await upload(file))),
    }),
  );
  const takeFile = (chosen: File): void => {
    setFile(chosen);
    start.reset();
  };
  const target = useDrop(takeFile);
  const choices = start.data?.choices;
  return (
    <div className="stack" {...target}>
      {!app.can.teach && <ProblemBanner tone="warn" problem={{ code: 'no_display', detail: '' }} />}
      <Card label={words.stages[0]}>
        <Form onSubmit={() => start.mutate({})}>
          <TextInput
            label={words.address}
            description={words.addressDetail}
            placeholder="https://"
            inputMode="url"
            required
            value={url}
            onChange={setUrl}
          />
          <TextInput label={words.name} placeholder={words.namePlaceholder} value={name} onChange={setName} />
          <fieldset className="stack tight">
            <legend>{words.sheet}</legend>
            <p className="soft small">{words.sheetDetail}</p>
            <DropZone onFile={takeFile} chosen={file?.name} />
          </fieldset>
          <Checkbox
            label={job.ownBrowser}
            description={ownBrowser && job.ownBrowserDetail}
            checked={ownBrowser}
            onChange={setOwnBrowser}
          />
          <ErrorBanner error={start.error} />
          {!choices && (
            <div className="actions">
              <Button
                type="submit"
                size="md"
                variant={file ? 'filled' : 'default'}
                disabled={!app.can.teach && !ownBrowser}
                loading={start.isPending}
              >
                {file ? words.start : words.startWithout}
              </Button>
            </div>
          )}
        </Form>
      </Card>
      {choices && (
        <Card title={run.questions} detail={run.questionsDetail}>
          <ReadingForm
            choices={choices}
            isBusy={false}
            onChoose={(reading) => start.mutate({ ...start.variables, ...reading })}
          />
        </Card>
      )}
    </div>
  );
}
