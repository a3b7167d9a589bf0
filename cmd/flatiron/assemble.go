package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/schema"
)

func assembleCommand() *cli.Command {
	return &cli.Command{
		Name: "assemble", ArgsUsage: "[FILE.xml...]", Usage: "turn XML back into a flat file",
		UsageText: `# by a BizTalk schema; several messages make one file
flatiron assemble --schema order.xsd order-1.xml order-2.xml -o orders.txt

# with no schema, each child of the root is a record
flatiron assemble orders.xml --to-delimiter pipe

# a fixed-width file
flatiron assemble people.xml --to-widths 20,10,20`,
		Description: `A value that doesn't fit, or XML that the layout has no place for, is an error.
Nothing is cut or dropped. With no schema the output is CSV, unless flags say otherwise.`,
		Flags: slices.Concat(schemaFlags(), []cli.Flag{
			validateFlag(),
			rootFlag(), envelopeFlag(),
		}, columnFlags(), writingFlags(), []cli.Flag{
			managerFlag(), retainNullsFlag(),
			&cli.StringFlag{Category: xmlCategory, Name: "max-record", Usage: "refuse a value longer than `SIZE` (default: 64MiB)"},
		}, batchFlags()),
		Action: runAssemble,
	}
}

func columnFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: xmlCategory, Name: "fields", Usage: "comma-separated column `NAMES` (default: those of the first record)"},
		&cli.BoolFlag{Category: xmlCategory, Name: "header", Usage: "write the names first (the default, unless they are Field1, Field2... or the output is fixed-width)"},
		&cli.BoolFlag{Category: xmlCategory, Name: "no-header", Usage: "write only the records"},
	}
}

func runAssemble(c *cli.Context) error {
	given, err := readingOptions(c)
	if err != nil {
		return err
	}
	target, err := writingTarget(c)
	switch {
	case err != nil:
		return err
	case usesSchema(c):
		return assembleBySchema(c, given, target)
	case c.IsSet("root"):
		return errors.New("--root needs --schema")
	}
	o := normalize.Options{Options: given, Target: target}
	if o.To, err = targetImporter(c); err != nil {
		return err
	}
	if err := addLoadOptions(c, &o); err != nil {
		return err
	}
	outputs, err := outputsFor(c, o.To, batch.Options{Extension: ".txt", AlsoReads: packageFiles(c, "to")})
	if err != nil {
		return err
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		o := o
		o.LoadPath = loadPath(job)
		result, err := normalize.Assemble(ctx, job.Out, job.In, o)
		noteLoad(job, o, result)
		job.Records = result.Records
		return err
	})
}

func assembleBySchema(c *cli.Context, given parse.Options, target dialect.Target) error {
	others := slices.Concat(columnFlags(), writingFlags(), []cli.Flag{managerFlag(), retainNullsFlag()})
	options := schema.AssembleOptions{
		Encoding: target.Encoding, BOM: valueOf(target.BOM), Quote: valueOf(target.Quote), Newline: valueOf(target.Newline), MaxRecord: given.MaxRecord,
		Envelope: c.String("envelope"), Blocks: target.Blocks(),
	}
	if err := cmp.Or(refuseOthers(c, others, "to-quote", "to-newline", "to-encoding"), options.Validate()); err != nil {
		return err
	}
	parts, files, err := loadParts(c)
	if err != nil {
		return err
	}
	if options.Blocks {
		if _, err := parts.Blocks(scan.Encoding{}); err != nil {
			return err
		}
	}
	outputs := batch.Options{Extension: ".txt", AlsoReads: files}
	if c.IsSet("out-dir") {
		return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
			a := schema.NewAssembler(parts, options)
			if err := appendMessage(ctx, a, job.Out, job); err != nil {
				return err
			}
			return a.Finish(job.Out)
		})
	}
	whole, broken := schema.NewAssembler(parts, options), false
	outputs.Shared, outputs.Finish = true, func(out io.Writer) error {
		if broken {
			return refusal{errors.New("not every message could be assembled, so the file was not finished")}
		}
		return whole.Finish(out)
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		if broken {
			return appendMessage(ctx, schema.NewAssembler(parts, options), io.Discard, job)
		}
		err := appendMessage(ctx, whole, job.Out, job)
		broken = err != nil
		return err
	})
}

func appendMessage(ctx context.Context, a *schema.Assembler, out io.Writer, job *batch.Job) error {
	before := a.Records
	err := a.Append(ctx, out, job.In)
	job.Records = a.Records - before
	return err
}
