// React puts every value in as text, so nothing from a file or a site can become markup here.
import { Button, createTheme, MantineProvider, Modal, TextInput } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { Component, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { queries } from './api.js';
import { common } from './messages/common.js';
import { locale } from './messages/language.js';
import { Shell } from './shell.js';
import { IconAlertTriangle } from './ui/icons.js';
import { EmptyState } from './ui/parts.js';

// The content security policy forbids style elements, so the theme's colours are in styles/theme.css, and modals lock no scrolling.
const theme = createTheme({
  primaryColor: 'indigo',
  defaultRadius: 'md',
  respectReducedMotion: true,
  components: {
    TextInput: TextInput.extend({ defaultProps: { withAsterisk: false } }),
    Modal: Modal.extend({
      defaultProps: {
        centered: true,
        lockScroll: false,
        padding: 'lg',
        radius: 'lg',
        closeButtonProps: { 'aria-label': common.close },
      },
    }),
  },
});

class Boundary extends Component<{ children: ReactNode }, { isBroken: boolean }> {
  override state = { isBroken: false };

  static getDerivedStateFromError(): { isBroken: boolean } {
    return { isBroken: true };
  }

  override render(): ReactNode {
    if (!this.state.isBroken) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>{common.reload}</Button>;
    return (
      <EmptyState
        icon={IconAlertTriangle}
        tone="bad"
        title={common.broken}
        detail={common.brokenDetail}
        actions={reload}
      />
    );
  }
}

/** The first click of a double-click may put the next question's button under the pointer. The second must not press it. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target instanceof Element) || !event.target.closest('.mantine-Button-root')) return;
  event.preventDefault();
  event.stopPropagation();
}

document.documentElement.lang = locale;
addEventListener('click', ignoreSecondClick, { capture: true });
// The browser would leave the app to show a file that is dropped beside its target.
for (const type of ['dragover', 'drop'] as const)
  addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());

createRoot(document.getElementById('root') as HTMLElement).render(
  <MantineProvider theme={theme} defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={queries}>
      <Boundary>
        <Shell />
      </Boundary>
    </QueryClientProvider>
  </MantineProvider>,
);
