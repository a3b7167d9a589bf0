package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// target returns the bare table in dialect d, as UTF-8 with LF unless d says otherwise.
func target(d scan.Dialect) dialect.Target {
	d.Newline = cmp.Or(d.Newline, "\n")
	return dialect.Target{Settings: d.Pin(), Encoding: "utf-8", BOM: new(false), BareTable: true}
}

// databaseCSV keeps CRLF where the input has it, so that sound text can be copied.
func databaseCSV(f File, reserved ...string) dialect.Target {
	d := scan.CSV()
	if f.lineEnd() == "\r\n" {
		d.Newline = "\r\n"
	}
	t := target(d)
	t.Forbidden, t.Reserved = "\x00", reserved
	return t
}

// backslashTarget qualifies every value, and escapes with backslashes.
func backslashTarget(null, forbidden string) dialect.Target {
	t := target(scan.Dialect{Delimiter: ",", Quote: `"`, Escape: dialect.Escape{Char: `\`}, Null: null})
	t.Quoting, t.Forbidden = dialect.All, forbidden
	return t
}

// quotedTarget doubles qualifiers, and refuses NUL.
func quotedTarget(delimiter, newline, null string) dialect.Target {
	d := scan.CSV()
	d.Delimiter, d.Newline, d.Null = delimiter, newline, null
	t := target(d)
	t.Forbidden = "\x00"
	return t
}

// unitSeparator is the delimiter for the importers whose defaults cannot load every value.
// It tells an audit that the file comes with a statement, where a comma would leave that to a guess.
const unitSeparator = "\x1F"

func firstLineHolds(delimiter string) func(sample []byte) bool {
	return func(sample []byte) bool {
		first, _, _ := bytes.Cut(sample, []byte("\n"))
		return bytes.Contains(first, []byte(delimiter))
	}
}

// admitLengths refuses a value that is longer than the importer's columns, and a header of several lines.
func admitLengths(m *model) func(dialect.Cell) error {
	return func(cell dialect.Cell) error {
		switch {
		case cell.Header && scan.HoldsLineBreak(cell.Value):
			return record.WithHint(errors.New("the importer may skip only the header's first line"), "replace its line breaks with %v", record.OptLineBreaks.To("space"))
		case !cell.Header && !m.length.Holds(cell.Value):
			return fmt.Errorf("the value is longer than the importer's column, which holds %v", m.length)
		}
		return nil
	}
}
