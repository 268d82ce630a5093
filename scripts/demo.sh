#!/bin/sh
# Ships sample logs and investigates an incident, in a folder that it removes afterwards: demo.sh [kafka]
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

if [ "${1-}" != kafka ]; then
  export TZ=UTC
  node "$root/scripts/incident.js" .
  printf '\nAn incident: payments failed for some minutes. When, what had the failures in common, and what came first?\n'
  show "logkit stats --rate 'status>=500' --window 5m --output table gateway.log*"
  show "logkit explain 'status>=500' --output table gateway.log*"
  show "logkit timeline --log-tz payments.log=Asia/Tokyo --until '2026-03-02 10:05:05' --where 'level>=WARN or status=502' --output text gateway.log* payments.log"
  printf '\nWhich payments never settled, and what would have told us?\n'
  show "logkit sessions --by order --start began --end settled --where 'order=*' payments.log | logkit stats --by complete --output table"
  show "logkit alert 'status>=500' --above 20% --window 1m --by upstream gateway.log* | logkit select time message --output table"
fi
