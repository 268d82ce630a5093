import { writeJournal } from '../journal.js';

export const matches = /\bfrom-journal\b/;

export function prepare(box, line) {
  writeJournal(box.path('journal/a.journal'), [{ MESSAGE: 'paid', _SYSTEMD_UNIT: 'payments.service' }]);
  return line.replace('from-journal', 'from-journal --once --directory journal');
}
