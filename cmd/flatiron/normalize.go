package main

import (
	"context"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/normalize"
)

func normalizeCommand() *cli.Command {
	return &cli.Command{
		Name: "normalize", ArgsUsage: "[FILE...]", Usage: "repair a file, and rewrite it for an importer or in another dialect",
		UsageText: `# repair damaged records, and change nothing else
flatiron normalize orders.csv -o clean.csv

# write a file for PostgreSQL, and the script that loads it
flatiron normalize orders.csv --to postgres -o ready.csv --load-script load.sql

# swap the qualifier for |~|, as SSIS 2008 needs
flatiron normalize orders.csv --to ssis-2008 -o ready.csv

# rewrite a drop folder as plain CSV, setting bad records aside
flatiron normalize drop --to csv --out-dir ready --rejects rejects`,
		Description: `With no writing flags, a well-formed file is copied byte for byte. Each repair
is reported. A record that has no clear repair, or a value that the output
cannot hold, fails the file unless you give --rejects.`,
		Flags: slices.Concat(writingFlags(), []cli.Flag{toHeaderFlag(), lineNumbersFlag(writingCategory), managerFlag(), retainNullsFlag()}, schemaFlags(), []cli.Flag{validateFlag(), rootFlag()}, readingFlags(), []cli.Flag{strictFlag()}, repairFlags(), []cli.Flag{
			&cli.BoolFlag{Category: repairCategory, Name: "raw", Usage: "write the lines as --find and --replace leave them, without reading a table"},
		}, rejectFlags(), batchFlags(), []cli.Flag{splitTablesFlag()}, inPlaceFlags()),
		Action: runNormalize,
	}
}

func toHeaderFlag() cli.Flag {
	return &cli.BoolFlag{Category: writingCategory, Name: "to-header", Usage: "write the names, from --fields or the contract, above a file that has none"}
}

func runNormalize(c *cli.Context) (err error) {
	var o normalize.Options
	if o.Options, err = repairingOptions(c, !c.Bool("strict")); err != nil {
		return err
	}
	if o.Raw, o.Repairs.Strict = c.Bool("raw"), c.Bool("strict"); o.Raw {
		if err := refuseTableFlags(c); err != nil {
			return err
		}
	}
	if o.Target, err = writingTarget(c); err != nil {
		return err
	}
	o.AddHeader = c.Bool("to-header")
	if o.To, err = targetImporter(c); err != nil {
		return err
	}
	if err := addLoadOptions(c, &o); err != nil {
		return err
	}
	if err := limitRejects(c, &o.Options); err != nil {
		return err
	}
	schemaFiles, err := normalizingSchema(c, &o)
	if err != nil {
		return err
	}
	outputs, err := outputsFor(c, o.To, batch.Options{AlsoReads: append(packageFiles(c, "to"), schemaFiles...)})
	switch {
	case err != nil:
		return err
	case c.IsSet("split"):
		return splitTables(c, o, outputs)
	case o.Table != "" && c.Bool("no-backup"):
		return errors.New("--table leaves out the other tables, so with --no-backup they would be lost")
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		log, reading := newEventLog(job, o.Options)
		o := o
		o.Options, o.LoadPath = reading, loadPath(job)
		result, err := normalize.Run(ctx, job.Out, job.In, o)
		noteLoad(job, o, result)
		return log.end(result.Counts, result.Notes, err)
	})
}

// refuseTableFlags names a flag that --raw would otherwise ignore.
func refuseTableFlags(c *cli.Context) error {
	aboutLines := []string{"encoding", "newline", "max-record", "to-encoding", "to-newline", "find", "replace", "unwrap", "strict"}
	others := slices.Concat(readingFlags(), writingFlags(), []cli.Flag{toHeaderFlag(), lineNumbersFlag("")}, repairFlags(), rejectFlags())
	return refuseIgnored(c, "--raw reads no table", namesOf(others, aboutLines...)...)
}
