// A browser never tells a page where a file is, so the server lists this computer's folders.
import { Button, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useCall } from '../api.js';
import { schedule as words } from '../messages/schedule.js';
import { IconArrowLeft, IconFileSpreadsheet, IconFolder, type Icon } from '../ui/icons.js';
import { ModalButton } from '../ui/modals.js';
import { Loading } from '../ui/parts.js';
import { ErrorBanner } from '../ui/errors.js';

function FolderBrowser({ wantsFolder, onPick }: { wantsFolder: boolean; onPick: (path: string) => void }): ReactNode {
  const [trail, setTrail] = useState<string[]>([]);
  const { data, error, isPlaceholderData } = useCall('folder.list', { path: trail.at(-1) });
  const enter = (path: string | undefined): void => {
    if (path && !isPlaceholderData) setTrail([...trail, path]);
  };
  // The second click of a double-click would land on an entry of the folder that the first has opened.
  const entry = (Picture: Icon, name: string, onClick: () => void): ReactNode => (
    <li key={name}>
      <button type="button" onClick={({ detail }) => detail < 2 && onClick()}>
        <Picture size={18} stroke={1.7} aria-hidden /> <span className="clipped">{name}</span>
      </button>
    </li>
  );
  const entries = data?.entries.filter(({ isFolder }) => isFolder || !wantsFolder) ?? [];
  return (
    <div className="stack">
      <ErrorBanner error={error} />
      {data ? <code>{data.path}</code> : !error && <Loading />}
      <ul className="folder">
        {error && trail.length > 0 && entry(IconArrowLeft, words.up, () => setTrail(trail.slice(0, -1)))}
        {data?.parent && entry(IconArrowLeft, words.up, () => enter(data.parent))}
        {entries.map(({ name, path, isFolder }) =>
          isFolder ? entry(IconFolder, name, () => enter(path)) : entry(IconFileSpreadsheet, name, () => onPick(path)),
        )}
        {data && entries.length === 0 && <li className="soft none">{words.emptyFolder}</li>}
      </ul>
      {wantsFolder && data && (
        <div className="actions end">
          <Button disabled={isPlaceholderData} onClick={() => onPick(data.path)}>
            {words.useFolder}
          </Button>
        </div>
      )}
    </div>
  );
}

interface PathInputProps {
  wantsFolder?: boolean;
  value: string;
  onChange: (path: string) => void;
}

export function PathInput({ wantsFolder = false, value, onChange }: PathInputProps): ReactNode {
  const browser = (close: () => void): ReactNode => {
    const pick = (path: string): void => {
      onChange(path);
      close();
    };
    return <FolderBrowser wantsFolder={wantsFolder} onPick={pick} />;
  };
  return (
    <div className="row bottom nowrap">
      <TextInput
        className="grow"
        label={wantsFolder ? words.folder : words.file}
        description={wantsFolder ? words.folderDetail : words.fileDetail}
        required={wantsFolder}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <ModalButton title={wantsFolder ? words.pickFolder : words.pickFile} content={browser}>
        {words.browse}
      </ModalButton>
    </div>
  );
}
