package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/record"
)

const filesCategory = "Files"

// outputFlags are for a command that makes one result.
func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: filesCategory, Name: "output", Aliases: []string{"o"}, TakesFile: true, Usage: "write to `FILE`, whole or not at all; .gz and .zst are compressed"},
		&cli.BoolFlag{Category: filesCategory, Name: "quiet", Aliases: []string{"q"}, Usage: "print only errors"},
	}
}

// batchFlags are for a command that takes many files. They include outputFlags.
func batchFlags() []cli.Flag {
	return append(outputFlags(),
		&cli.StringFlag{Category: filesCategory, Name: "out-dir", TakesFile: true, Usage: "write one output for each input into `DIR`"},
		&cli.IntFlag{Category: filesCategory, Name: "jobs", Aliases: []string{"j"}, Usage: "work on `N` files at once (default: one for each core)"},
		&cli.BoolFlag{Category: filesCategory, Name: "dry-run", Usage: "read everything and say what would happen, but write nothing"},
		&cli.StringFlag{Category: filesCategory, Name: "log", TakesFile: true, Usage: "append notes, errors and the closing table to `FILE`"},
		&cli.StringFlag{Category: filesCategory, Name: "summary", TakesFile: true, Usage: "write a line of JSON for each input to `FILE`, even if the run fails"},
	)
}

// withFileFlags completes the options that only the command knows.
func withFileFlags(c *cli.Context, options batch.Options) batch.Options {
	options.Inputs, options.AlsoReads = c.Args().Slice(), slices.Concat(options.AlsoReads, contractFiles(c))
	options.Output, options.OutDir = c.String("output"), c.String("out-dir")
	options.InPlace, options.NoBackup, options.Again = c.Bool("in-place"), c.Bool("no-backup"), c.Bool("again")
	options.Rejects, options.Report, options.Log = c.String("rejects"), c.String("report"), c.String("log")
	options.Jobs, options.DryRun, options.Quiet = c.Int("jobs"), c.Bool("dry-run"), c.Bool("quiet")
	options.Explain = func(name string, err error) string { return explain(c, name, err) }
	options.FormatNote = func(note record.Hint) string { return note.Text(flagOf) }
	options.LoadScript, options.Summary = c.String("load-script"), c.String("summary")
	if options.InPlace {
		options.Settings = settings(c)
		options.Reading = slices.DeleteFunc(slices.Clone(options.Settings), func(s string) bool { return !describesInput(s) })
	}
	return options
}

// runBatch calls do for each input.
func runBatch(c *cli.Context, options batch.Options, do func(context.Context, *batch.Job) error) error {
	options = withFileFlags(c, options)
	ctx := c.Context
	if options.WritesFiles() { // otherwise a signal may simply end the program
		ctx = untilSignal(ctx)
	}
	results, err := batch.Run(ctx, options, do)
	if err != nil {
		return logged{err}
	}
	return worstStatus(results)
}

// A logged error is already in --log.
type logged struct{ error }

func (l logged) Unwrap() error { return l.error }

// logEarlyFailure tells the log why a job never began, as when its package or schema is
// missing, and removes the last run's report.
func logEarlyFailure(c *cli.Context, err error) {
	if err != nil && firstSet(c, "log", "summary", "report") != "" && !errors.As(err, new(logged)) && !errors.As(err, new(exitStatus)) {
		// The error may quote any of these, so the log must be as private as they are.
		read := slices.Concat(givenValues(c, "schema"), givenValues(c, "against"), packageFiles(c, "as"), packageFiles(c, "against-as"), packageFiles(c, "to"))
		batch.Abort(withFileFlags(c, batch.Options{AlsoReads: read}), err)
	}
}
