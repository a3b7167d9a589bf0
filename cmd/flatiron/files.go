package main

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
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
		&cli.StringFlag{Category: filesCategory, Name: "log", TakesFile: true, Usage: "append the errors and the closing table to `FILE`"},
	)
}

func inPlaceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Category: filesCategory, Name: "in-place", Usage: "replace each input, keeping the original as FILE.bak"},
		&cli.BoolFlag{Category: filesCategory, Name: "no-backup", Usage: "with --in-place, keep no original"},
	}
}

// runBatch calls do for each input. The command fills in what only it knows of
// the options, and the flags give the rest.
func runBatch(c *cli.Context, options batch.Options, do func(context.Context, *batch.Job) error) error {
	options.Inputs = c.Args().Slice()
	options.Output, options.OutDir = c.String("output"), c.String("out-dir")
	options.InPlace = c.Bool("in-place")
	options.Rejects, options.Report = c.String("rejects"), c.String("report")
	options.Quiet = c.Bool("quiet")
	options.Explain = explain

	results, err := batch.Run(c.Context, options, do)
	if err != nil {
		return err
	}
	return gravest(results)
}
