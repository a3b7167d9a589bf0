package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/cmd/internal/batch"
	"github.com/flatiron/flatiron/parse/importer"
)

// outputsFor makes the outputs workbooks if the importer is a spreadsheet.
func outputsFor(c *cli.Context, to *importer.Importer, outputs batch.Options) (batch.Options, error) {
	if _, ok := to.Sheet(); !ok {
		return outputs, nil
	}
	if name := firstSet(c, writingFlags(), "to", "line-breaks"); name != "" {
		return outputs, fmt.Errorf("--to %s writes a workbook, so --%s would do nothing", to.Name(), name)
	}
	collectSooner()
	outputs.Extension = batch.WorkbookExtension
	return outputs, nil
}
