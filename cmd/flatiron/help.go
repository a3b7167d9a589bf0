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

# do that for a drop folder, every night
flatiron normalize "drop/*.csv" --to ssis --in-place --log flatiron.log

# strict XML
flatiron parse orders.csv -o orders.xml`
	conventions = `No file, or -, is standard input. Flags may stand before or after file names,
and @FILE stands for the arguments in FILE, one a line.

Exit status: 0 all well; 1 the data was refused, or diff found differences;
2 a bad call, schema or I/O; 3 finished, with records in --rejects.`

	helpWidth, flagColumn = 100, 26
)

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
			text := overview(c.App)
			if c.Bool("man") {
				text = manual(c.App)
			} else if c.Args().Present() {
				command, err := commandNamed(c.App, c.Args().First())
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

func overview(app *cli.App) string {
	var text strings.Builder
	fmt.Fprintf(&text, "flatiron: %s\n\nExamples:\n%s\nCommands:\n", tagline, indent(examples))
	for _, command := range app.Commands {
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
		fmt.Fprintf(&text, "\n%s:\n", group[0].category)
		for _, flag := range group {
			text.WriteString(hanging("  "+flag.label(), flag.usage))
		}
	}
	return text.String()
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

// flagGroups keeps the categories in the order of their first flags.
func flagGroups(command *cli.Command) (groups [][]flagDoc) {
	for _, doc := range flagDocs(command) {
		i := slices.IndexFunc(groups, func(group []flagDoc) bool { return group[0].category == doc.category })
		if doc.category == "" && len(groups) > 0 { // it goes with the flag before it
			i = len(groups) - 1
		}
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], doc)
	}
	return groups
}
