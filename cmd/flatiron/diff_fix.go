package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

// fixCommand spells the fix for the named file as a command line.
func fixCommand(c *cli.Context, name string, fix *compare.Fix) string {
	args, file := []string{"flatiron", "normalize"}, "stdin.csv"
	if c.NArg() > 0 && (name != "stdin" || slices.Contains(c.Args().Slice(), "stdin")) {
		file = pathArgument(name)
		args = append(args, shellWord(file))
	}
	args = slices.Concat(args, givenReadingFlags(c), suppliedFlags(c, fix.Reading), []string{"--to", shellWord(pathArgument(c.String("as")))})
	if c.Bool("retain-nulls") {
		args = append(args, "--retain-nulls")
	}
	if c.IsSet("manager") {
		args = append(args, "--manager", shellWord(c.String("manager")))
	}
	if fix.Target.Delimiter != nil {
		args = append(args, "--to-delimiter", dialect.Spell(*fix.Target.Delimiter))
	}
	if fix.Target.LineBreaks != nil {
		args = append(args, "--line-breaks", dialect.Spell(*fix.Target.LineBreaks))
	}
	if fix.Rejects {
		args = append(args, "--rejects", shellWord(unusedName(file, "rejects")))
	}
	if _, ok := fix.Importer.Sheet(); ok {
		file = batch.Uncompressed(batch.Unarchived(file))
		file = strings.TrimSuffix(file, filepath.Ext(file)) + batch.WorkbookExtension
	}
	return strings.Join(append(args, "-o", shellWord(unusedName(file, "fixed"))), " ")
}

// suppliedFlags spells the reading options that the audit added to those that were given.
func suppliedFlags(c *cli.Context, o parse.Options) (args []string) {
	supply := func(wanted bool, name string, value ...string) {
		if wanted && !c.IsSet(name) {
			args = append(append(args, "--"+name), value...)
		}
	}
	d := scan.Dialect{}.With(o.Settings)
	supply(o.Encoding != "", "encoding", shellWord(o.Encoding))
	supply(o.Delimiter != nil, "delimiter", dialect.Spell(d.Delimiter))
	supply(o.Quote != nil, "quote", dialect.Spell(d.Quote))
	supply(d.Escape.Char != "", "escape", d.Escape.String())
	supply(o.Newline != nil, "newline", dialect.Spell(d.Newline))
	supply(d.Null != "", "null", shellWord(d.Null))
	supply(o.Skip != nil, "skip", strconv.Itoa(valueOf(o.Skip)))
	supply(valueOf(o.Header), "header")
	// Beside a contract, the flag would also set aside its trailer.
	supply(o.Header != nil && !*o.Header && (o.Contract == nil || !o.Contract.NoHeader), "no-header")
	supply(d.Positional(), "widths", shellWord(strings.ReplaceAll(strings.Trim(fmt.Sprint(d.Widths), "[]"), " ", ",")))
	supply(d.Ragged, "ragged")
	return args
}

// unusedName puts a label before a file's extension, so that pasting the command overwrites nothing.
func unusedName(file, label string) string {
	file = batch.Unarchived(file)
	stem := batch.Uncompressed(file)
	stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	extension := file[len(stem):]
	name := stem + "." + label + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%s-%d%s", stem, label, n, extension)
	}
}
