import { ROOT } from '../sandbox.js';

export const matches = /gateway\.log|payments\.log/;

/** Mail goes to a program of that name which only reads it. */
export async function prepare(box) {
  box.write('bin/mail', ['#!/bin/sh', 'cat > mailed']);
  box.env.PATH = `${box.path('bin')}:${box.env.PATH}`;
  await box.sh(`chmod +x bin/mail; node ${ROOT}/scripts/incident.js .`);
}
