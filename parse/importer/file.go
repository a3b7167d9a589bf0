package importer

import (
	"cmp"
	"sync/atomic"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/scan"
)

// A File is what the qualifier-aware reading knows about a file.
type File struct {
	Table scan.Table
	// Skip counts the lines above the table.
	Skip int
	// Header says that the table's first row names the columns.
	Header bool
	// HeaderGuessed says that the row may as well be data.
	HeaderGuessed bool
	// HeaderWanted has a [Plan] keep the header, even for an importer that is usually given none.
	HeaderWanted bool
	// Names, if known, are the columns' names.
	Names    []string
	Encoding scan.Encoding
	BOM      bool
	// Contract, if there is one, gives the table its types. Columns are what it declares of each of the Names.
	Contract *column.Contract
	Columns  []column.Column
	// planned says that a [Plan] writes the file, so that its statement sets the importer up.
	planned bool
	// holdsEndMark is set while the file is written, if its load depends on that: see [watchForEndMark].
	holdsEndMark *atomic.Bool
	// declaresDelimiter says that it begins with a sep= line.
	declaresDelimiter bool
}

func (f File) lineEnd() string { return cmp.Or(f.Table.Dialect.Newline, f.Table.LineEnd, "\n") }

func (f File) headerRows() int {
	if f.Header {
		return 1
	}
	return 0
}

// byteQuote is the file's qualifier if that is one byte, and otherwise the usual default.
func (f File) byteQuote() string {
	if quote := f.Table.Dialect.Quote; len(quote) == 1 {
		return quote
	}
	return `"`
}

// isWide reports whether e is UTF-16 or UTF-32.
func isWide(e scan.Encoding) bool { return !e.IsUTF8() && e.BOM() != "" }

// FileOf describes the file that r is reading.
func FileOf(r *parse.Reader) File {
	detected := r.Detected()
	return File{
		Table: r.Table(), Skip: len(detected.Preamble), Header: detected.Header, HeaderGuessed: detected.Header && !detected.HeaderProven,
		Names: r.Names(), Encoding: r.Encoding(), BOM: r.BOM(), Contract: r.Contract(), Columns: r.Columns(),
		declaresDelimiter: len(detected.Preamble) > 0 && detected.Preamble[0].Why == detect.SepLine,
	}
}

// scripted reports whether the importer has the options of a plan's statement, and not its defaults.
func (f File) scripted() bool { return f.planned || f.Table.Dialect.Delimiter == unitSeparator }

// unknownBOM is for an importer that is not known to pass over the mark of UTF-8, if it meets one.
func (f File) unknownBOM(meets bool) error {
	if meets && f.BOM && f.Encoding.IsUTF8() {
		return scan.ErrBOM
	}
	return nil
}
