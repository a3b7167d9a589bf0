package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxArgumentFiles stops an @FILE that names itself.
const maxArgumentFiles = 100

// A commandLine puts the flags before the files, because the cli library
// takes every flag after a file name for another file.
type commandLine struct {
	rest          []string
	command       *cli.Command
	given         []cli.Flag
	flags, files  []string
	argumentFiles int
	// included is how many of rest are lines of an @FILE.
	included int
	// onlyFiles is set after "--".
	onlyFiles bool
}

// arrange expands each @FILE and returns the command and its arguments: the flags, "--" and the files.
func arrange(args []string) (*cli.Command, []string, error) {
	line := commandLine{rest: args}
	for len(line.rest) > 0 {
		var err error
		included := line.included > 0
		switch arg := line.next(); {
		case included && strings.TrimSpace(arg) == "": // only a flag's value can be blank
		case line.onlyFiles:
			line.files = append(line.files, arg)
		case len(arg) > 1 && arg[0] == '@':
			err = line.include(arg[1:])
		case line.command == nil:
			line.command, err = commandNamed(arg)
		case arg == "--":
			line.onlyFiles = true
		case arg == "/?":
			err = line.addFlag("--help")
		case len(arg) > 1 && arg[0] == '-':
			err = line.addFlag(arg)
		default:
			line.files = append(line.files, arg)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if line.command == nil {
		return nil, nil, fmt.Errorf("name a command: %s; see flatiron --help", commandNames())
	}
	if slices.Contains(line.flags, "--help") {
		return helpCommand(), []string{line.command.Name}, nil
	}
	// The library's time grows with the square of the flags that it is given.
	line.command.Flags = slices.DeleteFunc(line.command.Flags, func(flag cli.Flag) bool {
		return !slices.Contains(line.given, flag) && !hasDefault(flag)
	})
	return line.command, slices.Concat(line.flags, []string{"--"}, line.files), nil
}

func hasDefault(flag cli.Flag) bool {
	value := flag.(cli.DocGenerationFlag).GetValue()
	return value != "" && value != "0"
}

func (l *commandLine) next() string {
	arg := l.rest[0]
	l.rest, l.included = l.rest[1:], max(0, l.included-1)
	return arg
}

func commandNamed(name string) (*cli.Command, error) {
	switch name {
	case "-h", "--help", "-?", "/?":
		name = "help"
	case "--version":
		name = "version"
	}
	for _, command := range allCommands() {
		if command.Name == name {
			return command, nil
		}
	}
	return nil, fmt.Errorf("%s is not a command; start with one of: %s", name, commandNames())
}

func commandNames() string {
	var names []string
	for _, command := range commands() {
		names = append(names, command.Name)
	}
	return strings.Join(names, ", ")
}

// include puts the lines of a file in place of its @FILE argument.
func (l *commandLine) include(name string) error {
	if l.argumentFiles++; l.argumentFiles > maxArgumentFiles {
		return fmt.Errorf("@%s: more than %d argument files; does one name itself?", name, maxArgumentFiles)
	}
	text, err := os.ReadFile(name)
	if err == nil {
		text, _, err = transform.Bytes(textunicode.BOMOverride(transform.Nop), text)
	}
	if err != nil {
		return fmt.Errorf("reading the arguments in @%s: %w", name, err)
	}
	var args []string
	for line := range strings.Lines(string(text)) {
		args = append(args, strings.TrimRight(line, "\r\n"))
	}
	l.rest, l.included = append(args, l.rest...), l.included+len(args)
	return nil
}

func (l *commandLine) flag(name string) cli.Flag {
	for _, flag := range l.command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// addFlag respells a flag as --name=value, so that its aliases can be mixed.
func (l *commandLine) addFlag(arg string) error {
	name, value, hasValue := splitFlag(arg)
	if name == "h" || name == "help" || name == "?" {
		l.flags = append(l.flags, "--help")
		return nil
	}
	flag := l.flag(name)
	if flag == nil {
		return l.unknownFlag(arg, name)
	}
	name = "--" + flag.Names()[0]
	switch {
	case hasValue:
	case !takesValue(flag):
		value = "true"
	case len(l.rest) == 0:
		return fmt.Errorf("%s needs a value", name)
	default:
		value = l.next()
	}
	switch flag := flag.(type) {
	case *cli.StringFlag:
		if flag.TakesFile && value == "" {
			return fmt.Errorf("%s needs a name, but its value is empty", name)
		}
	case *cli.StringSliceFlag:
		flag.KeepSpace = true
	case *cli.IntFlag, *cli.Int64Flag:
		number, err := strconv.ParseInt(value, 10, 64) // the library would read 010 as 8
		if err != nil {
			return fmt.Errorf("%s needs a whole number, not %q", name, value)
		}
		value = strconv.FormatInt(number, 10)
	}
	l.given, l.flags = append(l.given, flag), append(l.flags, name+"="+value)
	return nil
}

// splitFlag takes apart --name, --name=value, and short forms such as -d; and -j4.
func splitFlag(arg string) (name, value string, hasValue bool) {
	if arg[1] != '-' && len(arg) > 2 && arg[2] != '=' && !unicode.IsLetter(rune(arg[2])) {
		return arg[1:2], arg[2:], true
	}
	return strings.Cut(strings.TrimLeft(arg, "-"), "=")
}

func (l *commandLine) unknownFlag(arg, name string) error {
	hint := fmt.Sprintf("see flatiron %s --help", l.command.Name)
	if first, _, spaced := strings.Cut(name, " "); spaced && l.flag(first) != nil {
		hint = "a flag and its value are two arguments, and take two lines in an @FILE"
	} else if near := cli.SuggestFlag(l.command.Flags, name, true); name != "" && strings.HasPrefix(near, "--"+name[:1]) {
		hint = "did you mean " + near + "?"
	}
	return fmt.Errorf("%s has no flag %s; %s", l.command.Name, arg, hint)
}
