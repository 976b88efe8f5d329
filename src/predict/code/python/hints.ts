const ACTING_WORDS = [
  'subprocess|Popen|check_(call|output)|shutil|rmtree|urlopen|urlretrieve|smtplib|boto3|load_dotenv|environ|getenv',
  String.raw`os\.(system|popen|exec|spawn|remove|unlink|rm|mk|make|rename|replace|ch|kill|symlink)\w*`,
  String.raw`(requests|httpx|aiohttp|socket|tempfile)\.\w+|sys\.path|HTTPS?Connection|__main__`,
  String.raw`write_(text|bytes)|mkdir|unlink|savefig|to_csv|(open|exec|connect|setup)(?=\()`,
];

let acting: RegExp | undefined;

/** Whether code names something that has an effect. When not all code can be followed, this code comes first. */
export function mayAct(text: string): boolean {
  acting ??= new RegExp(String.raw`\b(${ACTING_WORDS.join('|')})\b`);
  return acting.test(text);
}
