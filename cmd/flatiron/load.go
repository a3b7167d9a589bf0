package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse/importer"
)

func loadFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: writingCategory, Name: "load-script", TakesFile: true, Usage: "with --to, write the script that loads the output to `FILE`; for SSIS, name a .conmgr file"},
		&cli.StringFlag{Category: writingCategory, Name: "load-table", Usage: "load into the new table `NAME` (default: the output's name)"},
	}
}

// addLoadOptions reads the flags of load scripts. It needs o.To to be set.
func addLoadOptions(c *cli.Context, o *normalize.Options) error {
	script := c.String("load-script")
	switch o.LoadTable = c.String("load-table"); {
	case !c.IsSet("load-script") && !c.IsSet("load-table"):
		return nil
	case o.To == nil:
		return errors.New("--load-script and --load-table need an importer after --to")
	case c.IsSet("load-script") && script == "", c.IsSet("load-table") && o.LoadTable == "":
		return errors.New("--load-script and --load-table need a name")
	case strings.EqualFold(filepath.Ext(script), ".conmgr"):
		stem, _, _ := strings.Cut(filepath.Base(script), ".")
		o.LoadFormat, o.LoadTable = importer.ConnectionManager, cmp.Or(o.LoadTable, stem)
	case script != "":
		o.LoadFormat = importer.ClientScript
	}
	return o.To.CheckLoad(importer.LoadOptions{Table: o.LoadTable, Format: o.LoadFormat})
}

// noteLoad shows how to load the output. A script file, or one that covers several inputs, is left to the batch.
func noteLoad(job *batch.Job, o normalize.Options, result normalize.Result) {
	if result.LoadScript == "" {
		return
	}
	if batch.Uncompressed(job.OutputName) != job.OutputName {
		job.Notef("decompress %s before you load it", job.OutputName)
	}
	if job.Several || o.LoadFormat != importer.Statements {
		job.Loads = []*importer.Plan{result.Plan}
		return
	}
	for _, note := range result.Plan.Notes() {
		job.Notef("%s", note.Text(flagOf))
	}
	fmt.Fprint(job.Notes, result.LoadScript)
}

// loadPath is absolute, because a server has its own working directory. For standard
// output it is a stand-in that any importer takes, and that still names the table after the input.
func loadPath(job *batch.Job) string {
	if job.OutputName == "" {
		return "/path/to/" + strings.TrimLeft(strings.Map(func(r rune) rune {
			if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(" .-<>", r) {
				return r
			}
			return '_'
		}, batch.Uncompressed(filepath.Base(batch.Unarchived(job.Name)))), "_.")
	}
	return batch.Uncompressed(absolute(job.OutputName))
}

func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}
