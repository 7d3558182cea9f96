// Windows, elements and pictures as results show them.
import { z } from 'zod';
import { imageFields } from '../contract/result.js';

export const rectSchema = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

export const windowSchema = z.object({
  pid: z.number(),
  window_id: z.number(),
  app_name: z.string(),
  title: z.string(),
  bounds: rectSchema,
  z_index: z.number().nullable(),
  is_on_screen: z.boolean(),
  state: z.enum(['minimized', 'maximized', 'normal']).optional(),
  owner_window_id: z.number().optional(),
});
export type WindowInfo = z.infer<typeof windowSchema>;

export const elementSchema = z.object({
  element_token: z.string(),
  element_index: z.number(),
  role: z.string(),
  label: z.string(),
  value: z.string().nullable(),
  enabled: z.boolean(),
  frame: rectSchema.nullable(),
  focused: z.boolean().optional(),
  checked: z.boolean().optional(),
  selected: z.boolean().optional(),
  expanded: z.boolean().optional(),
});
export type ElementInfo = z.infer<typeof elementSchema>;

export const pictureSchema = z.object({
  capture_id: z.string(),
  screenshot: z.object({
    width: z.number(),
    height: z.number(),
    scale: z.number(),
    path: z.string().optional(),
    sha256: z.string().optional(),
  }),
  ...imageFields,
});
export type Picture = z.infer<typeof pictureSchema>;

export const changesSchema = z.object({
  windows_opened: z.array(windowSchema).optional(),
  windows_closed: z.array(z.number()).optional(),
  title: z.string().optional(),
  tree_markdown: z.string().optional(),
  elements: z.array(elementSchema).optional(),
  /** Changed, and not listed for want of room. */
  more: z.number().optional(),
  removed: z.number().optional(),
});
export type Changes = z.infer<typeof changesSchema>;
