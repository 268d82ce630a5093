export const matches = /logkit (?:serve|users)\b/;

export async function prepare(box, line) {
  box.write('password.txt', ['correct horse battery']);
  if (!/logkit users (?!add)/.test(line))
    return line.replace(/logkit serve.*/, (command) => `${command.replace(/ --listen \S+/, '')} --listen 0`);
  await box.sh('logkit users add oncall --password-file password.txt');
  return line;
}
