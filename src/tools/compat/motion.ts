// How Cua Driver's cursor glides. Ours jumps, so all of this but idle_hide_ms is kept only to be read back.
import { z } from 'zod';

export const EFFECTS = ['glow', 'magnet', 'ripple', 'squish', 'trail'] as const;

const DEFAULT_TUNING = {
  arc_flow: 0,
  arc_size: 0.25,
  dwell_after_click_ms: 80,
  end_handle: 0.3,
  glide_duration_ms: 0,
  spring: 0.72,
  start_handle: 0.3,
  turn_radius: 80,
};
const STYLES = ['signature_arc', 'spring_settle', 'magnetic', 'comet_swoop', 'adaptive', 'classic'] as const;
const ignored = 'Kept, and ignored';

/** The boolean comes first because the tool list shows only a union's first form, and a release listed it. */
export const effectSchema = z.union([z.boolean(), z.enum(['on', 'off', 'default'])]).optional();

export const motionSchema = z.strictObject({
  ...Object.fromEntries(Object.keys(DEFAULT_TUNING).map((name) => [name, z.number().optional().describe(ignored)])),
  style: z.enum(STYLES).optional().describe(ignored),
  timing: z.enum(['native', 'fitts', 'fixed', 'relaxed', 'steady', 'calm', 'deliberate']).optional().describe(ignored),
  effects: z
    .strictObject(Object.fromEntries(EFFECTS.map((name) => [name, effectSchema])))
    .optional()
    .describe(ignored),
  idle_hide_ms: z.number().optional().describe('Hides the cursor this long after a move; 0 never does'),
});
export type Motion = z.output<typeof motionSchema>;

export const DEFAULT_MOTION: Motion = {
  ...DEFAULT_TUNING,
  style: 'signature_arc',
  timing: 'native',
  effects: Object.fromEntries(EFFECTS.map((name) => [name, false])),
};
