package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
)

// parseAs writes what an importer would load.
func parseAs(c *cli.Context, format parseFormat) error {
	consumer, err := importerNamed(c, "as")
	if err != nil {
		return err
	}
	err = refuseIgnored(c, "--as shows what the importer itself loads", "repair", "pad", "rejects", "report", "skip-empty", "trailer", "min-records")
	if err != nil {
		return err
	}
	// A damaged header is repaired, to name the elements.
	options, err := repairingOptions(c, true)
	if err != nil {
		return err
	}
	check := c.Bool("check")
	return runBatch(c, batch.Options{Extension: format.extension, NoOutput: check, AlsoReads: packageFiles(c, "as")}, func(ctx context.Context, job *batch.Job) error {
		r, err := consumer.NewReader(ctx, job.In, options)
		switch {
		case errors.Is(err, importer.ErrUnloadable):
			return refusal{err}
		case err != nil:
			return err
		}
		defer func() { job.Records = r.Rows() }()
		if check {
			return parse.Check(ctx, r)
		}
		if packageFiles(c, "as") == nil {
			noteHeaderGuess(job, r.File.Names, r.File.Header, options)
		}
		return format.write(ctx, job.Out, r, r.File.Names)
	})
}
