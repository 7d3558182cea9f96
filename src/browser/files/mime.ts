/** Empty where the name does not tell. The table loads on first use, as it would slow every start. */
export async function mimeTypeOf(name: string): Promise<string> {
  const { lookup } = await import('mime-types');
  return lookup(name) || '';
}
