package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse/importer"
)

const diffCategory = "Comparing"

func diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", ArgsUsage: "[FILE...]", Usage: "show which cells an importer would corrupt, or compare two files",
		UsageText: `# what an importer that ignores qualifiers would make of a file
flatiron diff orders.csv

# audit an archive for SSIS, naming each damaged record by its id
flatiron diff "archive/*.csv" --as ssis --key id

# a page to send to the file's producer
flatiron diff orders.csv --format html -o report.html

# prove that a rewrite lost nothing
flatiron diff orders.csv.bak --against orders.csv`,
		Description: `The expected values are those that normalize reads, with repairs. The exit
status is 1 if any record is damaged or differs, or its outcome is not known.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{
				Category: diffCategory, Name: "as", Value: "naive", TakesFile: true,
				Usage: "predict what `IMPORTER` would load: " + importerChoices(),
			},
			managerFlag(), retainNullsFlag(),
			&cli.StringFlag{Category: diffCategory, Name: "key", Usage: "name each damaged record by its value in `COLUMN`"},
			&cli.StringFlag{Category: diffCategory, Name: "format", Value: "text", Usage: "the report's `FORMAT`: text, json or html"},
			&cli.IntFlag{Category: diffCategory, Name: "limit", Usage: "show the first `N` findings of each file", DefaultText: "20, and all in JSON"},
			&cli.BoolFlag{Category: diffCategory, Name: "all", Usage: "show every finding, with all its cells"},
		}, againstFlags(), schemaFlags(), readingFlags(), []cli.Flag{
			strictFlag(),
			&cli.BoolFlag{Category: repairCategory, Name: "pad", Usage: "expect empty fields at the end of a short record"},
		}, batchFlags()),
		Action: runDiff,
	}
}

// A comparison is a call of package compare.
type comparison func(context.Context, io.Reader, compare.Options) (*compare.Summary, error)

func runDiff(c *cli.Context) error {
	format, err := diffFormat(c)
	if err != nil {
		return err
	}
	options := compare.Options{
		Repairs: normalize.Repairs{Strict: c.Bool("strict"), Pad: c.Bool("pad")},
		Subject: compare.Subject{Key: c.String("key"), Spell: flagOf},
	}
	if options.Options, err = readingOptions(c); err != nil {
		return err
	}
	run, alsoReads := comparison(compare.Audit), packageFiles(c, "as")
	switch {
	case usesSchema(c):
		options.Schema, alsoReads, err = readingSchema(c)
	case slices.ContainsFunc(c.LocalFlagNames(), func(name string) bool { return strings.HasPrefix(name, "against") }):
		run, err = againstComparison(c)
		alsoReads = append(packageFiles(c, "against-as"), c.String("against"))
	default:
		options.Importer, err = importerNamed(c, "as")
	}
	if err != nil {
		return err
	}

	return runReports(c, format, alsoReads, options, func(ctx context.Context, job *batch.Job, o compare.Options) (*compare.Summary, error) {
		o.Command = func(fix *compare.Fix) string { return fixCommand(c, job.Name, fix) }
		summary, err := run(ctx, job.In, o)
		if errors.Is(err, importer.ErrUnloadable) {
			err = refusal{err}
		}
		return summary, err
	})
}

func diffFormat(c *cli.Context) (reportFormat, error) {
	textLimit, jsonLimit := 20, compare.NoLimit
	if c.Bool("all") {
		textLimit = compare.NoLimit
	} else if c.IsSet("limit") {
		textLimit, jsonLimit = c.Int("limit"), c.Int("limit")
	}
	if c.Int("limit") < 0 || c.IsSet("limit") && c.Bool("all") {
		return reportFormat{}, errors.New("give either --all, or --limit with a number from 0 up")
	}
	f, err := namedFormat(c, textLimit, jsonLimit, compare.NewHTML)
	if f.extension == ".html" && (c.IsSet("limit") || c.Bool("all")) {
		return reportFormat{}, errors.New("the HTML report shows a sample of its own, so it takes no --limit or --all")
	}
	return f, err
}
