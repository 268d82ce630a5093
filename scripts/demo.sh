#!/bin/sh
# Shows the main job on sample logs, in a folder that it removes afterwards: demo.sh [kafka]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
PATH="$root/bin:$PATH"
work=$(mktemp -d)
started=
trap 'rm -rf "$work"; [ -z "$started" ] || node "$root/scripts/service.js" stop kafka' EXIT
cd "$work"
export LOGKIT_STORE=store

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
  show "$ship | logkit to-store --source payments"
fi
show "logkit status --state app.state --output table"
if [ "${1-}" != kafka ]; then
  show "logkit store list --output table"
  show "logkit query --source payments | logkit stats --by level --of cost --percentiles 50,99 --output table"
  show "logkit query --source payments --limit 1 --output text 'level=ERROR timeout'"
fi
