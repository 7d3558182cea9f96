// The link's path is its token, so the screens are told apart by the hash.
import { useHash } from '@mantine/hooks';

export const href = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

export function useRoute(): (string | undefined)[] {
  const [hash] = useHash({ getInitialValueInEffect: false });
  try {
    return hash.split('/').slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    // A hash that was edited by hand may not decode.
    return [];
  }
}
