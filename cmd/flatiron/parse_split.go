package main

import (
	"context"
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/xmlout"
)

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
