// Varied commands for each shell, to be run through exec and without a terminal.

const TEXTS = [
  "plain",
  "two  spaces",
  "trailing  ",
  "a\ttab",
  "Größe é",
  "日本語のテキスト",
  "Ελληνικά кириллица",
  "w".repeat(119),
  "x".repeat(120),
  "y".repeat(121),
  `${"z".repeat(119)}界 and on`,
  "long ".repeat(150),
];

/** Prints what its first argument names, and exits with its second. */
export const PRINTER = String.raw`
const write = (text, to = Deno.stdout) => {
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at < bytes.length;) at += to.writeSync(bytes.subarray(at));
};
const pause = () => new Promise((resolve) => setTimeout(resolve, 40));
const [what, status = 0] = Deno.args;
if (what === "many") write(Array.from({ length: 3000 }, (_, i) => "line " + i + "\n").join(""));
if (what === "wide") write("0123456789".repeat(2000) + "\n");
if (what === "colour") write("\x1b[31mred\x1b[m and \x1b[1;44mbold\x1b[m\n");
if (what === "bar") for (const n of ["10%", "55%", "100%\n"]) write("\r" + n), await pause();
if (what === "marks") write("a\n\x1b]133;D;0\x07\x1b]133;A\x07$ \x1b]133;B\x07\n"), await pause(), write("b\n");
if (what === "blank") write("\n\nbetween\n\n\n");
if (what === "stderr") write("complaint\n", Deno.stderr);
if (what === "slow") for (const n of [1, 2, 3]) write(n + "\n"), await pause();
if (what === "clear") write("before\n\x1b[H\x1b[2J\x1b[3Jafter\n");
Deno.exit(Number(status));
`;

const PRINTS = ["many", "wide", "colour", "bar", "marks", "blank", "stderr", "slow", "clear"];
const STATUSES = [0, 1, 2, 7, 42, 255];

/** Each entry gives commands from the command line that runs {@link PRINTER}. */
const COMMANDS = {
  cmd: (print) => [
    ...TEXTS.flatMap((
      text,
    ) => [`echo ${text}`, `echo "${text}"& cmd /c exit 9`, `if 1==1 (\necho ${text}\necho end\n)`]),
    ...PRINTS.flatMap((what) => [`${print} ${what}`, `${print} ${what} 3`]),
    ...STATUSES.flatMap((
      status,
    ) => [`cmd /c exit ${status}`, `quiet.bat ${status}`, `call loud.bat ${status}`]),
    ...String.raw`
cmd /c exit 300
cmd /c exit -1
rem only a comment
echo a & rem a comment (
echo (
echo a)
echo ^& ^| ^< ^> ^^
echo "a & b"
echo "unclosed
echo 100% sure!
echo.
echo one&& echo two
cmd /c exit 1 || echo rescued
cmd /c exit 5 && echo skipped
for %i in (1 2 3) do @echo item %i
for /l %i in (1,1,200) do @echo %i
if exist quiet.bat (echo yes) else (echo no)
if not exist quiet.bat (echo yes) else (echo no)
type quiet.bat
dir /b *.bat
echo saved>out.txt& type out.txt
set "WORD=a b"& set WORD
(echo x& echo y)
echo %OS%
nosuchprogram
echo dure: status 0& cmd /c exit 6`.split("\n").slice(1),
    "echo one\n\necho two\ncmd /c exit 8",
    "echo joined ^\nline",
  ],

  pwsh: (print) => [
    ...TEXTS.flatMap((
      text,
    ) => [
      `'${text}'`,
      `Write-Host "${text}"; cmd /c exit 9`,
      `@'\n${text}\n\tsecond\n'@ # a comment`,
    ]),
    ...PRINTS.flatMap((what) => [`& ${print} ${what}`, `& ${print} ${what} 3`]),
    ...STATUSES.flatMap((status) => [`cmd /c exit ${status}`, `./script.ps1 ${status}`]),
    ...String.raw`
cmd /c exit 300
cmd /c exit -1
# only a comment
1 + 1 # a comment with ' and {
"it's" + '"quoted"'
'“curly” — ✓ 🙂'
1..200
1..3 | ForEach-Object { "item $_" }
Get-Item nope
Get-Item nope; 'went on'
Get-Item nope -ErrorAction Stop; 'skipped'
Get-Item nope -ErrorAction SilentlyContinue
cmd /c exit 3; Get-Item nope
Get-Item nope; cmd /c exit 3
cmd /c exit 3; 'went on'
throw 'thrown'
cmd /c exit 3; throw 'thrown'
try { throw 'x' } catch { 'caught' }
1 / 0
No-SuchCommand
Write-Error 'failed'
Write-Warning 'careful'
$false
$null
''
cmd /c exit 1 || 'rescued'
cmd /c exit 5 && 'skipped'
1..3 | % { Write-Progress -Activity work -PercentComplete (30 * $_); Start-Sleep -m 250; $_ }
[pscustomobject]@{ Name = 'a'; Size = 1 } | Format-List
@{ a = 1 } | ConvertTo-Json
Get-Content script.ps1
$null = prompt; Start-Sleep -m 200; 'after the prompt'`.split("\n").slice(1),
    "function twice($n) {\n\t2 * $n\n}\n\ntwice 21",
    "1..3 |\n  Measure-Object -Sum |\n  % Sum",
  ],

  bash: (print) => [
    ...TEXTS.flatMap((
      text,
    ) => [
      `echo '${text}'`,
      `printf %s "${text}"; (exit 9)`,
      `while IFS= read -r l; do echo "$l"; done <<'END'\n${text}\n\tsecond\nEND`,
    ]),
    ...PRINTS.flatMap((what) => [`${print} ${what}`, `${print} ${what} 3`]),
    ...STATUSES.flatMap((
      status,
    ) => [`(exit ${status})`, `f() { return ${status}; }; f`, `echo a\n(exit ${status})`]),
    ...String.raw`
true
false
! true
# only a comment
echo a # a comment with '
echo "it's" '"quoted"'
echo "wow!" !! !$
echo back\\slash
echo $((6 * 7))
echo {1..5}
echo
for i in {1..200}; do echo $i; done
false | true
true | false
false || echo rescued
false && echo skipped
[ -e nope ]
[[ a == a ]]
echo complaint >&2
echo $(echo nested)
x=1; echo $x
case a in a) echo matched;; esac
cd nope 2>/dev/null
nosuchprogram 2>/dev/null
printf 'a\n\n'
echo '✓ 🙂'`.split("\n").slice(1),
    "echo joined \\\nline",
    "if true\nthen\n\techo yes\nfi",
  ],
};

/** An even sample of a shell's commands: 15 of them, or as many as DURE_COMMANDS says. */
export function chooseCommands(shell, print) {
  const count = Number(Deno.env.get("DURE_COMMANDS") ?? 15);
  const all = COMMANDS[shell](print);
  return all.filter((_, index) => index * count % all.length < count);
}

/** What a person reads in the bytes that a program has written to a file. */
export function asRead(bytes) {
  // deno-lint-ignore no-control-regex
  const sequences = /\x1b\][^\x07\x1b]*(\x07|\x1b\\)|\x1b\[[\d;]*[a-zA-Z]/g;
  return bytes.replace(sequences, "").replaceAll("\r\n", "\n").replace(/[^\n]*\r/g, "");
}
