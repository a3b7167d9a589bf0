package batch

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/flatiron/flatiron/cmd/internal/terminal"
)

// WorkbookExtension is the [Options.Extension] of outputs that are workbooks and not text.
const WorkbookExtension = ".xlsx"

func (o *Options) writesWorkbooks() bool { return o.Extension == WorkbookExtension }

// checkOutput refuses a destination that does not suit what the command writes.
func (r *run) checkOutput() error {
	if !r.writesWorkbooks() {
		return checkName(r.Output)
	}
	switch d := r.named(cmp.Or(r.Output, standardStream)); {
	case r.InPlace:
		return errors.New("--in-place would put a workbook under a flat file's name; use --out-dir, or -o FILE.xlsx")
	case r.OutDir != "", r.SplitDir != "":
	case d.isFile() && !hasAnySuffix(d.name, WorkbookExtension):
		return fmt.Errorf("cannot write %s: --to excel writes a workbook, whose name must end in .xlsx", d.name)
	case !r.DryRun && d.isTerminal():
		return errors.New("a workbook cannot be shown on a terminal; add -o FILE.xlsx")
	}
	return nil
}

func (d destination) isTerminal() bool {
	if d.stream != nil {
		return terminal.Is(d.stream)
	}
	if info, err := os.Stat(d.name); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	device, err := os.OpenFile(d.name, os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	defer device.Close()
	return terminal.Is(device)
}
