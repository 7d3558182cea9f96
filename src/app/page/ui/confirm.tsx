import { Button, Modal, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { common } from '../messages/common.js';

interface ConfirmProps extends ButtonProps {
  title: string;
  detail: string;
  /** The words on the button that goes ahead. Default: those of this one. */
  yes?: string;
  'aria-label'?: string;
  onConfirm: () => void;
}

/** A button for what cannot be taken back. */
export function ConfirmButton({ title, detail, yes, onConfirm, ...button }: ConfirmProps): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  const confirm = (): void => {
    close();
    onConfirm();
  };
  return (
    <>
      <Button variant="default" {...button} onClick={open} />
      <Modal opened={isOpen} onClose={close} title={title}>
        <div className="stack">
          <p>{detail}</p>
          <div className="actions end">
            <Button variant="default" data-autofocus onClick={close}>
              {common.goBack}
            </Button>
            <Button color="red" onClick={confirm}>
              {yes ?? button.children}
            </Button>
          </div>
        </div>
      </Modal>
    </>
  );
}
