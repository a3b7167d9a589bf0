package batch

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// binaryExtensions promise a format that flatiron does not write.
var binaryExtensions = strings.Fields(`
	.7z .br .bz2 .cab .lz .lz4 .lzma .lzo .rar .snappy .tar .tbz .tbz2 .tgz .txz .tzst .xz .z .zip .zipx .gpg .pgp
	.doc .docx .numbers .ods .odt .pdf .ppt .pptx .xls .xlsb .xlsm .xlsx .xltx .gif .jpeg .jpg .png
	.accdb .arrow .avro .dbf .dta .duckdb .feather .mdb .orc .parquet .sas7bdat .sqlite .sqlite3`)

// checkName refuses to write text under a name that promises something else.
func checkName(name string) error {
	if hasAnySuffix(name, WorkbookExtension) && !isFolder(name) {
		return fmt.Errorf("cannot write %s: this would be text, and only the output of normalize --to excel is a workbook; use that, or another extension", name)
	}
	if plain := Uncompressed(name); hasAnySuffix(plain, binaryExtensions...) && !isFolder(name) {
		return fmt.Errorf("cannot write %s: flatiron writes text, not %s files; use another extension (.gz and .zst are compressed)", name, filepath.Ext(plain))
	}
	return nil
}

// checkNames checks the names that the user gave, other than the output's.
func (o *Options) checkNames() error {
	return cmp.Or(checkName(o.OutDir), checkName(o.SplitDir), checkName(o.Rejects), checkName(o.Report), o.checkLogName())
}

func (o *Options) checkLogName() error {
	if isCompressed(o.Log) {
		return fmt.Errorf("cannot write %s: the log is not compressed; use another extension", o.Log)
	}
	return checkName(o.Log)
}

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
