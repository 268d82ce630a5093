// Passwords, tokens and keys. Most have no shape of their own, and are known by what stands before them.
import { type Found, findAll, type Kind } from './kind.ts';
import { valueAt } from './values.ts';

const NAME = [
  '(?:pass(?:wor[dt]|wd|phrase|code)|pwd|secret|token|credentials?|authorization|cookie',
  '|(?:api|access|secret|private|account|signing|encryption|auth|master|subscription)[_.-]?key',
  '|(?<![a-z])(?:pass|pw|pswd|psw|otp|senha)|(?:db|user|admin|store|key)pass|jsessionid|phpsessid',
  '|(?<=[?&])sig|(?<=[?&]|amz-|goog-)signature|kennwort|contraseña|mot[_ ]de[_ ]passe|пароль|密码|密碼|口令|パスワード)',
  String.raw`(?:[_.-]?(?:\d{1,2}|confirm(?:ation)?|hash|value|base|new|old))?`,
].join('');

/** What stands between a secret's name and its value. */
const AFTER_NAME = [
  // A pair, in any of the usual syntaxes.
  String.raw`["']?\]?[ \t]{0,40}(?:=>|->(?= )|:=|={1,3}(?= )|=|:(?!:))(?:\s{0,40}(?=["'])|[ \t]{0,40})(?:[bu](?=["']))?`,
  // An attribute or a member that gives the name, and another that gives the value.
  String.raw`["'](?:\s{1,20}[\w-]{1,30}="[^"<>]{0,100}"){0,4}?,?\s{0,20}["']?value["']? ?[=:] ?`,
  // A part of a multipart form.
  String.raw`(?<=name="[\w.-]{1,64})"\r?\n\r?\n`,
  // SQL and prose, a call, a flag in a list of arguments, and a tuple.
  String.raw`(?<!(?:unexpected|unrecognized|near) token)(?: is)? (?='|"[^\s",}])|\((?=["'])|(?<=["']-[\w-]{1,64}|\(["'][\w.-]{1,64})["'], ?(?=["'])`,
  // In prose, a word that has both a letter and a digit.
  String.raw`(?<=pass(?:word|wd|phrase))(?: is:?| was| to)?[ \t]{1,4}(?=[^\s=:]{0,64}\d)(?=\d{0,64}[a-z])(?![\w.-]{1,64}[=:]|[\da-f]{8}-)(?=\S{6})`,
  // A flag and its argument.
  String.raw`(?<=(?:^|[\s"'[])-[\w.-]{1,64}) {1,4}(?!-)`,
].join('|');
const NAMED = new RegExp(
  String.raw`(${NAME})(?:${AFTER_NAME}|((?<=<[\w:.-]{1,64})(?: [^<>]{0,200})?(?<!/)>))|identified (?:with \w{1,40} )?by (?:values |password )?`,
  'gi',
);
/** In a shell's environment, and in the log of sudo. */
const WORKING_FOLDER = /(?<=^|[\s[{("',]|OLD)PWD=\//y;
const SCHEME = /(?:Bearer|Basic|Token|Negotiate|NTLM|ApiKey) +/iy;
/** These headers have several secret parts, up to the end of the line. */
const LISTING_HEADER = /(?:[\w.-]{1,100}=|(?:Digest|OAuth|AWS4-[\w-]{1,30}) )[^\n\r]*/y;
const ELEMENT = /\s*<!\[CDATA\[.*?(?:\]\]>|$)|[^<]*/sy;

function stickyEnd(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function findNamed(text: string, found: Found): void {
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const at = NAMED.lastIndex;
    if (stickyEnd(WORKING_FOLDER, text, match.index)) continue;
    const isHeader = /^(?:cookie|authorization):/i.test(match[0]);
    let [start, end] = [at, stickyEnd(match[2] ? ELEMENT : LISTING_HEADER, match[2] || isHeader ? text : '', at)];
    if (end === undefined) {
      const credential = stickyEnd(SCHEME, text, at);
      const value = valueAt(text, credential ?? at);
      [start, end] = [credential === undefined ? value.start : at, value.end];
    }
    NAMED.lastIndex = end;
    if (text.slice(start, end).trim()) found(start, end);
  }
}

/** The group is what stands before the secret. */
const AFTER_SIGNS = [
  /(\b(?:Bearer|bearer) )(?!auth[a-z]+\b)[\w.~+/=!$*-]{8,}/g,
  /(:\/\/[^\s:/@]{0,128}:)[^\s/]{1,256}(?=@)/g,
  /((?:\bjdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp|sqlldr) (?:-\w+ )?)[\w$#]{1,128}\/)[^\s@]{1,256}/g,
  /(\bcurl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:]{1,128}:)[^\s"']+/g,
  /(\b(?:(?:mysql|mariadb)\w{0,8} [^\n]{0,300}?(?<= )-p|sshpass -p ?)["']?)[^\s"']+/g,
  /(\b(?:(?:(?:docker|podman|az) login|mongo(?:sh|dump|restore)?) [^\n]{0,300}?(?<= )-p|redis-cli [^\n]{0,300}?(?<= )-a|ldap[a-z]{3,6} [^\n]{0,300}?(?<= )-w) ["']?)[^\s"']+/g,
];
const HAS_SIGN = /earer |:\/\/|jdbc:|sql|pdp |curl |mariadb|sshpass| login |mongo|redis-cli|ldap/;
const SHAPED =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{35}|(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-|[sr]k_(?:live|test)_|whsec_|hvs\.|ya29\.)[\w-]{16,})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----.*?(?:-----END [A-Z ]{0,40}-----|$)/gs;

export const token: Kind = {
  find(text, found) {
    findNamed(text, found);
    findAll(SHAPED, text, found);
    if (HAS_SIGN.test(text)) for (const pattern of AFTER_SIGNS) findAll(pattern, text, found);
  },
  names: new RegExp(`${NAME}$|(?:passwords|secrets)$`, 'i'),
  hidden: '***',
};
