// A browser never tells a page where a file is, so the server lists this computer's folders.
import { Button, Modal, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';
import { useCall } from '../api.js';
import { schedule as words } from '../messages/schedule.js';
import { IconArrowLeft, IconFileSpreadsheet, IconFolder, type Icon } from '../ui/icons.js';
import { Busy } from '../ui/parts.js';
import { Trouble } from '../ui/trouble.js';

function Browser({ wantsFolder, onPick }: { wantsFolder: boolean; onPick: (path: string) => void }): ReactNode {
  const [trail, setTrail] = useState<string[]>([]);
  const { data, error, isPlaceholderData } = useCall('folder.list', { path: trail.at(-1) });
  const enter = (path: string | undefined): void => void (path && !isPlaceholderData && setTrail([...trail, path]));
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
      <Trouble error={error} />
      {data ? <code>{data.path}</code> : !error && <Busy />}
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

export function PathInput({
  wantsFolder = false,
  value,
  onChange,
}: {
  wantsFolder?: boolean;
  value: string;
  onChange: (path: string) => void;
}): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const pick = (path: string): void => {
    onChange(path);
    close();
  };
  return (
    <div className="row bottom nowrap">
      <TextInput
        className="grow"
        label={wantsFolder ? words.folder : words.file}
        description={wantsFolder ? words.folderDetail : words.fileDetail}
        required={wantsFolder}
        withAsterisk={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <Button variant="default" onClick={open}>
        {words.browse}
      </Button>
      <Modal opened={isOpen} onClose={close} title={wantsFolder ? words.pickFolder : words.pickFile}>
        <Browser wantsFolder={wantsFolder} onPick={pick} />
      </Modal>
    </div>
  );
}
