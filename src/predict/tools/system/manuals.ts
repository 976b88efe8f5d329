export const coreutils = (name: string): string =>
  `https://www.gnu.org/software/coreutils/manual/html_node/${name}-invocation.html`;

export const manPage = (name: string, section = 1): string =>
  `https://man7.org/linux/man-pages/man${section}/${name}.${section}.html`;
