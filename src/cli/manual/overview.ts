// What all commands have in common: the body of logkit(1).

export const EXIT_STATUS = `
0 if all was done and delivered. 1 if the command finished but something needs a look, such as records set
aside or an unreadable file. 2 on trouble.`;

export const OVERVIEW = {
  Records: `
Commands read and write one JSON object a line, in UTF-8. Any other input line is text and becomes
{"message": line}; a blank line between two objects is only spacing. What a command does not change leaves byte
for byte. When a command adds a field that is already there, the earlier value moves to _NAME.

The field a.b is a literal key if there is one, and otherwise b inside a. The field time is the event's time, in
ISO 8601 and UTC, and level is upper case. Keys that start with @ are logkit's:

    @id         STREAM:OFFSET, the file and the record's first byte in it
    @partial    the line had no end, or goes on in the next record
    @continued  the rest of a line or event that was cut at a limit
    @stuck      a regular expression was stopped on this record
    @dead       in a dead-letter file, why the record was refused

A line of more than 16 MiB goes on as text, in pieces marked @partial and @continued.`,
  Values: `
    durations  500ms 2s 5m 1h 1d 1w 1mo 1y
    sizes      4096 512KiB 1MB
    times      15m (ago), 1h@h (then rounded down), 14:00 (today),
               yesterday, '2026-01-01 10:00:00', ISO 8601
    templates  {field} {field|fallback} {time:%Y%m%d}, with {{ and }}
               for braces

Times without a zone, and times in templates, are local unless --tz is given. Regular expressions are
JavaScript's; a leading (?i) and classes such as [[:digit:]] work too. One that spends half a second on a record
is stopped and named, and the record goes on marked @stuck.`,
  Delivery: `
A source with --state writes marks, lines that begin {"@mark":, between its records. Each logkit command passes
them on, and the last one sends them back once everything before them is durable. Only then does the source save
its position, so a pipeline killed at any moment loses nothing. A foreign command in the middle must pass these
lines on and keep their order. If the pipeline ends in a foreign command, give the last logkit command --confirm.

The first SIGINT, SIGTERM or SIGHUP stops the source and gives the rest 10 seconds to deliver. A second ends a
command at once, and so does the first while it works through records on which a regular expression is stuck.`,
  Environment: `
    NO_COLOR        no colours on a terminal
    XDG_STATE_HOME  where dead-letter files go (~/.local/state)
    LOGKIT_DEBUG    print the stack trace of an error`,
};
