// Calls to the app's server, as hooks.
import {
  keepPreviousData,
  QueryClient,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { AppState, Problem, Refusal, Upload } from '../api.js';
import type { ApiArguments, ApiName, ApiResult } from '../calls.js';

const POLL_MS = 500;

// The server is on this machine, so it is there with no network too.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', gcTime: 2_000 },
    mutations: { networkMode: 'always' },
  },
});

export class Refused extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

async function post<Result>(route: string, body: BodyInit, type: string): Promise<Result> {
  const response = await fetch(`api/${route}`, { method: 'POST', body, headers: { 'content-type': type } });
  if (response.ok) return (await response.json()) as Result;
  const isJson = response.headers.get('content-type')?.includes('json');
  throw new Refused(
    isJson ? ((await response.json()) as Refusal).problem : { code: 'other', detail: await response.text() },
  );
}

export const call = <Name extends ApiName>(name: Name, args: ApiArguments<Name>): Promise<ApiResult<Name>> =>
  post(name, JSON.stringify(args), 'application/json');

export const upload = (file: File): Promise<Upload> =>
  post(`upload?name=${encodeURIComponent(file.name)}`, file, 'application/octet-stream');

export const fileUrl = (job: string, path: string): string =>
  `api/files/${[job, ...path.split('/')].map(encodeURIComponent).join('/')}`;

export const exportUrl = (job: string): string => `api/export/${encodeURIComponent(job)}`;

export function useAppState(enabled: boolean): UseQueryResult<AppState> {
  const queryFn = (): Promise<AppState> => call('state', {});
  return useQuery({
    queryKey: ['state'],
    queryFn,
    enabled,
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
}

/** Asks again whenever `revision` changes. The last answer stays until the next has come. */
export function useCall<Name extends ApiName>(
  name: Name,
  args: ApiArguments<Name>,
  revision?: unknown,
): UseQueryResult<ApiResult<Name>> {
  return useQuery({
    queryKey: [name, args, revision],
    queryFn: () => call(name, args),
    placeholderData: keepPreviousData,
  });
}

/** Something that a person does. It counts as under way until the page shows its result. */
export function useAction<Result, Args = void>(
  act: (args: Args) => Promise<Result>,
): UseMutationResult<Result, Error, Args> {
  return useMutation({ mutationFn: act, onSettled: () => queries.invalidateQueries() });
}
