package main

import (
	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/importer"
)

// outputsFor makes the outputs workbooks if the importer is a spreadsheet.
func outputsFor(c *cli.Context, to *importer.Importer, outputs batch.Options) (batch.Options, error) {
	if _, ok := to.Sheet(); !ok {
		return outputs, nil
	}
	collectSooner(60)
	outputs.Extension = batch.WorkbookExtension
	return outputs, refuseIgnored(c, "--to "+to.Name()+" writes a workbook", namesOf(writingFlags(), "to", "line-breaks")...)
}
