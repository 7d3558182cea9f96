// Pinned to 1.5.1, which has no types: 1.6.0 crashes Node 20 as it loads.
declare module 'fs-native-extensions' {
  /** False if another open file holds a lock on these bytes. Closing the file frees them. */
  export function tryLock(fd: number, offset: number, length: number): boolean;
}
