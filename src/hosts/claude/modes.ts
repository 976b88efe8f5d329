/**
 * The permission modes in which a hook may ask. Its ask replaces the mode's own decision, so in `dontAsk`
 * and `plan` a Yes would run a command that the mode refuses. A mode that is not listed may do the same.
 */
export const ASKING_MODES: readonly string[] = ['default', 'manual', 'acceptEdits', 'auto', 'bypassPermissions'];

/** Why an ask must become a denial, if it must. */
export function whyModeRefuses(mode: string | undefined): string | undefined {
  if (mode === undefined) return 'the permission mode is unknown';
  return ASKING_MODES.includes(mode) ? undefined : `the permission mode is \`${mode}\``;
}

/** Under `claude -p` or an SDK there may be nobody to ask, and then the host gives an ask's reason to the model. */
export const mayBeUnattended = (env: NodeJS.ProcessEnv): boolean =>
  /^(sdk-|claude-code-github-action)/.test(env.CLAUDE_CODE_ENTRYPOINT ?? '') || Boolean(env.CI);
