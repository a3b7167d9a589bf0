package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/importer"
)

// The scripts are static, since the cli library's own kind can run the command that is being typed.
func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", ArgsUsage: "SHELL", Usage: "write a completion script for bash, zsh, fish or powershell",
		UsageText: `# in ~/.bashrc; likewise in ~/.zshrc, after compinit
source <(flatiron completion bash)

# in ~/.config/fish/config.fish
flatiron completion fish | source

# in PowerShell's $PROFILE
flatiron completion powershell | Out-String | Invoke-Expression`,
		Action: func(c *cli.Context) error {
			shell, known := completionScripts[strings.ToLower(c.Args().First())]
			if !known {
				return errors.New("name a shell: bash, zsh, fish or powershell")
			}
			_, err := os.Stdout.WriteString(strings.Replace(shell.script, "CASES\n", completionCases(allCommands(), shell.caseFormat), 1))
			return err
		},
	}
}

// choices returns the words that may follow a flag, between blanks.
func (f flagDoc) choices(command string) string {
	switch f.name() {
	case "as", "to":
		return strings.Join(importer.Names(), " ")
	case "delimiter", "to-delimiter":
		return "comma semicolon tab pipe"
	case "quote", "to-quote":
		return "dquote squote none"
	case "escape", "to-escape":
		return "double backslash text none"
	case "quoting":
		return "keep minimal all"
	case "format":
		return cmp.Or(map[string]string{"parse": "xml jsonl", "profile": "text json contract"}[command], "text json html")
	}
	return ""
}

// completionCases formats one line for each place on the command line that has words to offer.
// A place is COMMAND:FLAG for a flag's value, COMMAND:- for the flags, or a lone colon for the commands.
func completionCases(commands []*cli.Command, format string) string {
	var cases strings.Builder
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
		flags := []string{"--help"}
		for _, flag := range flagDocs(command) {
			flags = append(flags, flag.spellings...)
			for _, spelling := range flag.spellings {
				if choices := flag.choices(command.Name); choices != "" {
					fmt.Fprintf(&cases, format, command.Name+":"+spelling, choices)
				}
			}
		}
		fmt.Fprintf(&cases, format, command.Name+":-", strings.Join(flags, " "))
	}
	fmt.Fprintf(&cases, format, ":", strings.Join(names, " "))
	return cases.String()
}

// In each script, the line CASES stands for what completionCases makes of caseFormat.
var completionScripts = map[string]struct{ caseFormat, script string }{
	"bash": {"    %s) offers='%s' ;;\n", `_flatiron() {
  local word=${COMP_WORDS[COMP_CWORD]} place=${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]} offers=
  [[ $word == -* ]] && place=${COMP_WORDS[1]}:-
  ((COMP_CWORD == 1)) && place=:
  case $place in
CASES
  esac
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}
complete -o default -F _flatiron flatiron
`},
	"zsh": {"    %s) offers='%s' ;;\n", `#compdef flatiron
_flatiron() {
  local place=${words[2]}:${words[CURRENT-1]} offers=
  [[ $PREFIX == -* ]] && place=${words[2]}:-
  ((CURRENT == 2)) && place=:
  case $place in
CASES
  esac
  compadd -- ${=offers} || _files
}
if [[ ${funcstack[1]} == _flatiron ]]; then _flatiron; else compdef _flatiron flatiron; fi
`},
	"fish": {"    case '%s'; string split -- ' ' '%s'\n", `function __flatiron_offers
  set -l words (commandline -opc)
  set -l place "$words[2]:$words[-1]"
  string match -q -- '-*' (commandline -ct); and set place "$words[2]:-"
  test (count $words) = 1; and set place :
  switch $place
CASES
    case '*'; __fish_complete_path (commandline -ct)
  end
end
complete -c flatiron -f -a '(__flatiron_offers)'
`},
	"powershell": {"    '%s' { '%s' }\n", `Register-ArgumentCompleter -Native -CommandName flatiron, flatiron.exe -ScriptBlock {
  param($word, $line, $cursor)
  $words = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $place = "$($words[1]):$($words[-1])"
  if ($word -like '-*') { $place = "$($words[1]):-" }
  if ($words.Count -eq 1) { $place = ':' }
  $offers = switch ($place) {
CASES
  }
  -split "$offers" | Where-Object { $_.StartsWith($word) }
}
`},
}
