declare const BUILD: { readonly version: string; readonly rules: string; readonly policy: string };

/** The package version, and digests of the rule set and the built-in policy. The build fills these in. */
export const build = BUILD;
