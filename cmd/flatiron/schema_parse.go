package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/schema"
)

// messageFlags are the part of parse that this file serves.
func messageFlags() []cli.Flag {
	return append(schemaFlags(), validateFlag(),
		&cli.StringFlag{Category: xmlCategory, Name: "split", TakesFile: true, Usage: "write each message, or with no schema each record, to a file of its own in `DIR`"})
}

func schemaOptions(c *cli.Context) (schema.Options, error) {
	given, err := readingOptions(c)
	if err != nil {
		return schema.Options{}, err
	}
	if name := firstSet(c, slices.Concat(repairFlags(), rejectFlags(), []cli.Flag{&cli.BoolFlag{Name: "repair"}})); name != "" {
		return schema.Options{}, fmt.Errorf("a schema takes a file whole or not at all, so --%s does not apply; flatiron normalize can repair it or set records aside first", name)
	}
	others := slices.Concat(readingFlags(), xmlFlags(), againstFlags(), []cli.Flag{managerFlag(), strictFlag()})
	if err := refuseOthers(c, others, "quote", "newline", "encoding", "skip", "skip-empty", "max-record", "root"); err != nil {
		return schema.Options{}, err
	}
	if c.IsSet("as") && !strings.EqualFold(c.String("as"), "naive") {
		return schema.Options{}, errors.New("with --schema, --as takes only naive, which is BizTalk's own reading")
	}
	o := schema.Options{
		Quote: given.Quote, Newline: valueOf(given.Newline), Skip: valueOf(given.Skip), SkipEmpty: given.SkipEmpty,
		MaxRecord: given.MaxRecord, Naive: c.IsSet("as"), Validate: c.Bool("validate"), Compact: c.Bool("compact"),
	}
	o.Encoding, err = optionalEncoding(given.Encoding)
	return o, err
}

// messageOutputs says where parse writes.
func messageOutputs(c *cli.Context, alsoReads []string) (batch.Options, error) {
	if c.IsSet("split") && (c.String("split") == "" || slices.ContainsFunc([]string{"output", "out-dir", "check"}, c.IsSet)) {
		return batch.Options{}, errors.New("--split takes a folder for all the XML, and no -o, --out-dir or --check")
	}
	return batch.Options{Extension: ".xml", NoOutput: c.Bool("check"), SplitDir: c.String("split"), AlsoReads: alsoReads}, nil
}

func parseBySchema(c *cli.Context) error {
	options, err := schemaOptions(c)
	if err != nil {
		return err
	}
	parts, files, err := loadParts(c)
	if err != nil {
		return err
	}
	outputs, err := messageOutputs(c, files)
	if err != nil {
		return err
	}
	d := schema.NewDisassembler(parts, options)
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) (err error) {
		var counts schema.Counts
		switch {
		case outputs.NoOutput:
			counts, err = d.Check(ctx, job.In)
		case outputs.SplitDir != "":
			counts, err = d.Split(ctx, job.NextFile, job.In)
		default:
			counts, err = d.WriteXML(ctx, job.Out, job.In)
		}
		job.Records = counts.Records
		return err
	})
}
