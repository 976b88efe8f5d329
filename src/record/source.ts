/** A question about a path, and its answer. Only the parts that were asked for are present. */
export interface PathSource {
  readonly path: string;
  /** Where symbolic links lead, when that is not `path`. */
  readonly real?: string;
  readonly absent?: true;
  readonly kind?: 'file' | 'executable' | 'directory' | 'special';
  readonly sha256?: string;
  /** In place of `sha256`, for a file that holds secrets. */
  readonly keyed?: string;
  /** Why its bytes could not be had. */
  readonly unreadable?: string;
  /** Size and change times of an installed program. Together these entries are the toolchain's identity. */
  readonly identity?: string;
}

export interface GlobSource {
  readonly directory: string;
  readonly glob: string;
  readonly count: number;
  /** Digest of the sorted matches. */
  readonly matches: string;
}

export interface VariableSource {
  readonly variable: string;
  readonly absent?: true;
  readonly keyed?: string;
}

/** One thing that the predictor looked at. A record is stale when any of them would be answered differently. */
export type Source = PathSource | GlobSource | VariableSource;
