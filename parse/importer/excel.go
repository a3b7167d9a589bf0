package importer

import (
	"bytes"
	"errors"
	"strings"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Sheet gives the limits of a spreadsheet.
type Sheet struct {
	Rows, Columns int
	Cell          column.Length
}

var excelSheet = Sheet{Rows: 1 << 20, Columns: 1 << 14, Cell: column.Length{Size: 32767, Unit: column.UTF16Units}}

// Sheet reports whether the importer is a spreadsheet, and its limits. No flat file
// is safe for one, so it has no [Plan], and package normalize writes it a workbook.
func (i *Importer) Sheet() (limits Sheet, ok bool) {
	if i == nil || i.sheet == nil {
		return Sheet{}, false
	}
	return *i.sheet, true
}

var (
	errListSeparator = errors.New("the row is split only if its delimiter is the list separator of the regional settings")
	errSYLK          = errors.New("a file that begins with ID is taken for the SYLK format")
	errLastRow       = errors.New("the sheet has no more rows")

	regionalDelimiter = quirk{scan.Unknown, errListSeparator, func(*model, []byte) bool { return true }, nil}
	regionalCodePage  = quirk{scan.Unknown, scan.ConversionError("the value is right only if the file's code page is that of the regional settings"),
		func(_ *model, text []byte) bool { return !ascii.Valid(text) }, nil}
)

// excelRules describe a double click under the regional settings of the United States.
func excelRules(f File) rules {
	r := rules{
		delimiter: f.Table.Dialect.Delimiter, quote: `"`, style: doubled, loneCR: true, surplus: isDropped,
		skipLines: f.Skip, skipRows: f.headerRows(), encoding: f.Encoding, length: excelSheet.Cell, retypes: true,
		undocumented: []error{scan.ErrInnerQuote, scan.ErrUnclosedQuote, scan.ErrTruncated},
	}
	if f.Table.Columns <= 1 && !f.declaresDelimiter {
		r.delimiter = ","
	}
	separator := ","
	if isWide(f.Encoding) {
		separator = "\t"
	}
	if f.Table.Columns > 1 && r.delimiter != separator && !f.declaresDelimiter {
		r.quirks = append(r.quirks, regionalDelimiter)
	}
	r.quirks = append(r.quirks, anyNUL)
	marked := f.BOM && (f.Encoding.IsUTF8() && !f.declaresDelimiter || strings.HasPrefix(f.Encoding.String(), "utf-16"))
	switch {
	case marked:
	case f.Encoding.BOM() == "":
		r.quirks = append(r.quirks, regionalCodePage)
	default:
		r.encoding, _ = scan.LookupEncoding("windows-1252")
	}
	for _, name := range f.Names {
		switch changed := retype([]byte(name)); {
		case !f.Header:
		case !marked && !ascii.ValidString(name):
			r.unknownStart = errors.New("the header is read in the code page of the regional settings")
		case changed != unchanged:
			r.unknownStart = errors.New("a column's name " + changed.reason)
		}
	}
	return r
}

// whyStartIsUnknown returns why it is not known how a file that begins with text is read, or nil.
func (m *model) whyStartIsUnknown(text []byte) error {
	if m.retypes && !m.file.BOM && bytes.HasPrefix(text, []byte("ID")) {
		return errSYLK
	}
	return m.unknownStart
}

// retypeValues does to a row what Excel does to cells of the General format.
// A change that is certain outranks one that is not.
func (c *cursor) retypeValues(fields []record.Field) {
	var worst effect
	var at int
	for i, f := range fields {
		if plainlyKept(c.batch.Value(f)) {
			continue
		}
		changed := retype(c.batch.Value(f))
		if !changed.changes() {
			continue
		}
		fields[i] = c.batch.Keep(int(f.Origin), append(c.batch.Spare(), changed.loaded...), 0)
		if c.needsValues && isStandIn(changed.loaded) {
			c.report(scan.Unknown, scan.ConversionError("the value "+changed.reason), i)
		}
		if !worst.changes() || worst.outcome == scan.Unknown && changed.outcome == scan.Loaded {
			worst, at = changed, i
		}
	}
	if worst.changes() && (worst.outcome == scan.Loaded || !errors.Is(c.load.Problem, scan.ErrEncoding) || c.needsValues) {
		c.report(worst.outcome, scan.ConversionError("the value "+worst.reason), at)
	}
}
