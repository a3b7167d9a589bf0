package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/compare"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/schema"
	"github.com/flatiron/flatiron/parse/xmlout"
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

// splitRecords writes each record of a table as a document.
func splitRecords(c *cli.Context, input reading, shape parse.XMLOptions) error {
	outputs, err := messageOutputs(c, nil)
	if err != nil {
		return err
	}
	if c.IsSet("as") || c.IsSet("manager") {
		return errors.New("--split takes --as only beside --schema")
	}
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		return input.run(ctx, job, func(r *parse.Reader) error {
			noteHeaderGuess(job, r.Names(), r.Detected().Header, input.Options)
			table, create := xmlout.NewTable(r.Names(), shape), job.NextFile
			return record.Drain(ctx, r, func() record.Stage { return &splitStage{table, table.NewEncoder(), create} })
		})
	})
}

type splitStage struct {
	table   *xmlout.Table
	encoder *xmlout.Encoder
	create  func() (io.WriteCloser, error)
}

func (*splitStage) Prepare(*record.Batch) {}

func (s *splitStage) Commit(b *record.Batch) (err error) {
	if b.Kind != record.Records {
		return nil
	}
	refusals, text := s.encoder.Check(nil, b), []byte(s.table.Head)
	for row := 0; row < b.Len() && err == nil; row++ {
		if len(refusals) > 0 && refusals[0].Row == row {
			err, refusals = b.Refuse(row, refusals[0].Fault), refusals[1:]
			continue
		}
		text, _ = s.encoder.Append(text[:len(s.table.Head)], b, row, row+1)
		err = s.write(append(text, s.table.Tail...))
	}
	return err
}

func (s *splitStage) write(document []byte) error {
	f, err := s.create()
	if err != nil {
		return err
	}
	_, err = f.Write(document)
	return errors.Join(err, f.Close())
}

// schemaComparison sets BizTalk's reading of a file beside the one that heeds quotes.
func schemaComparison(c *cli.Context) (comparison, error) {
	options, err := schemaOptions(c)
	if err != nil {
		return comparison{}, err
	}
	parts, files, err := loadParts(c)
	quote := *cmp.Or(options.Quote, new(`"`))
	run := func(ctx context.Context, in io.Reader, _ parse.Options, t *compare.Tally) error {
		if err := t.Declare(parts.FieldNames()); err != nil {
			return err
		}
		var expected, got []compare.Named
		abandoned := false
		return schema.Compare(ctx, parts, options, in, func(p *schema.Pair) error {
			if abandoned || p.Agree {
				t.Records++
				return nil
			}
			if abandoned = p.Failure != nil; abandoned {
				t.Notes = append(t.Notes, fmt.Sprintf("BizTalk would fail the whole file at line %d, so later records were not compared.", p.Line))
			}
			expected, got = namedCells(expected, p.Aware), namedCells(got, p.Naive)
			return t.CompareRecord(compare.Readings{
				Line: p.Line, Expected: expected, Got: got, Delimiter: p.Delimiter, Quote: quote, Failure: p.Failure, Unreadable: p.Surplus,
			})
		})
	}
	return comparison{subject: compare.Subject{As: "BizTalk"}, alsoReads: files, run: run}, err
}

func namedCells(dst []compare.Named, cells []schema.Cell) []compare.Named {
	dst = dst[:0]
	for _, cell := range cells {
		dst = append(dst, compare.Named{Column: cell.Name, Value: cell.Value})
	}
	return dst
}
