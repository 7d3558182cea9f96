import { Button, Modal, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { common } from '../messages/common.js';

interface ModalButtonProps extends ButtonProps {
  title: string;
  'aria-label'?: string;
  content: (close: () => void) => ReactNode;
}

/** A button that opens a dialog. */
export function ModalButton({ title, content, ...button }: ModalButtonProps): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" {...button} onClick={open} />
      <Modal opened={isOpen} onClose={close} title={title}>
        <div className="stack">{content(close)}</div>
      </Modal>
    </>
  );
}

interface ConfirmProps extends Omit<ModalButtonProps, 'content'> {
  detail: string;
  /** The words on the button that goes ahead. Default: those of this one. */
  yes?: string;
  onConfirm: () => void;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ detail, yes, onConfirm, ...button }: ConfirmProps): ReactNode {
  const content = (close: () => void): ReactNode => (
    <>
      <p>{detail}</p>
      <div className="actions end">
        <Button variant="default" data-autofocus onClick={close}>
          {common.goBack}
        </Button>
        <Button
          color="red"
          onClick={() => {
            close();
            onConfirm();
          }}
        >
          {yes ?? button.children}
        </Button>
      </div>
    </>
  );
  return <ModalButton {...button} content={content} />;
}
