package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	tagline  = "iron out flat files for SSIS, BizTalk and other importers"
	examples = `# which cells would SSIS get wrong?
flatiron diff orders.csv --as ssis

# rewrite the file so that it loads
flatiron normalize orders.csv --to ssis -o ready.csv

# learn what a good delivery looks like, then check and convert a drop folder
flatiron profile monday.csv --format contract -o feed.json
flatiron normalize "drop/*.csv" --contract feed.json --to ssis --out-dir ready

# turn a file into XML
flatiron parse orders.csv -o orders.xml`
	conventions = `With no file, or -, the input is standard input. Data goes to standard
output or -o, and messages to standard error. Flags may come before or
after file names. @FILE stands for the arguments in FILE, one a line.

Exit status:
  0  success
  1  the data was refused, or check or diff found a problem
  2  a bad command line, contract or schema, or an I/O error
  3  the output was written, but some records went to --rejects
With several files, the worst status wins, in the order 2, 1, 3, 0.`

	helpWidth, flagColumn = 100, 26
)

// commonFlags are the few flags of each command that most people need. Help shows them first, in this order.
var commonFlags = map[string][]string{
	"normalize": {"to", "output", "out-dir", "load-script", "rejects", "contract", "encoding", "delimiter"},
	"parse":     {"format", "output", "schema", "repair", "rejects", "encoding", "delimiter"},
	"check":     {"contract", "format", "output", "limit", "encoding"},
	"diff":      {"as", "against", "key", "format", "output", "encoding"},
	"inspect":   {"rows", "json", "encoding", "delimiter"},
	"profile":   {"format", "output", "trailer", "null", "encoding"},
	"schema":    {"output", "root", "record", "namespace", "fields", "widths"},
	"assemble":  {"schema", "output", "envelope", "to", "to-delimiter"},
}

// version is set when a release is built.
var version string

func versionCommand() *cli.Command {
	return &cli.Command{Name: "version", Usage: "print the version; so does --version", Action: func(*cli.Context) error {
		_, err := fmt.Printf("flatiron %s %s/%s %s\n", ownVersion(), runtime.GOOS, runtime.GOARCH, runtime.Version())
		return err
	}}
}

func ownVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		return cmp.Or(build.Main.Version, "(devel)")
	}
	return version
}

func helpCommand() *cli.Command {
	return &cli.Command{
		Name: "help", ArgsUsage: "[COMMAND]", Usage: "show a command's examples and flags; so does --help",
		Flags: []cli.Flag{&cli.BoolFlag{Category: "Flags", Name: "man", Usage: "write the manual page, as roff"}},
		Action: func(c *cli.Context) error {
			text := overview()
			if c.Bool("man") {
				text = manual()
			} else if c.Args().Present() {
				command, err := commandNamed(c.Args().First())
				if err != nil {
					return err
				}
				text = commandHelp(command)
			}
			_, err := os.Stdout.WriteString(text)
			return err
		},
	}
}

func overview() string {
	var text strings.Builder
	fmt.Fprintf(&text, "flatiron: %s\n\nExamples:\n%s\nCommands:\n", tagline, indent(examples))
	for _, command := range allCommands() {
		fmt.Fprintf(&text, "  %-12s%s\n", command.Name, command.Usage)
	}
	return text.String() + "\n" + conventions + "\n"
}

func commandHelp(command *cli.Command) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", synopsis(command), command.Usage)
	if command.UsageText != "" {
		fmt.Fprintf(&text, "\nExamples:\n%s", indent(command.UsageText))
	}
	if command.Description != "" {
		fmt.Fprintf(&text, "\n%s\n", command.Description)
	}
	for _, group := range flagGroups(command) {
		fmt.Fprintf(&text, "\n%s:\n%s", group[0].category, flagList(group))
	}
	return text.String()
}

func flagList(flags []flagDoc) (list string) {
	for _, flag := range flags {
		list += hanging("  "+flag.label(), flag.usage)
	}
	return list
}

func synopsis(command *cli.Command) string {
	return strings.TrimSpace("flatiron " + command.Name + " " + command.ArgsUsage)
}

func indent(text string) (indented string) {
	for line := range strings.SplitSeq(text, "\n") {
		indented += strings.TrimRight("  "+line, " ") + "\n"
	}
	return indented
}

// hanging wraps text in a column to the right of its label.
func hanging(label, text string) (lines string) {
	line := fmt.Sprintf("%-*s ", flagColumn-2, label)
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) >= helpWidth {
			lines, line = lines+line+"\n", strings.Repeat(" ", flagColumn-1)
		}
		line += " " + word
	}
	return lines + line + "\n"
}

// A flagDoc is what help, the manual and completion know of a flag.
type flagDoc struct {
	// spellings have their dashes, and the long one is last.
	spellings                    []string
	placeholder, usage, category string
}

func (f flagDoc) name() string { return strings.TrimLeft(f.spellings[len(f.spellings)-1], "-") }

func (f flagDoc) label() string {
	return strings.TrimSpace(strings.Join(f.spellings, ", ") + " " + f.placeholder)
}

func flagDocs(command *cli.Command) (docs []flagDoc) {
	for _, flag := range command.VisibleFlags() {
		docs = append(docs, describeFlag(flag.(cli.DocGenerationFlag)))
	}
	return docs
}

func describeFlag(flag cli.DocGenerationFlag) flagDoc {
	doc := flagDoc{
		usage:    strings.ReplaceAll(flag.GetUsage(), "`", ""),
		category: flag.(cli.CategorizableFlag).GetCategory(),
	}
	for _, name := range slices.Backward(flag.Names()) {
		doc.spellings = append(doc.spellings, strings.Repeat("-", min(len(name), 2))+name)
	}
	if !flag.TakesValue() {
		return doc
	}
	doc.placeholder = "VALUE"
	if parts := strings.Split(flag.GetUsage(), "`"); len(parts) > 2 {
		doc.placeholder = parts[1]
	}
	if preset := strings.Trim(flag.GetDefaultText(), `"`); preset != "" && preset != "0" {
		doc.usage += " (default: " + preset + ")"
	}
	return doc
}

// flagGroups returns the common flags, then the others by category, with those for SSIS packages and BizTalk last.
func flagGroups(command *cli.Command) [][]flagDoc {
	var common, general, special []flagDoc
	order := commonFlags[command.Name]
	for _, doc := range flagDocs(command) {
		switch {
		case slices.Contains(order, doc.name()):
			doc.category = "Common flags"
			common = append(common, doc)
		case doc.category == packageCategory || doc.category == schemaCategory:
			special = append(special, doc)
		default:
			general = append(general, doc)
		}
	}
	slices.SortFunc(common, func(a, b flagDoc) int { return slices.Index(order, a.name()) - slices.Index(order, b.name()) })
	return groupBy(slices.Concat(common, general, special), func(doc flagDoc) string { return doc.category })
}

// groupBy keeps the groups in the order of their first flags.
func groupBy(flags []flagDoc, key func(flagDoc) string) (groups [][]flagDoc) {
	for _, flag := range flags {
		i := slices.IndexFunc(groups, func(group []flagDoc) bool { return key(group[0]) == key(flag) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], flag)
	}
	return groups
}
