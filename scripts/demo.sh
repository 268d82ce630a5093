#!/bin/sh
# Shows the main job on sample logs, in a folder that it removes afterwards: demo.sh [kafka]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
PATH="$root/bin:$PATH"
work=$(mktemp -d)
started=
trap 'rm -rf "$work"; [ -z "$started" ] || node "$root/scripts/service.js" stop kafka' EXIT
cd "$work"

show() {
  printf '\n$ %s\n' "$1"
  sh -c "$1"
}

node "$root/bench/make-logs.mjs" app logs --events 20000 > /dev/null
echo "Wrote 20,000 sample events, some with stack traces, to logs/*/app.log."
ship="logkit tail --once --state app.state 'logs/*/app.log' | logkit merge-lines --pattern '^\\d'"

if [ "${1-}" = kafka ]; then
  if [ -z "${LOGKIT_BROKERS-}" ]; then
    node "$root/scripts/service.js" start kafka
    started=yes
  fi
  show "$ship | logkit to-kafka --verbose"
else
  show "$ship | logkit to-file events.ndjson"
  show "logkit filter -F 'end of 0' events.ndjson | logkit format '{message}'"
  show "logkit stats --by file --output table events.ndjson"
fi
show "logkit status --state app.state --output table"
