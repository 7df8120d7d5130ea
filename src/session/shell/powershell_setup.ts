/** The variable that carries the script. Unlike a file, it is subject to no execution policy. */
export const SETUP_VARIABLE = "DURE_SHELL_SETUP";

/** Ctrl+Alt+Shift+F12, which asks the line editor to take a command. */
export const EXEC_KEY = "\x1b[24;8~";
/** Ends the command, which is sent in base64. */
export const COMMAND_END = ".";

/**
 * The script that makes PowerShell 5.1 or 7 mark its prompts. It runs after the user's profile.
 *
 * The host calls `prompt` and `PSConsoleHostReadLine` by name, and an alias outranks a function. So
 * the hooks stay outermost when a command wraps or replaces the prompt, as a venv's script does.
 */
export function powerShellSetup(secret: string): string {
  return String.raw`
Remove-Item Env:${SETUP_VARIABLE}
if ($ExecutionContext.SessionState.LanguageMode -ne 'FullLanguage') {
  Write-Host -NoNewline "$([char]27)]133;A;lacks=FullLanguage mode;dure=${secret};n=0$([char]7)"
  return
}
$global:__Dure = @{ Count = 1; Line = $null; Code = $null; Error = $null; History = $null }

function global:__DureMark($Text) {
  "$([char]27)]133;$Text;dure=${secret};n=$($global:__Dure.Count)$([char]7)"
}

function global:__DureStatus($Succeeded) {
  $state = $global:__Dure
  $ending = (Microsoft.PowerShell.Core\Get-History -Count 1).ExecutionStatus
  if ($ending -eq 'Stopped') { return 130 }
  if ($ending -eq 'Failed') { return 1 }
  $faults = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($state.Line, [ref]$null, [ref]$faults)
  if ($faults) { return 1 }
  $last = if ($tree.EndBlock) { @($tree.EndBlock.Statements)[-1..-1] }
  # A line with no statement leaves $? as it was.
  if ($Succeeded -or ($tree.EndBlock -and -not $last)) { return 0 }
  $fault = if ($global:Error.Count) { $global:Error[0] }
  $isNew = $fault -is [Management.Automation.ErrorRecord] -and
    -not [object]::ReferenceEquals($fault, $state.Error)
  # Each program's status is a new object, so the same one is left from an earlier command.
  $code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
  if ($code -isnot [int] -or [object]::ReferenceEquals($code, $state.Code)) {
    # Statements such as a function's definition leave $? as it was, too.
    $isInherited = -not $state.Succeeded -and -not $isNew -and $last -and
      @($last)[0] -isnot [Management.Automation.Language.PipelineBaseAst]
    return [int](-not $isInherited)
  }
  # 5.1 takes a program's redirected standard error for a failure, even if it exits with 0.
  if ($isNew -and $fault.FullyQualifiedErrorId -match '^(NativeCommandError|ProgramExitedWith)') { return $code }
  if ($code -eq 0) { return 1 }
  # Both a program and a cmdlet may have failed. The last statement decides.
  if ($isNew -and $last -and ($at = $fault.InvocationInfo) -and -not $at.ScriptName) {
    $from = @($last)[0].Extent
    if ($at.ScriptLineNumber -gt $from.StartLineNumber -or
      ($at.ScriptLineNumber -eq $from.StartLineNumber -and $at.OffsetInLine -ge $from.StartColumnNumber)) { return 1 }
  }
  $code
}

function global:__DurePrompt {
  $succeeded = $global:?
  Microsoft.PowerShell.Core\Set-StrictMode -Off
  $state = $global:__Dure
  # A command that calls the prompt itself, or opens a nested one, is not in the history yet.
  $isOwn = $NestedPromptLevel -eq 0 -and
    ($null -eq $state.Line -or (Microsoft.PowerShell.Core\Get-History -Count 1).Id -ne $state.History)
  if ($isOwn) {
    $marks = "$([char]27)]9;9;$($ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath)$([char]7)"
    if ($null -ne $state.Line) {
      $status = __DureStatus $succeeded
      $state.Line = $null
      $state.Count++
      $marks += __DureMark "D;$status"
    }
    $lacks = if (-not $function:PSConsoleHostReadLine) { ';lacks=PSReadLine' }
    $Host.UI.Write($marks + (__DureMark "A$lacks"))
  }
  $text = 'PS>'
  try {
    # This puts $? back for the user's prompt, and adds nothing to $Error.
    if ($succeeded) { $text = & $function:prompt } else {
      Microsoft.PowerShell.Utility\Write-Error failed -ErrorAction Ignore
      $text = & $function:prompt
    }
  } catch {}
  if ($isOwn) { "$(@($text)[0])$(__DureMark B)" } else { $text }
}

function global:__DureTakeCommand {
  $line = $null
  [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$line, [ref]$null)
  if ($line) { return $Host.UI.Write((__DureMark 'B;reply=typed')) }
  $Host.UI.Write((__DureMark 'B;reply=ready'))
  # Key by key, since a handler runs in line mode, where a read of the stream would echo.
  $encoded = [Text.StringBuilder]::new()
  while (($key = [Console]::ReadKey($true).KeyChar) -ne '${COMMAND_END}') { $null = $encoded.Append($key) }
  $line = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($encoded))
  $faults = $null
  $null = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$faults)
  if (-not $line -or $faults.Where({ $_.IncompleteInput })) {
    return $Host.UI.Write((__DureMark 'B;reply=incomplete'))
  }
  [Microsoft.PowerShell.PSConsoleReadLine]::Insert($line)
  [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
}

function global:__DureReadLine {
  $succeeded = $global:?
  Microsoft.PowerShell.Core\Set-StrictMode -Off
  # For each line, since a change of edit mode drops all key handlers.
  [Microsoft.PowerShell.PSConsoleReadLine]::SetKeyHandler(
    [string[]]'Ctrl+Alt+Shift+F12', { __DureTakeCommand }, 'DureExec', 'Takes a command from dure exec')
  if ($succeeded) { $line = & $function:PSConsoleHostReadLine } else {
    Microsoft.PowerShell.Utility\Write-Error failed -ErrorAction Ignore
    $line = & $function:PSConsoleHostReadLine
  }
  $state = $global:__Dure
  if ($NestedPromptLevel -eq 0 -and $null -eq $state.Line) {
    if ("$line".Trim()) {
      $state.Line = "$line"
      $state.Succeeded = $succeeded
      $state.Code = $ExecutionContext.SessionState.PSVariable.GetValue('global:LASTEXITCODE')
      $state.Error = if ($global:Error.Count) { $global:Error[0] }
      $state.History = (Microsoft.PowerShell.Core\Get-History -Count 1).Id
      $Host.UI.Write((__DureMark C))
    } else { $state.Count++ }
  }
  $line
}

Set-Alias -Scope Global prompt __DurePrompt
Set-Alias -Scope Global PSConsoleHostReadLine __DureReadLine
`;
}
