import { mayMatch } from './rule-match.ts';
import { type RuleSource, ruleSources } from './rule-sources.ts';

// The reason names the source and never quotes the rule, which may hold a secret.
function objection({ name, patterns }: RuleSource, commands: readonly string[]): string | undefined {
  try {
    const matches = patterns().some((pattern) => commands.some((command) => mayMatch(pattern, command)));
    return matches ? `a rule in ${name} may match the command` : undefined;
  } catch {
    return `the rules in ${name} cannot be read`;
  }
}

/**
 * Why these commands must not be joined into one, if they must not. The host matches its rules against the
 * rewritten text, where a rule for a whole pipeline or redirection no longer matches.
 */
export function whyNotRewrite(commands: readonly string[], cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  try {
    const objections = ruleSources(cwd, env).map((source) => objection(source, commands));
    return objections.find(Boolean);
  } catch {
    return "the host's settings files cannot be listed";
  }
}
