package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
)

func checkCommand() *cli.Command {
	const category = "Report"
	return &cli.Command{
		Name: "check", ArgsUsage: "[FILE...]", Usage: "list every problem in a file",
		UsageText: `# every record that is not well-formed
flatiron check orders.csv

# check a delivery against its contract
flatiron check tuesday.csv --contract feed.json

# a page to send to the file's producer
flatiron check tuesday.csv --contract feed.json --format html -o problems.html`,
		Description: `Nothing is repaired. The exit status is 1 if there is any problem.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Category: category, Name: "format", Value: "text", Usage: "the report's `FORMAT`: text, json or html"},
			&cli.IntFlag{Category: category, Name: "limit", Usage: "show only the first `N` problems of each file", DefaultText: "all"},
		}, schemaFlags(), []cli.Flag{
			validateFlag(),
			rootFlag(),
		}, readingFlags(), batchFlags()),
		Action: runCheck,
	}
}

func runCheck(c *cli.Context) error {
	format, err := checkFormat(c)
	if err != nil {
		return err
	}
	options := compare.Options{Subject: compare.Subject{Spell: flagOf}}
	if options.Options, err = readingOptions(c); err != nil {
		return err
	}
	var alsoReads []string
	if usesSchema(c) || c.IsSet("root") {
		if options.Schema, alsoReads, err = readingSchema(c); err != nil {
			return err
		}
	}
	return runReports(c, format, alsoReads, options, func(ctx context.Context, job *batch.Job, o compare.Options) (*compare.Summary, error) {
		log := &eventLog{job: job}
		o.OneCore, o.Notice = job.Several, func(n parse.Notice) error {
			if n.Action != parse.Omitted {
				return nil // it is a finding
			}
			return log.notice(n)
		}
		summary, err := compare.Check(ctx, job.In, o)
		log.summarize(parse.Counts{}, nil)
		return summary, err
	})
}

func checkFormat(c *cli.Context) (reportFormat, error) {
	limit := compare.NoLimit
	if c.IsSet("limit") {
		if limit = c.Int("limit"); limit < 0 {
			return reportFormat{}, errors.New("--limit takes a number from 0 up")
		}
	}
	return namedFormat(c, limit, limit, func(w io.Writer) compare.Report { return compare.NewHTMLList(w, limit) })
}
