import type { Invocation } from "../invocation.ts";
import { stdout } from "../output.ts";

const POWERSHELL = String
  .raw`Register-ArgumentCompleter -Native -CommandName dure, dure.exe -ScriptBlock {
  param($word, $ast, $cursor)
  $before = @($ast.CommandElements | Select-Object -Skip 1 |
    Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
  $kind = if ($word.StartsWith('-')) { 'flag' } else { 'word' }
  $typed = $word.Trim([char[]](34, 39))
  $encoding = [Console]::OutputEncoding
  try {
    [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
    $words = @(dure __complete $kind @before)
  } finally {
    [Console]::OutputEncoding = $encoding
  }
  $words | Where-Object { $_.StartsWith($typed, [StringComparison]::OrdinalIgnoreCase) } |
    ForEach-Object {
      $escaped = [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_)
      $text = if ($_ -match '^[\w.-]+$') { $_ } else { "'$escaped'" }
      [Management.Automation.CompletionResult]::new($text, $_, 'ParameterValue', $_)
    }
}`;

// Not through compgen -W, which would expand a session's name as shell code.
const BASH = `_dure() {
  local typed=\${COMP_WORDS[COMP_CWORD]} kind=word word
  [[ $typed == -* ]] && kind=flag
  COMPREPLY=()
  while IFS= read -r word; do
    printf -v word %q "$word"
    if [[ \${word,,} == "\${typed,,}"* ]]; then COMPREPLY+=("$word"); fi
  done <<<"$(dure __complete "$kind" "\${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)"
  if [[ \${COMPREPLY[*]} == "''" ]]; then COMPREPLY=(); fi
}
complete -o default -F _dure dure dure.exe`;

export default function (invocation: Invocation): number {
  const [shell] = invocation.operands;
  const script = new Map([["powershell", POWERSHELL], ["pwsh", POWERSHELL], ["bash", BASH]])
    .get(shell.toLowerCase());
  if (!script) {
    throw invocation.fault(
      `There are no completions for ${JSON.stringify(shell)}`,
      "Choose powershell or bash",
    );
  }
  stdout.line(script);
  return 0;
}
