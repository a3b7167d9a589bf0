package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
)

func lineNumbersFlag(category string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: "line-numbers", Usage: "add the column line, and with a schema parent_line, for joining tables"}
}

func splitTablesFlag() cli.Flag {
	return &cli.StringFlag{Category: filesCategory, Name: "split", TakesFile: true, Usage: "write each of the file's tables to a file of its own in `DIR`"}
}

// makesTables reports whether a schema's records are to be read as tables.
func makesTables(c *cli.Context) bool {
	return c.IsSet("table") || c.IsSet("split") && c.Command.Name == "normalize"
}

// manyTables is where the buffers of a split begin to add up.
const manyTables = 8

func splitTables(c *cli.Context, o normalize.Options, outputs batch.Options) error {
	if c.String("split") == "" {
		return errors.New("--split needs a folder")
	}
	if name := firstSet(c, "table", "contract", "fields", "to-header", "load-table", "raw"); name != "" {
		return fmt.Errorf("--%s is for one table, and --split writes them all; use --table for each instead", name)
	}
	if o.LoadFormat == importer.ConnectionManager {
		return errors.New("a .conmgr file describes one table, and --split writes them all; use --table for each instead")
	}
	outputs.SplitDir, outputs.Tables = c.String("split"), true
	return runBatch(c, outputs, func(ctx context.Context, job *batch.Job) error {
		log, reading := newEventLog(job, o.Options)
		o := o
		o.Options = reading
		paths := map[string]string{}
		tables, result, err := normalize.Split(ctx, func(name string) (io.WriteCloser, string, error) {
			file, path, err := job.TableFile(name)
			if paths[name] = path; len(paths) == manyTables {
				collectSooner(35)
			}
			return file, absolute(path), err
		}, job.In, o)
		if err = log.end(result.Counts, result.Notes, err); err != nil {
			return err
		}
		for _, t := range tables {
			job.Notef("table %s has %s: %s", t.Name, record.Counted(t.Records, "record"), paths[t.FileName])
			if result.LoadScript != "" {
				job.Loads = append(job.Loads, t.Plan)
			}
		}
		return nil
	})
}
