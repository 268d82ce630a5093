export const matches = /from-(syslog|http)\b/;

/** A listener gets a free port on this machine, and a signal to stop. */
export function prepare(_, line) {
  return line
    .replace(/(--listen \S*?)(?:[\d.]+:)?\d+(?=\s|$)/g, '$1127.0.0.1:0')
    .replace(/logkit from-(syslog|http)\b/, 'timeout --preserve-status 5 $&');
}
