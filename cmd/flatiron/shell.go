package main

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/dialect"
)

// shellWord quotes text so that sh, cmd.exe and PowerShell all pass it on
// unchanged. Where no spelling suits all three, it suits this system's sh or PowerShell.
func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:", r)
	}
	switch {
	case !strings.ContainsFunc(text, special):
		return text
	case !strings.ContainsAny(text, "\"$`%!“”„") && !strings.Contains(text+`\`, `\\`):
		return `"` + text + `"`
	case runtime.GOOS == "windows":
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// pathArgument keeps a name from being taken for a flag or an @FILE.
func pathArgument(path string) string {
	if path = filepath.ToSlash(path); strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

// givenReadingFlags repeats the flags with which the file was read.
func givenReadingFlags(c *cli.Context) (args []string) {
	for _, flag := range append(readingFlags(), &cli.BoolFlag{Name: "strict"}, &cli.BoolFlag{Name: "pad"}) {
		name := flag.Names()[0]
		for _, value := range givenValues(c, name) {
			switch {
			case !takesValue(flag) && !c.Bool(name):
			case !takesValue(flag):
				args = append(args, "--"+name)
			case value == "":
				args = append(args, "--"+name+"=") // Windows PowerShell drops an empty argument
			case shellWord(value) != value && slices.Contains([]string{"delimiter", "quote", "escape", "quote-token", "newline", "comment"}, name):
				args = append(args, "--"+name, dialect.Spell(dialect.Parse(value)))
			default:
				args = append(args, "--"+name, shellWord(value))
			}
		}
	}
	return args
}
